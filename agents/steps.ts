import type { GetStepTools, Inngest } from "inngest";
import { asDiskFull } from "../contracts/disk-full.ts";
import { type ErrorCode, type Failure, ForgeError, hasCode } from "../contracts/errors.ts";

export type Step = GetStepTools<Inngest.Any>;

type Settled<T> = { value: T } | { failure: Failure };

/**
 * Runs `work` as a durable step. A `ForgeError` is a verdict, so it is stored and thrown again with its code;
 * a lost sandbox and anything unforeseen are retried. `T` must survive JSON.
 */
export async function runStep<T>(step: Step, id: string, work: () => Promise<T>): Promise<T> {
  const settled = (await step.run(id, async (): Promise<Settled<T>> => {
    try {
      return { value: await work() };
    } catch (error) {
      if (!(error instanceof ForgeError) || hasCode(error, "sandbox_lost")) throw error;
      return { failure: (error as ForgeError).failure };
    }
  })) as Settled<T>;
  if ("failure" in settled) throw new ForgeError(settled.failure.code as ErrorCode, settled.failure.message);
  return settled.value;
}

/** What to tell the user of an error that ends a run. */
export function failureOf(error: unknown): Failure {
  const known = error instanceof ForgeError ? error : asDiskFull(error);
  if (known) return known.failure;
  const cause = error instanceof Error ? error.message.slice(0, 300) : String(error);
  return {
    code: "internal",
    message: `Forge could not go on: ${cause} The work so far is kept, and you can continue.`,
  };
}
