import { setTimeout as sleep } from "node:timers/promises";
import { DiskGuard } from "./disk-guard.ts";
import type { Limits } from "./limits.ts";
import type { ProcessInfo, ProcessTable } from "./process-table.ts";
import type { Beat, Pulse } from "./pulse.ts";

export interface Watched {
  readonly id: string;
  /** The command's process id inside the sandbox, once it is known. */
  readonly pid: number | undefined;
  /** A server or a terminal, which spends most of its life waiting. */
  readonly lasting: boolean;
  stop(reason: "memory" | "processes" | "disk"): void;
}

export interface WatchdogOptions {
  table: ProcessTable;
  /** The sandbox's processes before any command has run. */
  own: ProcessInfo[];
  /** All that the sandbox can write to, as the host sees it. */
  folders: string[];
  limits: Limits;
  pulse: Pulse;
  endSandbox(): void;
}

/** `stray` is whatever outlived the command that started it. */
type Owner = Watched | "supervisor" | "stray";

/** The longest that a waiting sandbox goes unread, however still the machine is. */
const IDLE_INTERVAL_MS = 5000;
const KILL_ROUNDS = 200;

/** Holds a sandbox to its limits from outside, where nothing inside can interfere. */
export class Watchdog {
  readonly #table: ProcessTable;
  readonly #limits: Limits;
  /** The supervisor, last, and the processes that confine it. */
  readonly #ownPids: number[];
  readonly #jobs = new Set<Watched>();
  readonly #disk: DiskGuard;
  readonly #stopListening: () => void;
  /** What the machine may use up before this sandbox could be near a limit. */
  #slack: Beat = { memoryBytes: 0, processes: 0 };
  #readAt = 0;

  constructor({ table, own, folders, limits, pulse, endSandbox }: WatchdogOptions) {
    this.#table = table;
    this.#limits = limits;
    this.#ownPids = own.map(({ pid }) => pid);
    const pids = async (): Promise<number[]> => (await table.list()).map(({ pid }) => pid);
    const stopJobs = (): Promise<void> => this.#stopForDisk();
    this.#disk = new DiskGuard({ folders, pids, stopJobs, end: endSandbox }, limits);
    // A reading that fails is tried again at the next beat.
    this.#stopListening = pulse.listen((beat) => void this.#patrol(beat).catch(() => {}));
  }

  watch(job: Watched): void {
    this.#jobs.add(job);
  }

  /** Ends everything that a finished command left behind. */
  async release(job: Watched): Promise<void> {
    this.#jobs.delete(job);
    await killUntilGone(async () => this.#byOwner(await this.#table.list()).get("stray") ?? []);
  }

  /** A command can fill the disk and exit between two beats. Resolves once the sandbox's fate is settled. */
  tookTooMuchDisk(): Promise<boolean> {
    return this.#disk.enforce();
  }

  async killAll(): Promise<void> {
    this.#stopListening();
    await killUntilGone(() => this.#table.list());
  }

  async #patrol(beat: Beat): Promise<void> {
    const busy = [...this.#jobs].some((job) => !job.lasting);
    this.#slack.memoryBytes -= beat.memoryBytes;
    this.#slack.processes -= beat.processes;
    const near = this.#slack.memoryBytes <= 0 || this.#slack.processes <= 0;
    const due = busy || near || performance.now() - this.#readAt > IDLE_INTERVAL_MS;
    await Promise.all([due && this.#enforce(), this.#disk.patrol(busy)]);
  }

  async #stopForDisk(): Promise<void> {
    await killUntilGone(async () => {
      const groups = this.#byOwner(await this.#table.list());
      for (const job of this.#jobs) job.stop("disk");
      groups.delete("supervisor");
      return [...groups.values()].flat();
    });
  }

  async #enforce(): Promise<void> {
    const all = await this.#table.list();
    this.#readAt = performance.now();
    // Half of the room that is left, because the machine's figures are rough.
    this.#slack = {
      memoryBytes: (this.#limits.memoryBytes - totalBytes(all)) / 2,
      processes: (this.#limits.processes - all.length) / 2,
    };
    const measures = [
      { reason: "processes", limit: this.#limits.processes, of: (group: ProcessInfo[]): number => group.length },
      { reason: "memory", limit: this.#limits.memoryBytes, of: totalBytes },
    ] as const;
    const broken = measures.find(({ of, limit }) => of(all) > limit);
    if (!broken) return;
    const [owner, group] = [...this.#byOwner(all)].reduce((a, b) => (broken.of(b[1]) > broken.of(a[1]) ? b : a));
    if (typeof owner === "object") owner.stop(broken.reason);
    group.forEach(kill);
  }

  #byOwner(all: ProcessInfo[]): Map<Owner, ProcessInfo[]> {
    const jobs = [...this.#jobs];
    const inherited = new Map<number, Owner>();
    const groups = new Map<Owner, ProcessInfo[]>();
    for (const entry of all) {
      const isOwn = this.#ownPids.includes(entry.pid);
      const owner = isOwn
        ? "supervisor"
        : (jobs.find((job) => job.pid === entry.leader) ?? inherited.get(entry.parent) ?? this.#adopter(entry));
      // Orphans are handed to the sandbox's first process, which says nothing about who started them.
      if (!isOwn || entry.pid === this.#ownPids.at(-1)) inherited.set(entry.pid, owner);
      const group = groups.get(owner) ?? [];
      group.push(entry);
      groups.set(owner, group);
    }
    return groups;
  }

  /** A daemon has left its parent and its session, and lives for as long as the command that started it. */
  #adopter({ pid }: ProcessInfo): Owner {
    const id = this.#table.jobOf(pid);
    return [...this.#jobs].find((job) => job.id === id) ?? "stray";
  }
}

function totalBytes(group: ProcessInfo[]): number {
  return group.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Repeats, because a process can fork between being listed and being killed. */
async function killUntilGone(list: () => Promise<ProcessInfo[]>): Promise<void> {
  for (let round = 0; round < KILL_ROUNDS; round++) {
    const left = await list();
    if (left.length === 0) return;
    left.forEach(kill);
    await sleep(5);
  }
}

function kill({ pid }: ProcessInfo): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has already gone.
  }
}
