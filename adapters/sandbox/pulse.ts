import { readFileSync } from "node:fs";
import { freemem } from "node:os";

/** What happened on the whole machine since the last beat. No sandbox can have grown by more. */
export interface Beat {
  memoryBytes: number;
  processes: number;
}

const INTERVAL_MS = 200;

/** One timer and one cheap reading of the machine, for all sandboxes. It runs only while there are some. */
export class Pulse {
  readonly #listeners = new Set<(beat: Beat) => void>();
  #timer: NodeJS.Timeout | undefined;
  #freeMemory = 0;
  #lastPid = 0;

  /** Returns the way to stop listening. */
  listen(listener: (beat: Beat) => void): () => void {
    if (this.#listeners.size === 0) this.#timer = setInterval(() => this.#beat(), INTERVAL_MS).unref();
    this.#listeners.add(listener);
    return (): void => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) clearInterval(this.#timer);
    };
  }

  #beat(): void {
    const [freeMemory, lastPid] = [freemem(), readLastPid()];
    // A rise counts too: what one program freed can hide what another took.
    const beat = {
      memoryBytes: Math.abs(freeMemory - this.#freeMemory),
      processes: lastPid === undefined ? Number.POSITIVE_INFINITY : Math.abs(lastPid - this.#lastPid),
    };
    [this.#freeMemory, this.#lastPid] = [freeMemory, lastPid ?? 0];
    for (const listener of this.#listeners) listener(beat);
  }
}

/** Only Linux tells. */
function readLastPid(): number | undefined {
  try {
    return Number(readFileSync("/proc/loadavg", "utf8").split(" ")[4]) || undefined;
  } catch {
    return undefined;
  }
}
