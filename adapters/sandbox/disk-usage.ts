import { execFile } from "node:child_process";
import { statfsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";

const WALK_TIMEOUT_MS = 60_000;
const BLOCK_BYTES = 512;

export interface Usage {
  bytes: number;
  /** False when a folder could not be read, so that there may be more. */
  complete: boolean;
}

/** `du` follows no links, counts hard links once, and keeps the walk off Forge's own thread. */
export function folderUsage(folders: string[]): Promise<Usage> {
  const options = { env: { PATH: "/usr/bin:/bin" }, timeout: WALK_TIMEOUT_MS };
  return new Promise((resolve) => {
    execFile("du", ["-skc", "--", ...folders], options, (_error, stdout, stderr) => {
      // Files that vanish during the walk make it fail, and do not matter.
      const total = stdout.match(/(\d+)\ttotal\n$/)?.[1];
      resolve({ bytes: Number(total ?? 0) * 1024, complete: Boolean(total) && !stderr.includes("Permission denied") });
    });
  });
}

/** Deleted files that these processes hold open, which no walk finds. Only Linux shows them. */
export async function deletedBytes(pids: number[]): Promise<number> {
  const sizes = new Map<string, number>();
  for (const pid of pids) {
    const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const files = await Promise.all(descriptors.map((fd) => stat(`/proc/${pid}/fd/${fd}`).catch(() => undefined)));
    for (const file of files) {
      if (file?.isFile() && file.nlink === 0) sizes.set(`${file.dev} ${file.ino}`, file.blocks * BLOCK_BYTES);
    }
  }
  return [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0);
}

/** How far a disk that is already inside the reserve may still fall, so that small commands go on working. */
export const GRACE_BYTES = 64 * 1024 * 1024;

/** Follows the free space of the disk that holds a folder. */
export class FreeSpace {
  readonly #folder: string;
  readonly #reserve: number;
  #free = 0;
  #floor = 0;

  constructor(folder: string, reserve: number) {
    this.#folder = folder;
    this.#reserve = reserve;
    this.read();
  }

  get low(): boolean {
    return this.#free < this.#reserve;
  }

  /** How much it has changed since the last reading, either way, and whether it is about to run out. */
  read(): { movedBytes: number; runningOut: boolean } {
    const before = this.#free;
    try {
      const { bavail, bsize } = statfsSync(this.#folder);
      this.#free = bavail * bsize;
    } catch {
      // A folder that has gone takes no space.
    }
    const free = this.#free;
    // A fast writer takes as much again before the next reading.
    const nextDrop = Math.min(Math.max(0, before - free), this.#reserve);
    const runningOut = free - nextDrop < this.#floor;
    const floor = Math.min(this.#reserve, free - Math.min(GRACE_BYTES, free / 4));
    this.#floor = runningOut ? floor : Math.max(this.#floor, floor);
    return { movedBytes: Math.abs(free - before), runningOut };
  }
}
