import { Middleware } from "inngest";

/** `JSON.stringify` escapes a surrogate only when it stands alone. An escaped backslash is matched to be skipped. */
const LONE_SURROGATE = /(\\\\)|\\ud[89a-f][0-9a-f]{2}/g;

/** The value as it comes back from JSON, with U+FFFD for each half of a surrogate pair. */
export function wellFormed<T>(value: T): T {
  const json: string | undefined = JSON.stringify(value);
  return json ? JSON.parse(json.replace(LONE_SURROGATE, (_, backslash) => backslash ?? "\ufffd")) : value;
}

function mend(error: unknown): unknown {
  if (!(error instanceof Error)) return wellFormed(error);
  for (const key of ["message", "stack"] as const) {
    const text = error[key];
    if (text && !text.isWellFormed()) Object.defineProperty(error, key, { value: text.toWellFormed() });
  }
  if (error.cause instanceof Error) mend(error.cause);
  return error;
}

function settle(work: Promise<unknown>): Promise<unknown> {
  return work.then(wellFormed, (error: unknown) => Promise.reject(mend(error)));
}

/**
 * Text that is cut to length can end in half an emoji. An Inngest server stores such a result but cannot replay it,
 * and fails the function, so no result or error leaves with one, on either engine.
 */
export class WellFormedMiddleware extends Middleware.BaseMiddleware {
  readonly id = "forge-well-formed";

  override wrapStepHandler({ next }: Middleware.WrapStepHandlerArgs): Promise<unknown> {
    return settle(next());
  }

  override wrapFunctionHandler({ next }: Middleware.WrapFunctionHandlerArgs): Promise<unknown> {
    return settle(next());
  }
}
