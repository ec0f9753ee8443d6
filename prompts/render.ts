import { readFileSync } from "node:fs";
import { assetPath } from "../contracts/assets.ts";

/** The text of prompts/NAME.md with each `{{variable}}` filled in. Values are inserted as they are, in one pass. */
export function renderPrompt(name: string, variables: Record<string, string | number> = {}): string {
  return readFileSync(assetPath("prompts", `${name}.md`), "utf8")
    .trim()
    .replace(/\{\{(\w+)\}\}/g, (_, variable: string) => {
      if (!Object.hasOwn(variables, variable)) throw new Error(`The prompt ${name} needs a value for ${variable}.`);
      return String(variables[variable]);
    });
}
