import { createHash } from "node:crypto";
import type { Answer, SentImage } from "./model-protocol.ts";

export const REASONING_TOKENS = 7;
const IMAGE_TOKENS = 1200;
export const answerTokens = ({ text = "", calls = [] }: Answer): number =>
  Math.ceil(JSON.stringify([text, calls]).length / 4);

export const digest = (...texts: string[]): string =>
  createHash("sha256").update(texts.join("\0")).digest("base64").slice(0, 16);

/** The same for two spellings of one prompt: key order, cache marks and text outside a block make no difference. */
function canonical(part: unknown, images: SentImage[]): string {
  return JSON.stringify(part, (name, value) => {
    if (name === "cache_control") return undefined;
    if (images.some(({ wire }) => wire === value)) return digest(value).padEnd(IMAGE_TOKENS * 4);
    if (value?.constructor !== Object) return value;
    const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    const [block, ...more] = Array.isArray(value.content) ? value.content : [];
    const plain = block?.type === "text" && more.length === 0 && { content: block.text };
    return { ...Object.fromEntries(entries), ...plain };
  });
}

/** A request's input as a provider sees it: its size, what of it is cached, and what signatures are bound to. */
export class Prompt {
  /** For each part, the digest and the tokens of the prompt up to its end. */
  readonly #prefixes: { digest: string; tokens: number }[] = [];
  readonly #owner: string;
  readonly #marked: number;
  readonly #memory: Set<string>;

  /** `memory` outlives the request. Signatures do not use it, so they hold across a restart of the stand-in. */
  constructor(parts: unknown[], images: SentImage[], model: string, key: string, memory: Set<string>) {
    this.#owner = digest(model, key);
    this.#memory = memory;
    this.#marked = parts.findLastIndex((part) => JSON.stringify(part).includes('"cache_control":{'));
    let chars = 0;
    for (const text of parts.map((part) => canonical(part, images))) {
      chars += text.length;
      const before = this.#prefixes.at(-1)?.digest ?? this.#owner;
      this.#prefixes.push({ digest: digest(before, text), tokens: Math.ceil(chars / 4) });
    }
  }

  get tokens(): number {
    return this.#prefixes.at(-1)!.tokens;
  }

  /** Reads and writes the cache: for the whole prompt, or only as far as its last `cache_control`. */
  cache(whole = true): { read: number; written: number } {
    const prefixes = whole ? this.#prefixes : this.#prefixes.slice(0, this.#marked + 1);
    const read = prefixes.findLast(({ digest }) => this.#memory.has(digest))?.tokens ?? 0;
    const last = prefixes.at(-1);
    if (last) this.#memory.add(last.digest);
    return { read, written: (last?.tokens ?? 0) - read };
  }

  /** Signs for this model and key. */
  sign(text: string): string {
    return digest(this.#owner, text);
  }

  /** Stands for all that precedes the message at `index`, by default the reply. */
  binding(index = -1): string {
    return this.#prefixes.at(index)!.digest;
  }

  /** Remembers that the reply makes this tool call after reasoning. */
  rememberReasoning(callId: string): void {
    this.#memory.add(this.binding() + callId);
  }

  /** Whether the message at `index` was sent with reasoning, in answer to the very messages that precede it here. */
  hadReasoning(index: number, callId: string | undefined): boolean {
    return this.#memory.has(this.binding(index) + callId);
  }
}
