import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Command } from "../../adapters/sandbox/sandbox.ts";
import { assetPath } from "../../contracts/assets.ts";
import type { SourceCheck, Toolchain } from "../checks/check.ts";
import type { Edit } from "../revisions/edits.ts";

/** Everything Forge knows about one kind of project. Its starter is templates/ID, its prompt prompts/stacks/ID.md. */
export interface Stack {
  id: string;
  /** Starts the dev server on `$PORT`. */
  serve(toolchain: Toolchain): Command;
  /** Fills the dev server's caches under node_modules, and exits. */
  warmUp(toolchain: Toolchain): Command;
  /** Files that the dev server reads only as it starts. */
  serverConfig: RegExp;
  checks: Record<"types" | "lint" | "build", SourceCheck>;
}

export function starterFiles(stack: Stack): Promise<Edit[]> {
  return readTemplate(stack.id);
}

/** The files of a folder under templates/. */
export async function readTemplate(folder: string): Promise<(Edit & { content: Buffer })[]> {
  const root = assetPath("templates", folder);
  const entries = await readdir(root, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Promise.all(
    files.map(async (file) => ({
      // npm leaves .gitignore out of a package, so templates spell it differently.
      path: relative(root, file).replace(/^_gitignore$/, ".gitignore"),
      content: await readFile(file),
    })),
  );
}
