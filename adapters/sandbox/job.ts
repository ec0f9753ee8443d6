import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { ForgeError } from "../../contracts/errors.ts";
import type { OutputBuffer } from "./output.ts";
import { JOB_VARIABLE } from "./process-table.ts";
import { readReplies } from "./protocol.ts";
import type { Command, ExecResult } from "./sandbox.ts";
import type { SupervisorLink } from "./supervisor-link.ts";
import type { Watched } from "./watchdog.ts";

export interface JobOptions {
  command: Command;
  env: Record<string, string>;
  output: OutputBuffer;
  /** Printing more than this ends the command. */
  outputBytes: number;
  /** Makes the command a server: it is given a port, and this is called once it listens there. */
  onListening?: () => void;
  /** Makes the command interactive: it reads what is typed. Returning false holds its output back until `resume`. */
  onOutput?: (chunk: Buffer) => boolean;
}

const MAX_REPLY_BYTES = 1024 * 1024;
/** Linux takes no longer argument. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;
/** A command that is still there this long after being killed takes the sandbox with it. */
const STOP_TIMEOUT_MS = 10_000;
/** How long output may still arrive once all of a command's processes have gone. */
const DRAIN_MS = 2000;
const KILLED = 137;

/** One command, from its start until all that it started has ended. */
export class Job implements Watched {
  readonly id: string = randomUUID();
  readonly finished: Promise<ExecResult>;
  readonly lasting: boolean;
  pid: number | undefined;
  port = 0;
  running = true;
  readonly #link: SupervisorLink;
  readonly #socket: Socket;
  #stopped: ExecResult["stopped"] = null;
  #deadline: NodeJS.Timeout | undefined;
  #wake = (): void => {};

  constructor(link: SupervisorLink, options: JobOptions) {
    const argv = typeof options.command === "string" ? ["bash", "-c", options.command] : options.command;
    if (argv.some((word) => word.includes("\0") || Buffer.byteLength(word) > MAX_ARGUMENT_BYTES)) {
      throw new ForgeError("invalid_request", "A command must be under 128 KB, with no NUL. Put long text in a file.");
    }
    const env = { ...options.env, [JOB_VARIABLE]: this.id };
    this.#link = link;
    const mode = { serve: options.onListening !== undefined, interactive: options.onOutput !== undefined };
    this.lasting = mode.serve || mode.interactive;
    this.#socket = link.open({ type: "run", argv, env, ...mode }).on("close", () => this.resume());
    link.watchdog.watch(this);
    this.finished = this.#follow(options);
  }

  stop(reason: NonNullable<ExecResult["stopped"]>): void {
    if (!this.running || this.#stopped) return;
    this.#stopped = reason;
    this.#socket.end();
    this.resume();
    this.#deadline = setTimeout(() => this.#link.abandon(), STOP_TIMEOUT_MS);
  }

  /** What is typed after the command has ended is dropped. */
  type(chunk: Buffer, done: () => void): void {
    if (this.#socket.writable) this.#socket.write(chunk, () => done());
    else done();
  }

  resume(): void {
    this.#wake();
  }

  async #follow({ output, outputBytes, onListening, onOutput }: JobOptions): Promise<ExecResult> {
    let exitCode: number | undefined;
    try {
      for await (const reply of readReplies(this.#socket, MAX_REPLY_BYTES)) {
        if (reply.type === "started") {
          this.pid = reply.pid;
          this.port = reply.port;
        } else if (reply.type === "listening") {
          onListening?.();
        } else if (reply.type === "output") {
          const chunk = Buffer.from(reply.data, "base64");
          output.add(chunk);
          if (output.totalBytes > outputBytes) this.stop("output");
          if (onOutput?.(chunk) === false) await this.#resumed();
        } else if (reply.type === "exit" && this.running) {
          exitCode = reply.code;
          await this.#release();
          this.#deadline = setTimeout(() => this.#socket.destroy(), DRAIN_MS);
        }
      }
    } catch (error) {
      const explained = exitCode !== undefined || this.#stopped === "disk";
      if (!explained) throw error instanceof ForgeError ? error : this.#link.abandon(error);
    } finally {
      await this.#release();
    }
    if (this.#link.alive && (await this.#link.watchdog.tookTooMuchDisk())) this.#stopped ??= "disk";
    // A full sandbox may be ended before it reports the exit. The caller must still learn why.
    if (this.#stopped === "disk") exitCode ??= KILLED;
    if (exitCode === undefined) throw this.#link.abandon();
    return { exitCode, output: output.text(), stopped: this.#stopped };
  }

  async #resumed(): Promise<void> {
    if (this.#stopped || !this.running || this.#socket.destroyed) return;
    await new Promise<void>((resolve) => {
      this.#wake = resolve;
    });
  }

  async #release(): Promise<void> {
    clearTimeout(this.#deadline);
    if (!this.running) return;
    this.running = false;
    await this.#link.watchdog.release(this);
  }
}
