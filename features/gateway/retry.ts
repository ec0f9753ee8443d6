import { setTimeout as sleep } from "node:timers/promises";
import { ProviderFailure } from "../../adapters/providers/failure.ts";
import { ForgeError } from "../../contracts/errors.ts";
import type { ModelCall } from "./types.ts";

export interface Patience {
  retries: number;
  /** Doubles with each retry, unless the provider names a wait. */
  firstWaitMs: number;
  /** A provider that asks for a longer wait is not waited for. */
  longestWaitMs: number;
  /** How long a connection may stay silent. */
  stallMs: number;
}

const OUTAGE_PATIENCE_MS = 300_000;
const OUTAGE_POLL_MS = 500;

export const PATIENCE: Patience = { retries: 5, firstWaitMs: 1000, longestWaitMs: 120_000, stallMs: 300_000 };

/** Runs `attempt` until it succeeds, fails for good, runs out of retries or is cancelled. */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  patience: Patience,
  { signal, onProgress }: Pick<ModelCall, "signal" | "onProgress">,
): Promise<Result> {
  for (let retry = 1; !signal?.aborted; retry++) {
    try {
      return await attempt();
    } catch (error) {
      if (signal?.aborted) break;
      if (!(error instanceof ProviderFailure) || error.code !== "model_unavailable") throw error;
      const waitMs = Math.ceil(error.retryAfterMs ?? backOff(patience, retry));
      if (retry > patience.retries || waitMs > patience.longestWaitMs) throw error;
      await onProgress?.({ type: "retrying", retry, reason: error.detail, waitMs });
      // Only the signal can interrupt the wait, and the loop looks at it next.
      await sleep(waitMs, undefined, { signal }).catch(() => {});
    }
  }
  throw new ForgeError("cancelled", "Stopped before the model had answered.");
}

/** Stores a reply that has been paid for, waiting out a database outage rather than asking the model again. */
export async function persistently(signal: AbortSignal | undefined, store: () => Promise<void>): Promise<void> {
  for (const deadline = Date.now() + OUTAGE_PATIENCE_MS; ; await sleep(OUTAGE_POLL_MS)) {
    try {
      return await store();
    } catch (error) {
      if (signal?.aborted || Date.now() > deadline) throw error;
    }
  }
}

/** The jitter keeps runs that failed together from coming back together. */
function backOff({ firstWaitMs }: Patience, retry: number): number {
  return firstWaitMs * 2 ** (retry - 1) * (0.75 + Math.random() / 4);
}
