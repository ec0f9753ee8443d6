import type { Duplex } from "node:stream";
import { z } from "zod";
import { ForgeError } from "../../../contracts/errors.ts";
import { DEFAULT_LIMITS } from "../limits.ts";
import { OutputBuffer } from "../output.ts";
import { projectPath, ScanEntries } from "../protocol.ts";
import type {
  Command,
  ExecOptions,
  ExecResult,
  Sandbox,
  SandboxFile,
  ScanEntry,
  ScanOptions,
  Service,
  Terminal,
  TerminalSize,
} from "../sandbox.ts";
import { RemoteCommand } from "./command.ts";
import { FORGE_DIR, PROJECT_DIR } from "./layout.ts";
import type { Lease } from "./lease.ts";
import type { Relay } from "./relay.ts";
import { openTerminal } from "./terminal.ts";

const SERVICE_OUTPUT_BYTES = 32 * 1024;
const MAX_SCAN_ENTRY_BYTES = 4400;

export class E2bSandbox implements Sandbox {
  readonly projectDir: string = PROJECT_DIR;
  readonly #lease: Lease;
  readonly #relay: Relay;
  readonly #parkedName: string;

  constructor(lease: Lease, relay: Relay, parkedName: string) {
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

  async exec(command: Command, options: ExecOptions = {}): Promise<ExecResult> {
    const { timeoutMs = DEFAULT_LIMITS.timeoutMs, maxOutputBytes = DEFAULT_LIMITS.keptOutputBytes, signal } = options;
    if (signal?.aborted && this.alive) return { exitCode: 137, output: "", stopped: "aborted" };
    const headBytes = Math.floor(maxOutputBytes / 4);
    const output = new OutputBuffer(headBytes, maxOutputBytes - headBytes);
    const job = new RemoteCommand(this.#lease, command, options.env, output);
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

  async writeFiles(files: SandboxFile[]): Promise<void> {
    const encoded = files.map(({ path, content, executable }) => ({
      path: projectPath(path),
      base64: Buffer.from(content).toString("base64"),
      executable,
    }));
    await this.#relay.call({ type: "write", files: encoded }, z.undefined());
  }

  async removeFiles(paths: string[]): Promise<void> {
    await this.#relay.call({ type: "remove", paths: paths.map(projectPath) }, z.undefined());
  }

  async readFile(path: string): Promise<Buffer> {
    const maxBytes = DEFAULT_LIMITS.fileBytes;
    const request = { type: "read", path: projectPath(path), maxBytes } as const;
    return Buffer.from(await this.#relay.call(request, z.string(), (maxBytes * 4) / 3), "base64");
  }

  scan(options: ScanOptions): Promise<ScanEntry[]> {
    const { maxEntries } = options;
    return this.#relay.call({ type: "scan", options }, ScanEntries.max(maxEntries), maxEntries * MAX_SCAN_ENTRY_BYTES);
  }

  async park(): Promise<string> {
    await this.#lease.pause();
    return this.#parkedName;
  }

  stop(): Promise<void> {
    return this.#lease.kill();
  }
}
