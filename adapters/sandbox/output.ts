import { stripVTControlCharacters } from "node:util";

/** Keeps the start and the end of what a command prints, in bounded memory. */
export class OutputBuffer {
  readonly #headLimit: number;
  readonly #tailLimit: number;
  #head = Buffer.alloc(0);
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #totalBytes = 0;

  constructor(headLimit: number, tailLimit: number) {
    this.#headLimit = headLimit;
    this.#tailLimit = tailLimit;
  }

  get totalBytes(): number {
    return this.#totalBytes;
  }

  add(chunk: Buffer): void {
    this.#totalBytes += chunk.length;
    const room = this.#headLimit - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    const rest = chunk.subarray(room);
    if (rest.length === 0) return;
    this.#tail.push(rest);
    this.#tailBytes += rest.length;
    if (this.#tailBytes > 2 * this.#tailLimit) this.#trimTail();
  }

  text(): string {
    const tail = this.#trimTail();
    const missing = this.#totalBytes - this.#head.length - tail.length;
    const gap = Buffer.from(missing > 0 ? `\n[${missing} bytes left out]\n` : "");
    return stripVTControlCharacters(Buffer.concat([this.#head, gap, tail]).toString());
  }

  #trimTail(): Buffer {
    const tail = Buffer.concat(this.#tail).subarray(Math.max(0, this.#tailBytes - this.#tailLimit));
    this.#tail = [tail];
    this.#tailBytes = tail.length;
    return tail;
  }
}
