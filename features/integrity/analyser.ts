import { posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { createContext, Script } from "node:vm";
import { textOf } from "../revisions/text.ts";
import type { Files } from "./files.ts";

const MAX_FILE_BYTES = 600_000;
const MAX_CACHED_BYTES = 30_000_000;
const BYTES_PER_ENTRY = 1000;
const FILES_PER_READ = 100;
const TIMEOUT_MS = 2000;
const MAX_MS_PER_CALL = 30_000;
const MAX_TIMEOUTS_PER_CALL = 2;

const TIMED_OUT = Symbol("timed out");
const slot = createContext({ work: undefined });
const callWork = new Script("work()");

/** The facts by path. A file that is binary, huge or too tangled to analyse is left out, and so is never accused. */
type Analyser<Facts> = (files: Files, paths: Iterable<string>) => Promise<Map<string, Facts>>;

/** Runs `analyse` once for each content and file name, within limits that keep a hostile file from holding the server. */
export function analyser<Facts>(analyse: (text: string, name: string) => Facts): Analyser<Facts> {
  const cache = new Map<string, { facts: Facts | undefined; bytes: number }>();
  let cachedBytes = 0;

  const remember = (key: string, facts: Facts | undefined, bytes: number): void => {
    cachedBytes += bytes - (cache.get(key)?.bytes ?? 0);
    cache.delete(key);
    cache.set(key, { facts, bytes });
    if (cachedBytes <= MAX_CACHED_BYTES) return;
    for (const [oldest, entry] of cache) {
      cache.delete(oldest);
      cachedBytes -= entry.bytes;
      if (cachedBytes <= MAX_CACHED_BYTES) return;
    }
  };

  return async (files, paths) => {
    const found = new Map<string, Facts | undefined>();
    const unknown: string[] = [];
    for (const path of paths) {
      const file = files.tree.get(path);
      if (!file || file.size > MAX_FILE_BYTES) continue;
      const key = keyOf(path, file.hash);
      const entry = cache.get(key);
      if (entry) remember(key, entry.facts, entry.bytes);
      else unknown.push(path);
      found.set(path, entry?.facts);
    }

    let timeouts = 0;
    let spentMs = 0;
    const isSpent = (): boolean => timeouts === MAX_TIMEOUTS_PER_CALL || spentMs > MAX_MS_PER_CALL;
    while (unknown.length > 0 && !isSpent()) {
      for (const { path, hash, size, content } of await files.readFiles(unknown.splice(0, FILES_PER_READ))) {
        const started = performance.now();
        const text = textOf(content);
        const result = text === null ? undefined : withinLimits(() => analyse(text, posix.basename(path)));
        const facts = result === TIMED_OUT ? undefined : result;
        remember(keyOf(path, hash), facts, size + BYTES_PER_ENTRY);
        found.set(path, facts);
        spentMs += performance.now() - started;
        if (result === TIMED_OUT) timeouts++;
        if (isSpent()) break;
        await nextTurn();
      }
    }
    return new Map([...found].filter((entry): entry is [string, Facts] => entry[1] !== undefined));
  };
}

function keyOf(path: string, hash: string): string {
  return `${hash} ${posix.basename(path)}`;
}

/** TypeScript's grammar backtracks, so a few lines can take hours. `vm` is used only because it can interrupt them. */
function withinLimits<Result>(work: () => Result): Result | undefined | typeof TIMED_OUT {
  slot.work = work;
  try {
    return callWork.runInContext(slot, { timeout: TIMEOUT_MS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return TIMED_OUT;
    // Nested deeper than the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  } finally {
    slot.work = undefined;
  }
}
