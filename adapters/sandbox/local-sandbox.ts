import type { Duplex } from "node:stream";
import { ForgeError } from "../../contracts/errors.ts";
import { execWithin } from "./exec.ts";
import type { Folders } from "./isolation.ts";
import { Job } from "./job.ts";
import type { Limits } from "./limits.ts";
import { OutputBuffer } from "./output.ts";
import type { Command, ExecOptions, ExecResult, Sandbox, Service, Terminal, TerminalSize } from "./sandbox.ts";
import { SupervisedFiles } from "./supervised-files.ts";
import type { SupervisorLink } from "./supervisor-link.ts";
import { openTerminal } from "./terminal.ts";

const SERVICE_OUTPUT_BYTES = 32 * 1024;

export class LocalSandbox extends SupervisedFiles implements Sandbox {
  readonly #link: SupervisorLink;
  readonly #folders: Folders;
  readonly #env: Record<string, string>;
  readonly #limits: Limits;

  constructor(link: SupervisorLink, folders: Folders, env: Record<string, string>, limits: Limits) {
    super(link, limits.fileBytes);
    this.#link = link;
    this.#folders = folders;
    this.#env = env;
    this.#limits = limits;
  }

  get projectDir(): string {
    return this.#folders.project;
  }

  get alive(): boolean {
    return this.#link.alive;
  }

  sharedDir(name: string): string {
    const folder = this.#folders.shared[name];
    if (!folder) throw new ForgeError("not_found", `The sandbox was started without a shared folder "${name}".`);
    return folder;
  }

  exec(command: Command, options: ExecOptions = {}): Promise<ExecResult> {
    const env = { ...this.#env, ...options.env };
    const { outputBytes } = this.#limits;
    return execWithin(
      this,
      this.#limits,
      options,
      (output) => new Job(this.#link, { command, env, output, outputBytes }),
    );
  }

  async serve(command: Command, options: Pick<ExecOptions, "env" | "timeoutMs"> = {}): Promise<Service> {
    const { timeoutMs = this.#limits.timeoutMs } = options;
    const link = this.#link;
    const output = new OutputBuffer(0, SERVICE_OUTPUT_BYTES);
    let onListening = (): void => {};
    const listening = new Promise<void>((resolve) => {
      onListening = resolve;
    });
    const env = { ...this.#env, ...options.env };
    const job = new Job(link, { command, env, output, outputBytes: this.#limits.outputBytes, onListening });
    const finished = job.finished.then((result) => {
      if (result.stopped && result.stopped !== "aborted") {
        output.add(Buffer.from(`\n[Forge ended this server: it went over the ${result.stopped} limit]\n`));
      }
      return result;
    });

    const timer = setTimeout(() => job.stop("time"), timeoutMs);
    const early = await Promise.race([listening, finished]).finally(() => clearTimeout(timer));
    if (early?.stopped === "time") {
      const advice = `The server did not listen on $PORT (${job.port}) within ${timeoutMs / 1000} s.`;
      throw new ForgeError("preview_failed", `${advice} It printed:\n${early.output}`);
    }
    return {
      get running(): boolean {
        return job.running && link.alive;
      },
      port: job.port,
      connect: (): Duplex => link.connectTo(job.port),
      output: (): string => output.text(),
      async stop(): Promise<void> {
        job.stop("aborted");
        // A server whose sandbox is lost has stopped too.
        await finished.catch(() => {});
      },
    };
  }

  terminal(size: TerminalSize): Promise<Terminal> {
    return openTerminal(this.#link, this.#env, this.#limits.outputBytes, size);
  }

  stop(): Promise<void> {
    return this.#link.stop();
  }
}
