import { setTimeout as sleep } from "node:timers/promises";

/** The promise's value, or null if that takes too long. */
export async function within<T>(ms: number, promise: Promise<T>, signal: AbortSignal): Promise<T | null> {
  const done = new AbortController();
  try {
    return await Promise.race([promise, sleep(ms, null, { signal: AbortSignal.any([signal, done.signal]) })]);
  } finally {
    done.abort();
  }
}
