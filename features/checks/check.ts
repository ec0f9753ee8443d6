import type { Command, ExecOptions, ExecResult, Sandbox } from "../../adapters/sandbox/sandbox.ts";
import { ForgeError } from "../../contracts/errors.ts";
import type { Finding } from "../../contracts/findings.ts";
import type { StoredFile } from "../revisions/revision.ts";
import type { Tree } from "../revisions/tree.ts";

/** Read-only folders in the sandbox. Checkers and their settings come from here, out of the project's reach. */
export interface Toolchain {
  /** The stack's own install of its template's packages. */
  packages: string;
  /** Forge's scripts and settings, from templates/tools. */
  tools: string;
}

export interface CheckContext {
  /** Holds exactly `tree`, with its packages installed. */
  sandbox: Sandbox;
  tree: Tree;
  readFiles(paths: string[]): Promise<StoredFile[]>;
  toolchain: Toolchain;
  /** Paths at which the project no longer equals its starter. */
  changedFromStarter: ReadonlySet<string>;
  signal: AbortSignal;
}

export type Problem = Omit<Finding, "check">;

/** Resolves to what it found. One that cannot reach a verdict throws `CheckNotRun`. */
export type SourceCheck = (context: CheckContext) => Promise<Problem[]>;

export class CheckNotRun extends Error {}

const CHECK_TIMEOUT_MS = 180_000;
const MAX_REPORT_BYTES = 2_000_000;
const OUTPUT_TAIL_CHARS = 1500;

export async function runChecker(
  { sandbox, signal }: CheckContext,
  command: Command,
  env?: ExecOptions["env"],
): Promise<ExecResult> {
  const result = await sandbox.exec(command, {
    env,
    signal,
    timeoutMs: CHECK_TIMEOUT_MS,
    maxOutputBytes: MAX_REPORT_BYTES,
  });
  signal.throwIfAborted();
  // No checker writes that much, so no repair would help.
  if (result.stopped === "disk") {
    throw new ForgeError(
      "disk_full",
      "The checks ran out of disk space. Free some, or raise FORGE_SANDBOX_DISK_MB, then continue.",
    );
  }
  if (result.stopped) throw new CheckNotRun(`It was stopped at the sandbox's limit on ${result.stopped}.`);
  return result;
}

export function endOf(output: string): string {
  return output.trim().slice(-OUTPUT_TAIL_CHARS);
}

export function noVerdict({ exitCode, output }: ExecResult): CheckNotRun {
  return new CheckNotRun(`It ended with status ${exitCode} and no report.\n${endOf(output)}`.trim());
}
