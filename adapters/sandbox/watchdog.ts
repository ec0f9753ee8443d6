import { setTimeout as sleep } from "node:timers/promises";
import type { Limits } from "./limits.ts";
import type { ProcessInfo, ProcessTable } from "./process-table.ts";

export interface Watched {
  readonly id: string;
  /** The command's process id inside the sandbox, once it is known. */
  readonly pid: number | undefined;
  stop(reason: "memory" | "processes"): void;
}

/** `stray` is whatever outlived the command that started it. */
type Owner = Watched | "supervisor" | "stray";

const INTERVAL_MS = 200;
const KILL_ROUNDS = 200;

/** Holds a sandbox to its limits from outside, where nothing inside can interfere. */
export class Watchdog {
  readonly #table: ProcessTable;
  readonly #limits: Limits;
  /** The supervisor, last, and the processes that confine it. */
  readonly #ownPids: number[];
  readonly #jobs = new Set<Watched>();
  readonly #timer: NodeJS.Timeout;

  /** `own` is the sandbox's processes before any command has run. */
  constructor(table: ProcessTable, own: ProcessInfo[], limits: Limits) {
    this.#table = table;
    this.#limits = limits;
    this.#ownPids = own.map(({ pid }) => pid);
    // A listing that fails is tried again at the next tick.
    this.#timer = setInterval(() => this.#enforce().catch(() => {}), INTERVAL_MS).unref();
  }

  watch(job: Watched): void {
    this.#jobs.add(job);
  }

  /** Ends everything that a finished command left behind. */
  async release(job: Watched): Promise<void> {
    this.#jobs.delete(job);
    await killUntilGone(async () => this.#byOwner(await this.#table.list()).get("stray") ?? []);
  }

  async killAll(): Promise<void> {
    clearInterval(this.#timer);
    await killUntilGone(() => this.#table.list());
  }

  async #enforce(): Promise<void> {
    const all = await this.#table.list();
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
