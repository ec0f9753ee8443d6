import { readFileSync } from "node:fs";

const ID = "/@forge/error-reporter";

/** Plugin hooks that put error-reporter.mjs in every page. Only Forge's dev server has them, so no build or download does. */
export const reportErrors = {
  resolveId: { filter: { id: new RegExp(`^${ID}$`) }, handler: () => ID },
  load: {
    filter: { id: new RegExp(`^${ID}$`) },
    handler() {
      const source = readFileSync(new URL("error-reporter.mjs", import.meta.url), "utf8");
      return `const PROJECT_ROOT = ${JSON.stringify(this.environment.config.root)};\n${source}`;
    },
  },
  // Ahead of Vite's own client, which is told of a compile error as soon as it connects.
  transformIndexHtml: () => [{ tag: "script", attrs: { type: "module", src: ID }, injectTo: "head-prepend" }],
};
