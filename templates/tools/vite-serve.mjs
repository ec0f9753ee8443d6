// Runs in the sandbox: the project's Vite dev server, with the settings that a preview depends on.
import { statSync } from "node:fs";
import { vite } from "./project-vite.mjs";

/** File times lag the clock by a kernel tick. */
const CLOCK_SLACK_MS = 20;

/** The file watcher reports a moment late. A page that loads in that moment must not get the old code. */
const freshOnLoad = {
  name: "forge:fresh-on-load",
  configureServer(server) {
    let lastLoad = Date.now();
    server.middlewares.use((request, _response, next) => {
      if (request.headers.accept?.includes("text/html")) {
        const { moduleGraph } = server.environments.client;
        const since = lastLoad - CLOCK_SLACK_MS;
        lastLoad = Date.now();
        const changed = [...moduleGraph.fileToModulesMap.keys()]
          .filter((file) => file.startsWith(server.config.root) && !file.includes("/node_modules/"))
          .some((file) => (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? lastLoad) >= since);
        if (changed) moduleGraph.invalidateAll();
      }
      next();
    });
  },
};

const server = await vite.createServer({
  base: "/",
  clearScreen: false,
  plugins: [freshOnLoad],
  server: {
    host: "127.0.0.1",
    port: Number(process.env.PORT),
    strictPort: true,
    open: false,
    // Forge has matched the host name before a request gets here.
    allowedHosts: true,
    // Vite's default lets any *.localhost page read this one, and that includes other previews.
    cors: false,
    // Shared packages lie outside the project, and the sandbox holds nothing else worth hiding.
    fs: { strict: false },
    warmup: { clientFiles: ["./index.html"] },
  },
});
await server.listen();
