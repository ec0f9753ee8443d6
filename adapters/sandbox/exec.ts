import type { Limits } from "./limits.ts";
import { OutputBuffer } from "./output.ts";
import type { ExecOptions, ExecResult, Sandbox } from "./sandbox.ts";

interface Started {
  readonly finished: Promise<ExecResult>;
  stop(reason: "time" | "aborted"): void;
}

/** Sees one command through under its time limit, its output cap and its signal, however it is started. */
export async function execWithin(
  sandbox: Pick<Sandbox, "alive">,
  limits: Limits,
  options: ExecOptions,
  start: (output: OutputBuffer) => Started,
): Promise<ExecResult> {
  const { timeoutMs = limits.timeoutMs, maxOutputBytes = limits.keptOutputBytes, signal } = options;
  if (signal?.aborted && sandbox.alive) return { exitCode: 137, output: "", stopped: "aborted" };
  const headBytes = Math.floor(maxOutputBytes / 4);
  const job = start(new OutputBuffer(headBytes, maxOutputBytes - headBytes));
  const abort = (): void => job.stop("aborted");
  const timer = setTimeout(() => job.stop("time"), timeoutMs);
  signal?.addEventListener("abort", abort);
  try {
    return await job.finished;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
