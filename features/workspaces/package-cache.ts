import { randomUUID } from "node:crypto";
import { readdir, rename, stat, utimes } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { removeTree } from "../../adapters/sandbox/scratch.ts";

// Several Forges, of several versions, may share the cache. Only a folder's age says whether one still needs it.

/** Well past the time limits of an install's steps. */
const PARTIAL_MS = 30 * 60_000;
const UNUSED_MS = 14 * 24 * 3_600_000;
const INSTALL_NAME = /^(.+)-[0-9a-f]{16}(\.partial-[\w-]+)?$/;

export async function markUsed(install: string): Promise<void> {
  const now = new Date();
  // It may be missing, or in a cache that is read-only.
  await utimes(install, now, now).catch(() => {});
}

/** Removes the interrupted and outdated installs of the same stack and platform as `current`. Never fails. */
export async function sweepBeside(current: string): Promise<void> {
  const cache = dirname(current);
  const family = basename(current).match(INSTALL_NAME)?.[1];
  for (const name of await readdir(cache).catch(() => [])) {
    const [, itsFamily, partial] = name.match(INSTALL_NAME) ?? [];
    if (!itsFamily || itsFamily !== family || name === basename(current)) continue;
    const path = join(cache, name);
    try {
      if (Date.now() - (await stat(path)).mtimeMs < (partial ? PARTIAL_MS : UNUSED_MS)) continue;
      // Renamed first, so that a half-removed install is never taken for a whole one.
      const doomed = `${current}.partial-${randomUUID()}`;
      await rename(path, doomed);
      await removeTree(doomed);
    } catch {
      // Another Forge got there first.
    }
  }
}
