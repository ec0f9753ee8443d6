import { deletedBytes, FreeSpace, folderUsage, GRACE_BYTES } from "./disk-usage.ts";
import type { Limits } from "./limits.ts";

export interface Guarded {
  /** All that the sandbox can write to, as the host sees it. */
  folders: string[];
  pids(): Promise<number[]>;
  /** Ends every command and server, and resolves once their processes have gone. */
  stopJobs(): Promise<void>;
  end(): void;
}

/** Another program can free just what a sandbox takes, so now and then it is measured without cause. */
const RECHECK_MS = { busy: 5000, idle: 300_000 };
/** Those measurements take at most one part in this many of the time. */
const RECHECK_SHARE = 100;
/** A sandbox that is nearly full is measured again only after this part of its limit may have been written. */
const SMALLEST_STEP = 0.01;

/**
 * Holds a sandbox to its disk limit. Walking its files is dear and reading the disk's free space is not,
 * so they are walked only once the free space has moved by as much as the sandbox had left.
 */
export class DiskGuard {
  readonly #sandbox: Guarded;
  readonly #limit: number;
  readonly #disks: FreeSpace[];
  #usedBytes = 0;
  /** Since `usedBytes` was measured. */
  #movedBytes = 0;
  #measuredAt = performance.now();
  #walkMs = 0;
  #wasBusy = false;
  #measuring: Promise<void> | undefined;
  #stopping: Promise<void> | undefined;

  constructor(sandbox: Guarded, limits: Limits) {
    this.#sandbox = sandbox;
    this.#limit = limits.diskBytes;
    this.#disks = sandbox.folders.map((folder) => new FreeSpace(folder, limits.diskReserveBytes));
  }

  /** To be called several times a second. `busy` is whether a command is running. */
  async patrol(busy: boolean): Promise<void> {
    this.#wasBusy ||= busy;
    const wait = Math.max(RECHECK_MS[this.#wasBusy ? "busy" : "idle"], this.#walkMs * RECHECK_SHARE);
    const due = this.#movedBytes > 0 && performance.now() - this.#measuredAt > wait;
    if (!(await this.enforce()) && due) await this.#measure();
  }

  /** Resolves to whether the sandbox had taken too much, once that has been dealt with. */
  async enforce(): Promise<boolean> {
    const runningOut = this.#readDisks();
    // Twice, because a walk that is under way may have begun before the writing did.
    for (let walks = 0; walks < 2 && !runningOut && !this.#stopping && this.#mayHaveFilled(); walks++) {
      await this.#measure();
    }
    if (!runningOut && !this.#stopping && this.#usedBytes <= this.#limit) return false;
    this.#stopping ??= this.#stop().finally(() => {
      this.#stopping = undefined;
    });
    await this.#stopping;
    return true;
  }

  #readDisks(): boolean {
    const readings = this.#disks.map((disk) => disk.read());
    this.#movedBytes += Math.max(...readings.map(({ movedBytes }) => movedBytes));
    return readings.some(({ runningOut }) => runningOut);
  }

  #mayHaveFilled(): boolean {
    const room = this.#limit - this.#usedBytes;
    return room >= 0 && this.#movedBytes > Math.max(room, this.#limit * SMALLEST_STEP);
  }

  /** Nothing says which process wrote what, so all are ended. That alone frees the files that were deleted. */
  async #stop(): Promise<void> {
    await this.#sandbox.stopJobs();
    await this.#measuring;
    await this.#measure();
    const allowed = this.#disks.some((disk) => disk.low) ? Math.min(this.#limit, GRACE_BYTES / 2) : this.#limit;
    if (this.#usedBytes > allowed) this.#sandbox.end();
  }

  #measure(): Promise<void> {
    this.#measuring ??= this.#walk().finally(() => {
      this.#measuring = undefined;
    });
    return this.#measuring;
  }

  async #walk(): Promise<void> {
    const [startedAt, moved] = [performance.now(), this.#movedBytes];
    const [files, deleted] = await Promise.all([
      folderUsage(this.#sandbox.folders),
      this.#sandbox.pids().then(deletedBytes),
    ]);
    // A sandbox that locks a folder is charged with all that may be in it.
    this.#usedBytes = Math.max(files.bytes + deleted, files.complete ? 0 : this.#usedBytes + moved);
    this.#movedBytes -= moved;
    this.#measuredAt = performance.now();
    this.#walkMs = this.#measuredAt - startedAt;
    this.#wasBusy = false;
  }
}
