import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";

const HOLD_INODE_MS = 5000;

export class Refusal extends Error {
  /**
   * @param {"invalid_path" | "not_found" | "too_large"} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {(root: string, files: { path: string, base64: string, executable: boolean }[]) => void} */
export function writeFiles(root, files) {
  // One bad path refuses the whole batch.
  for (const { path } of files) locate(root, path);
  for (const { path, base64, executable } of files) {
    const target = locate(root, path);
    makeFolder(dirname(target));
    const existing = lstat(target);
    if (existing?.isDirectory()) fs.rmSync(target, { recursive: true });
    if (existing?.isFile()) holdInode(target);
    // Swapped in whole: a dev server that reads a half-written file goes on serving it. Watchers ignore names with "~".
    const draft = join(dirname(target), `.${randomUUID()}~`);
    fs.writeFileSync(draft, base64, { encoding: "base64", mode: executable ? 0o755 : 0o644 });
    fs.renameSync(draft, target);
  }
}

/**
 * A watcher knows a replaced file by its new inode number, so the old one must not come back before it has looked.
 * @type {(path: string) => void}
 */
function holdInode(path) {
  try {
    const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    setTimeout(() => fs.close(fd), HOLD_INODE_MS);
  } catch {
    // Nothing watches a file that cannot be read.
  }
}

/** @type {(root: string, paths: string[]) => void} */
export function removeFiles(root, paths) {
  for (const target of paths.map((path) => locate(root, path))) {
    if (lstat(target)?.isDirectory() !== false) continue;
    fs.unlinkSync(target);
    for (let folder = dirname(target); folder !== root && isEmpty(folder); folder = dirname(folder)) {
      fs.rmdirSync(folder);
    }
  }
}

/** @type {(root: string, path: string, maxBytes: number) => Buffer} */
export function readFile(root, path, maxBytes) {
  const target = follow(root, locate(root, path), path);
  const stats = lstat(target);
  if (!stats) throw new Refusal("not_found", `${path} does not exist.`);
  if (!stats.isFile()) throw new Refusal("invalid_path", `${path} is not a plain file.`);
  if (stats.size > maxBytes) throw new Refusal("too_large", `${path} is larger than ${maxBytes} bytes.`);
  return readWithoutWaiting(target);
}

/**
 * A file can turn into a named pipe after it was looked at, and opening that would wait for ever.
 * @type {(path: string) => Buffer}
 */
export function readWithoutWaiting(path) {
  const fd = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
  try {
    return fs.readFileSync(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/**
 * Where a path is, with the links among its folders followed, and its last name left alone.
 * @type {(root: string, path: string) => string}
 */
function locate(root, path) {
  const folders = path.split("/").slice(0, -1);
  const folder = folders.reduce((parent, name) => follow(root, join(parent, name), path), root);
  return join(folder, basename(path));
}

/** @type {(root: string, entry: string, path: string) => string} */
function follow(root, entry, path) {
  if (!lstat(entry)?.isSymbolicLink()) return entry;
  const target = fs.existsSync(entry) ? fs.realpathSync.native(entry) : "";
  if (`${target}/`.startsWith(`${root}/`)) return target;
  throw new Refusal("invalid_path", `${path} goes through a link that leads to nothing inside the project.`);
}

/** @type {(folder: string) => void} */
function makeFolder(folder) {
  const existing = lstat(folder);
  if (existing?.isDirectory()) return;
  if (existing) fs.unlinkSync(folder);
  else makeFolder(dirname(folder));
  fs.mkdirSync(folder);
}

/** @type {(folder: string) => boolean} */
function isEmpty(folder) {
  return fs.readdirSync(folder).length === 0;
}

/** @type {(path: string) => fs.Stats | undefined} */
function lstat(path) {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code === "ENOTDIR") return undefined;
    throw error;
  }
}
