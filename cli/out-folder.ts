import { lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ForgeError } from "../contracts/errors.ts";
import type { FileInfo } from "../contracts/projects.ts";
import { foldersOf, hashOf } from "../features/revisions/tree.ts";

/** The files of one version of a project, as the API lists them. */
type Listing = Pick<FileInfo, "path" | "hash">[];

/**
 * Throws if writing `files` would destroy something of the user's: a file that is neither the project's as it was
 * `before` nor as it is now. A link counts too, since writing through it would leave the folder.
 */
export async function assertNothingLost(folder: string, before: Listing, files: Listing): Promise<void> {
  const root = await lstat(join(folder, "/")).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? null : error,
  );
  if (root instanceof Error)
    throw new ForgeError("invalid_request", `--out ${folder} is not a folder that Forge can use (${root.code}).`);

  const known = new Set([...before, ...files].map(({ path, hash }) => `${hash} ${path}`));
  const paths = new Set([...before, ...files].map(({ path }) => path));
  const inTheWay: string[] = [];
  for (const path of new Set([...paths, ...[...paths].flatMap(foldersOf)])) {
    const found = await lstat(join(folder, path)).catch(() => null);
    const ours = found?.isFile()
      ? known.has(`${hashOf(await readFile(join(folder, path)))} ${path}`)
      : found?.isDirectory() && !paths.has(path);
    if (found && !ours) inTheWay.push(path);
  }
  if (inTheWay.length > 0) {
    const names = `${inTheWay.slice(0, 5).join(", ")}${inTheWay.length > 5 ? " and more" : ""}`;
    throw new ForgeError(
      "invalid_request",
      `--out would overwrite your own ${names} in ${folder}. Choose another folder.`,
    );
  }
}

/** Makes the folder hold the project: writes its files, and removes those that it has dropped since `before`. */
export async function writeFolder(
  folder: string,
  before: Listing,
  files: FileInfo[],
  contents: Record<string, Uint8Array>,
): Promise<void> {
  await assertNothingLost(folder, before, files);
  for (const { path } of before) await rm(join(folder, path), { force: true });
  for (const { path, executable } of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), contents[path] as Uint8Array, { mode: executable ? 0o755 : 0o644 });
  }
}
