import type { CompletionRequest, StreamingCall } from "../../adapters/providers/types.ts";
import { PathScanner } from "./paths.ts";
import type { ModelCall } from "./types.ts";

type Listeners = Required<Pick<CompletionRequest, "onOutput" | "onArguments">>;

/** Tells the caller what one call's attempts are doing, and nothing twice. */
export class Progress {
  readonly #call: ModelCall;
  readonly #quietMs: number;
  readonly #paths = new Set<string>();

  constructor(call: ModelCall, quietMs: number) {
    this.#call = call;
    this.#quietMs = quietMs;
  }

  async during<Result>(model: string, attempt: (listeners: Listeners) => Promise<Result>): Promise<Result> {
    const quiet = setTimeout(() => void this.#call.onProgress?.({ type: "waiting", model }), this.#quietMs);
    const scanners = new Map<string, PathScanner>();
    const onArguments = async ({ id, tool }: StreamingCall, piece: string): Promise<void> => {
      if (!this.#call.tools.some(({ name, writes }) => writes && name === tool)) return;
      const scanner = scanners.get(id) ?? new PathScanner();
      scanners.set(id, scanner);
      for (const path of scanner.scan(piece)) await this.#writing(path);
    };
    try {
      return await attempt({ onOutput: () => clearTimeout(quiet), onArguments });
    } finally {
      clearTimeout(quiet);
    }
  }

  async #writing(path: string): Promise<void> {
    if (this.#paths.has(path)) return;
    this.#paths.add(path);
    await this.#call.onProgress?.({ type: "writing", path });
  }
}
