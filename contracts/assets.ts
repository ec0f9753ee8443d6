import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The package's own folder, the same whether this runs from source or from the bundle. */
export const PACKAGE_ROOT: string = dirname(createRequire(import.meta.url).resolve("forge/package.json"));

/** A file that ships with Forge: a prompt, a template, a migration. */
export function assetPath(...segments: string[]): string {
  return join(PACKAGE_ROOT, ...segments);
}
