import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** The Vite that the project's own config and plugins import. */
export const vite = await import(
  pathToFileURL(createRequire(join(process.cwd(), "package.json")).resolve("vite")).href
);
