import { z } from "zod";
import { projectPath, type Request, ScanEntries } from "./protocol.ts";
import type { SandboxFile, ScanEntry, ScanOptions } from "./sandbox.ts";

const MAX_SCAN_ENTRY_BYTES = 4400;

type FileRequest = Extract<Request, { type: "write" | "remove" | "read" | "scan" }>;

interface FileServer {
  call<T>(request: FileRequest, result: z.ZodType<T>, maxBytes?: number): Promise<T>;
}

/** A sandbox's file operations. The supervisor's own modules carry them out inside it, wherever it runs. */
export abstract class SupervisedFiles {
  readonly #server: FileServer;
  readonly #maxFileBytes: number;

  constructor(server: FileServer, maxFileBytes: number) {
    this.#server = server;
    this.#maxFileBytes = maxFileBytes;
  }

  async writeFiles(files: SandboxFile[]): Promise<void> {
    const encoded = files.map(({ path, content, executable }) => ({
      path: projectPath(path),
      base64: Buffer.from(content).toString("base64"),
      executable,
    }));
    await this.#server.call({ type: "write", files: encoded }, z.undefined());
  }

  async removeFiles(paths: string[]): Promise<void> {
    await this.#server.call({ type: "remove", paths: paths.map(projectPath) }, z.undefined());
  }

  async readFile(path: string): Promise<Buffer> {
    const maxBytes = this.#maxFileBytes;
    const request = { type: "read", path: projectPath(path), maxBytes } as const;
    return Buffer.from(await this.#server.call(request, z.string(), (maxBytes * 4) / 3), "base64");
  }

  scan(options: ScanOptions): Promise<ScanEntry[]> {
    const { maxEntries } = options;
    return this.#server.call({ type: "scan", options }, ScanEntries.max(maxEntries), maxEntries * MAX_SCAN_ENTRY_BYTES);
  }
}
