import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";

/** Every process that a command starts inherits this variable, which names the command. */
export const JOB_VARIABLE = "FORGE_JOB";

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** The id, as seen inside the sandbox, of the process that leads this one's session or group. */
  leader: number;
  bytes: number;
}

/** One sandbox's processes, as the host's kernel reports them. */
export interface ProcessTable {
  /** Parents come before their children. */
  list(): Promise<ProcessInfo[]>;
  jobOf(pid: number): string | undefined;
}

/** Process ids are reused, so what is known of other programs' processes is not kept for long. */
const OUTSIDER_MEMORY_MS = 10_000;

export function linuxProcesses(rootPid: number): ProcessTable {
  const select = family(rootPid);
  let outsiders = new Set<number>();
  let forgetAt = 0;
  return {
    async list(): Promise<ProcessInfo[]> {
      if (Date.now() > forgetAt) [outsiders, forgetAt] = [new Set(), Date.now() + OUTSIDER_MEMORY_MS];
      const pids = readdirSync("/proc").map(Number).filter(Boolean);
      outsiders = new Set([0, ...pids.filter((pid) => outsiders.has(pid))]);
      const candidates = pids.filter((pid) => !outsiders.has(pid)).flatMap(readStatus);
      const members = select(candidates);
      const inside = new Set(members);
      // A process whose parent died during the reading is left undecided.
      for (const entry of candidates) if (!inside.has(entry) && outsiders.has(entry.parent)) outsiders.add(entry.pid);
      return members;
    },
    jobOf: (pid) => readProc(pid, "environ").match(`(?:^|\0)${JOB_VARIABLE}=([^\0]*)`)?.[1],
  };
}

export function macProcesses(rootPid: number): ProcessTable {
  const select = family(rootPid);
  return {
    async list(): Promise<ProcessInfo[]> {
      const { stdout } = await promisify(execFile)("/bin/ps", ["-axo", "pid=,ppid=,pgid=,rss="]);
      const rows = stdout.trim().split("\n");
      return select(
        rows.map((row) => {
          const [pid = 0, parent = 0, leader = 0, kilobytes = 0] = row.trim().split(/\s+/).map(Number);
          return { pid, parent, leader, bytes: kilobytes * 1024 };
        }),
      );
    },
    jobOf: () => undefined,
  };
}

/** Picks out a process and its descendants, and keeps hold of those that have since lost their parent. */
function family(rootPid: number): (all: ProcessInfo[]) => ProcessInfo[] {
  let known = new Set([rootPid]);
  return (all) => {
    const children = new Map<number, ProcessInfo[]>(all.map(({ pid }) => [pid, []]));
    for (const entry of all) children.get(entry.parent)?.push(entry);
    const members = new Set(
      all.filter(({ pid, parent }) => known.has(pid) && !(known.has(parent) && children.has(parent))),
    );
    for (const { pid } of members) for (const child of children.get(pid) ?? []) members.add(child);
    known = new Set([...members].map(({ pid }) => pid));
    return [...members];
  };
}

function readStatus(pid: number): ProcessInfo[] {
  const status = readProc(pid, "status");
  const field = (name: string): number => Number(status.match(`\n${name}:[^\n]*\\s(\\d+)(?: kB)?\n`)?.[1] ?? 0);
  if (!status || (status.includes("\nState:\tZ") && field("Threads") <= 1)) return [];
  // Memory in use, not address space: bundlers and WebAssembly reserve gigabytes that they never touch.
  const kilobytes = field("RssAnon") + field("RssShmem") + field("VmSwap");
  return [{ pid, parent: field("PPid"), leader: field("NSsid"), bytes: kilobytes * 1024 }];
}

/** Empty when the process has gone. */
function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}
