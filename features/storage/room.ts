import { statfs } from "node:fs/promises";
import { ForgeError } from "../../contracts/errors.ts";

const MEGABYTE = 1024 * 1024;
/** Enough for a usual step. One that needs more fails cleanly, and the database has a reserve to record that. */
const MIN_FREE_BYTES = 32 * MEGABYTE;

export interface Room {
  /** Throws `disk_full` unless there is space to go on. */
  require(): Promise<void>;
}

export function roomIn(directory: string): Room {
  return {
    async require(): Promise<void> {
      const { bavail, bsize } = await statfs(directory);
      if (bavail * bsize >= MIN_FREE_BYTES) return;
      throw new ForgeError("disk_full", `The disk that holds ${directory} is full. Free some space, then continue.`);
    },
  };
}
