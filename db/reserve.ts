import { randomBytes } from "node:crypto";
import { appendFileSync, statfsSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { asDiskFull } from "../contracts/disk-full.ts";

const MEGABYTE = 1024 * 1024;
/** Room for the write-ahead log's next file, which is made all at once, and a little over. */
const FLOOR_BYTES = 18 * MEGABYTE;
/** The floor, one more log file, and the rows that record how the runs ended. */
const RESERVE_BYTES = 48 * MEGABYTE;
const SMALL_WRITE_BYTES = MEGABYTE / 4;
/** A value goes to the log and to its table, with overheads. */
const WRITE_AMPLIFICATION = 3;

/** Disk space that is held in a file, so that the embedded database has some when everything else has run out. */
export class Reserve {
  readonly #directory: string;
  readonly #file: string;
  #held: number;

  constructor(directory: string) {
    this.#directory = directory;
    this.#file = join(directory, "reserve");
    this.#held = statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0;
  }

  get whole(): boolean {
    return this.#held >= RESERVE_BYTES;
  }

  /** Frees a little, since whatever filled the disk would take the rest. False when there is none left. */
  spend(): boolean {
    this.#held = statSync(this.#file, { throwIfNoEntry: false })?.size ?? 0;
    if (this.#held === 0) return false;
    this.#held = Math.max(0, this.#held - MEGABYTE);
    truncateSync(this.#file, this.#held);
    return true;
  }

  /** Throws ENOSPC unless a write of this size is safe. Only small ones may draw on the reserve. */
  admit(bytes: number): void {
    this.#refill();
    const fits = bytes <= SMALL_WRITE_BYTES || this.#free() >= bytes * WRITE_AMPLIFICATION;
    if (fits && this.#held >= FLOOR_BYTES) return;
    throw Object.assign(new Error(`No space left on device, in ${this.#directory}`), { code: "ENOSPC" });
  }

  #refill(): void {
    if (this.whole || this.#free() < 2 * MEGABYTE) return;
    // Zeros would take no space on a file system that compresses.
    const slice = randomBytes(MEGABYTE);
    try {
      while (!this.whole && this.#free() >= 2 * MEGABYTE) {
        appendFileSync(this.#file, slice, { mode: 0o600 });
        this.#held += MEGABYTE;
      }
    } catch (error) {
      if (!asDiskFull(error)) throw error;
    }
  }

  #free(): number {
    const { bavail, bsize } = statfsSync(this.#directory);
    return bavail * bsize;
  }
}
