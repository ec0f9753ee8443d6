import type { InputMessage, ModelReply } from "../features/gateway/types.ts";
import { hashOf } from "../features/revisions/tree.ts";

const REPEATS_TO_WARN = 2;
const REPEATS_TO_STOP = 4;

/** Notices turns that only do what an earlier one did, to the same effect, however long the cycle. */
export class LoopWatch {
  readonly #seen = new Set<string>();
  #repeats = 0;

  observe({ text, calls }: ModelReply, results: InputMessage[]): "fine" | "warn" | "stop" {
    const done = calls.length > 0 ? calls.map(({ name, input }) => [name, input]) : text;
    // Output differs from run to run in its times and process ids, and a small model's repeats in their spacing.
    const outcomes = results.map((result) => result.text.replace(/\d+/g, "0"));
    const turn = hashOf(JSON.stringify([done, outcomes]).replace(/ +/g, " "));
    this.#repeats = this.#seen.has(turn) ? this.#repeats + 1 : 0;
    this.#seen.add(turn);
    return this.#repeats >= REPEATS_TO_STOP ? "stop" : this.#repeats === REPEATS_TO_WARN ? "warn" : "fine";
  }
}
