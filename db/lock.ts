import { closeSync, openSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { ForgeError } from "../contracts/errors.ts";

export interface DirectoryLock {
  release(): Promise<void>;
}

/**
 * Makes the caller the folder's only user. The kernel holds the lock, so it ends with the process, however that ends.
 * The file is never removed: two processes could then each lock a different file of the same name.
 */
export async function lockDirectory(directory: string): Promise<DirectoryLock> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  // A bare descriptor, because a FileHandle is closed, and so unlocked, when it is garbage collected.
  const descriptor = openSync(join(directory, "forge.lock"), "a", 0o600);
  if (!tryLock(descriptor)) {
    closeSync(descriptor);
    throw new ForgeError(
      "data_in_use",
      `Another Forge process is using ${directory}. Stop it, or set FORGE_HOME to a different folder.`,
    );
  }
  let held = true;
  return {
    async release(): Promise<void> {
      if (held) closeSync(descriptor);
      held = false;
    },
  };
}
