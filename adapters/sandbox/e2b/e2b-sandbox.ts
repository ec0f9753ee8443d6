import type { Duplex } from "node:stream";
import { z } from "zod";
import { ForgeError } from "../../../contracts/errors.ts";
import { execWithin } from "../exec.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { OutputBuffer } from "../output.ts";
import type { Command, ExecOptions, ExecResult, Sandbox, Service, Terminal, TerminalSize } from "../sandbox.ts";
import { SupervisedFiles } from "../supervised-files.ts";
import { RemoteCommand } from "./command.ts";
import { FORGE_DIR, PROJECT_DIR } from "./layout.ts";
import type { Lease } from "./lease.ts";
import type { Relay } from "./relay.ts";
import { openTerminal } from "./terminal.ts";

const SERVICE_OUTPUT_BYTES = 32 * 1024;

export class E2bSandbox extends SupervisedFiles implements Sandbox {
  readonly projectDir: string = PROJECT_DIR;
  readonly #lease: Lease;
  readonly #relay: Relay;
  readonly #parkedName: string;

  constructor(lease: Lease, relay: Relay, parkedName: string) {
    super(relay, DEFAULT_LIMITS.fileBytes);
    this.#lease = lease;
    this.#relay = relay;
    this.#parkedName = parkedName;
  }

  get alive(): boolean {
    return !this.#lease.ended.aborted;
  }

  sharedDir(name: string): string {
    return `${FORGE_DIR}/${name}`;
  }

  exec(command: Command, options: ExecOptions = {}): Promise<ExecResult> {
    return execWithin(
      this,
      DEFAULT_LIMITS,
      options,
      (output) => new RemoteCommand(this.#lease, command, options.env, output),
    );
  }

  async serve(command: Command, options: Pick<ExecOptions, "env" | "timeoutMs"> = {}): Promise<Service> {
    const { timeoutMs = DEFAULT_LIMITS.timeoutMs } = options;
    const relay = this.#relay;
    const { ended } = this.#lease;
    const port = await relay.call({ type: "takePort" }, z.int());
    const output = new OutputBuffer(0, SERVICE_OUTPUT_BYTES);
    const job = new RemoteCommand(this.#lease, command, { ...options.env, PORT: String(port) }, output);
    // A server whose sandbox is lost has stopped too.
    const released = job.finished.then(() => relay.call({ type: "releasePort", port }, z.undefined())).catch(() => {});

    const timer = setTimeout(() => job.stop("time"), timeoutMs);
    const listening = relay.call({ type: "awaitServer", port }, z.boolean()).then(() => undefined);
    const early = await Promise.race([listening, job.finished]).finally(() => clearTimeout(timer));
    if (early?.stopped === "time") {
      const advice = `The server did not listen on $PORT (${port}) within ${timeoutMs / 1000} s.`;
      throw new ForgeError("preview_failed", `${advice} It printed:\n${early.output}`);
    }
    return {
      get running(): boolean {
        return job.running && !ended.aborted;
      },
      port,
      connect: (): Duplex => relay.connectTo(port),
      output: (): string => output.text(),
      async stop(): Promise<void> {
        job.stop("aborted");
        await released;
      },
    };
  }

  terminal(size: TerminalSize): Promise<Terminal> {
    return openTerminal(this.#lease, size);
  }

  async park(): Promise<string> {
    await this.#lease.pause();
    return this.#parkedName;
  }

  stop(): Promise<void> {
    return this.#lease.kill();
  }
}
