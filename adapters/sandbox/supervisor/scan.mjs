import { createHash } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Refusal, readWithoutWaiting } from "./files.mjs";

/** @typedef {import("../sandbox.ts").ScanEntry} ScanEntry */
/** @typedef {import("../sandbox.ts").ScanOptions} ScanOptions */
/** @typedef {Map<string, { stamp: string, hash: string }>} Hashes */

/** File times tick coarsely, so a file this fresh could change again and keep its stamp. */
const SETTLE_MS = 1000;

/** @type {(root: string) => (options: ScanOptions) => ScanEntry[]} */
export function createScanner(root) {
  /** @type {Hashes} */
  let known = new Map();

  return (options) => {
    /** @type {ScanEntry[]} */
    const entries = [];
    /** @type {Hashes} */
    const hashes = new Map();
    const settledBefore = Date.now() - SETTLE_MS;

    /** @type {(path: string, name: string) => ScanEntry | undefined} */
    function describe(path, name) {
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      if (!stats) return undefined;
      if (!stats.isFile() && (options.skipNames.includes(name) || options.skipAtRoot.includes(path))) return undefined;
      if (stats.isDirectory()) return void walk(`${path}/`);
      if (!stats.isFile()) return { kind: stats.isSymbolicLink() ? "link" : "special", path };
      if (stats.size > options.maxFileBytes) return { kind: "oversized", path };

      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      const cached = known.get(path);
      const hash = cached?.stamp === stamp ? cached.hash : hashFile(join(root, path));
      if (stats.ctimeMs < settledBefore) hashes.set(path, { stamp, hash });
      return { kind: "file", path, hash, size: stats.size, executable: (stats.mode & 0o100) !== 0 };
    }

    /** @type {(prefix: string) => void} */
    function walk(prefix) {
      for (const name of readdirSync(join(root, prefix)).sort()) {
        try {
          const entry = describe(prefix + name, name);
          if (entry) entries.push(entry);
        } catch (error) {
          if (error instanceof Refusal) throw error;
          const vanished = /** @type {NodeJS.ErrnoException} */ (error).code === "ENOENT";
          if (!vanished) entries.push({ kind: "special", path: prefix + name });
        }
        if (entries.length > options.maxEntries) {
          throw new Refusal("too_large", `The project has more than ${options.maxEntries} files. Remove some.`);
        }
      }
    }

    walk("");
    known = hashes;
    return entries;
  };
}

/** @type {(path: string) => string} */
function hashFile(path) {
  return createHash("sha256").update(readWithoutWaiting(path)).digest("hex");
}
