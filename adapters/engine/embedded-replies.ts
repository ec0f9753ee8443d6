import type { StoredError } from "../../db/schema/engine.ts";
import type { PlannedStep } from "./embedded-store.ts";

// Reads what the SDK answers to a call. The protocol is docs/SDK_SPEC.md in inngest/inngest.

export interface SdkResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

export interface Operation {
  id: string;
  op: string;
  name?: string;
  displayName?: string;
  data?: unknown;
  error: StoredError;
  opts: { function_id: string; payload: { data?: Record<string, unknown> }; timeout?: string };
}

/** One try at a step or a function. */
export type Attempt = { data: unknown } | { error: StoredError; retriable: boolean; retryAt?: Date };

export interface Reply {
  /** The steps that ran during the call. */
  ran: Map<string, Attempt>;
  /** The steps that the function now waits for. */
  planned: PlannedStep[];
  /** Present if the function returned or threw. */
  ended?: Attempt;
}

const UNIT_MS = { w: 604_800_000, d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

/** The SDK writes a time as an ISO date or as a span from now, such as `1h30m`. */
function parseTime(text: string, now: number = Date.now()): Date {
  if (text.includes("T")) return new Date(text);
  let time = now;
  for (const [, count, unit] of text.matchAll(/(\d+)([wdhms])/g)) {
    time += Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  }
  return new Date(time);
}

/** As on the real server, a sleep lasts a whole number of seconds, so one until a date can end a little early. */
function wakeTime(text: string): Date {
  const now = Date.now();
  return new Date(now + Math.round((parseTime(text, now).getTime() - now) / UNIT_MS.s) * UNIT_MS.s);
}

export function fatal(message: string): Attempt {
  return { error: { name: "NonRetriableError", message }, retriable: false };
}

function failure(error: Partial<StoredError>, headers: Record<string, string>): Attempt {
  const retryAfter = headers["retry-after"];
  const thisSecond = new Date().setMilliseconds(0);
  return {
    // A step that the function never reached is reported in a shape of its own, with no message.
    error: { name: "Error", message: JSON.stringify(error), ...error },
    retriable: headers["x-inngest-no-retry"] !== "true",
    retryAt: retryAfter ? parseTime(retryAfter.includes("T") ? retryAfter : `${retryAfter}s`, thisSecond) : undefined,
  };
}

function plan({ id, op, name, opts }: Operation): PlannedStep | undefined {
  if (op === "StepPlanned") return { id, kind: "run" };
  if (op === "Sleep") return { id, kind: "sleep", dueAt: wakeTime(name ?? "") };
  if (op !== "InvokeFunction" || opts.timeout) return undefined;
  const event = { name: "inngest/function.invoked", data: opts.payload.data ?? {} };
  return { id, kind: "invoke", functionId: opts.function_id, event };
}

export function readReply({ status, headers, body }: SdkResponse): Reply {
  const reply: Reply = { ran: new Map(), planned: [] };
  const content = JSON.parse(body);
  if (status === 200) return { ...reply, ended: { data: content } };
  if (status !== 206) return { ...reply, ended: failure(content, headers) };

  for (const operation of content as Operation[]) {
    const { id, op, data, error, displayName } = operation;
    const planned = plan(operation);
    if (planned) reply.planned.push(planned);
    else if (op === "StepRun") reply.ran.set(id, { data });
    else if (op === "StepError" || op === "StepFailed") reply.ran.set(id, failure(error, headers));
    else if (op === "RunComplete") reply.ended = { data };
    else {
      const feature = op === "InvokeFunction" ? "a timeout on step.invoke" : op;
      const ended = fatal(`Step "${displayName}" uses ${feature}, which the embedded engine does not support.`);
      return { ...reply, planned: [], ended };
    }
  }
  return reply;
}
