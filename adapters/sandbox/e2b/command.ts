import { CommandExitError, type CommandHandle } from "e2b";
import { DEFAULT_LIMITS } from "../limits.ts";
import type { OutputBuffer } from "../output.ts";
import type { Command, ExecResult } from "../sandbox.ts";
import { asUser, guestScript, PROJECT_DIR } from "./layout.ts";
import type { Lease } from "./lease.ts";

/** A command that is still there this long after being told to end takes the sandbox with it. */
const STOP_TIMEOUT_MS = 10_000;

/** One command, from its start until all that it started has ended. */
export class RemoteCommand {
  readonly finished: Promise<ExecResult>;
  running = true;
  readonly #lease: Lease;
  readonly #started: Promise<CommandHandle>;
  #stopped: ExecResult["stopped"] = null;
  #deadline: NodeJS.Timeout | undefined;

  constructor(lease: Lease, command: Command, env: Record<string, string> | undefined, output: OutputBuffer) {
    const line = guestScript("confine", typeof command === "string" ? ["bash", "-c", command] : command);
    const collect = (text: string): void => {
      output.add(Buffer.from(text));
      if (output.totalBytes > DEFAULT_LIMITS.outputBytes) this.stop("output");
    };
    this.#lease = lease;
    this.#started = lease.guard(() =>
      lease.machine.commands.run(line, {
        ...asUser({ TERM: "dumb", CI: "1", NO_COLOR: "1", ...env }),
        cwd: PROJECT_DIR,
        background: true,
        stdin: true,
        signal: lease.ended,
        onStdout: collect,
        onStderr: collect,
      }),
    );
    this.finished = this.#started
      .then((handle) => lease.guard(() => exitCodeOf(handle)))
      .then((exitCode) => ({ exitCode, output: output.text(), stopped: this.#stopped }))
      .finally(() => {
        this.running = false;
        clearTimeout(this.#deadline);
      });
  }

  /** Asks confine.sh to end it. E2B's own kill reaches one process only, and drops output that is on its way. */
  stop(reason: NonNullable<ExecResult["stopped"]>): void {
    if (!this.running || this.#stopped) return;
    this.#stopped = reason;
    this.#deadline = setTimeout(() => this.#lease.abandon(), STOP_TIMEOUT_MS);
    // This fails when the command has just ended by itself.
    this.#started.then((handle) => handle.sendStdin("\n")).catch(() => {});
  }
}

export async function exitCodeOf(handle: CommandHandle): Promise<number> {
  try {
    return (await handle.wait()).exitCode;
  } catch (error) {
    if (error instanceof CommandExitError) return error.exitCode;
    throw error;
  }
}
