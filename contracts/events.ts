import { z } from "zod";
import { Failure } from "./errors.ts";
import { CheckName, CheckResult, Finding } from "./findings.ts";
import { RunStatus } from "./runs.ts";

export const FileChange = z.object({ path: z.string(), change: z.enum(["added", "modified", "deleted"]) });
export type FileChange = z.infer<typeof FileChange>;

export const RunEventData = z.discriminatedUnion("type", [
  z.object({ type: z.literal("run.queued") }),
  z.object({ type: z.literal("run.started") }),
  z.object({ type: z.literal("project.named"), name: z.string() }),
  /** A model call began. */
  z.object({ type: z.literal("model.started"), role: z.string() }),
  /** Nothing has arrived for a while, as when a local model is loading. */
  z.object({ type: z.literal("model.waiting"), model: z.string() }),
  /** The conversation starts afresh from a digest, because it is too long or its model has changed. */
  z.object({ type: z.literal("model.compacted"), reason: z.enum(["length", "model"]) }),
  /** A call is in the ledger, so the run's `usage` has grown. */
  z.object({ type: z.literal("model.finished"), role: z.string(), model: z.string() }),
  /** The reply is still streaming, and has begun this file. */
  z.object({ type: z.literal("model.writing"), path: z.string() }),
  z.object({ type: z.literal("model.retrying"), reason: z.string(), waitMs: z.number() }),
  /** What the agent said, in Markdown. */
  z.object({ type: z.literal("message"), role: z.string(), text: z.string() }),
  /** `subject` is the command, the paths or the query; `call` pairs a start with its finish. */
  z.object({
    type: z.literal("tool.started"),
    role: z.string(),
    call: z.string(),
    tool: z.string(),
    subject: z.string(),
  }),
  z.object({
    type: z.literal("tool.finished"),
    call: z.string(),
    ok: z.boolean(),
    /** A command's output, or why the call was refused. */
    output: z.string(),
    changes: z.array(FileChange),
  }),
  /** The tester has fixed what the request must achieve, so the run's `proof` lists it. */
  z.object({ type: z.literal("criteria.frozen"), added: z.number(), changed: z.number(), retired: z.number() }),
  /** The tester is writing or rebinding this many journeys on the running app. */
  z.object({ type: z.literal("journeys.binding"), round: z.number(), criteria: z.number() }),
  /** The Integrity Check put these right by itself. */
  z.object({ type: z.literal("integrity.mended"), mends: z.array(z.string()) }),
  /** Repairs made things worse, so the draft is again as it was after this round. */
  z.object({ type: z.literal("repair.undone"), round: z.number() }),
  z.object({ type: z.literal("review.started") }),
  /**
   * Round 0 follows the first draft; round N follows the Nth repair. A round can start again, for its journeys once they
   * are bound or for all its checks after `repair.undone`, and each check's latest result stands.
   */
  z.object({ type: z.literal("checks.started"), round: z.number(), checks: z.array(CheckName) }),
  z.object({ type: z.literal("check.finished"), round: z.number(), result: CheckResult, findings: z.array(Finding) }),
  z.object({ type: z.literal("repair.started"), round: z.number(), errors: z.number() }),
  z.object({ type: z.literal("warning"), message: z.string() }),
  /** A resumed run goes on in the same log, so this can be followed by `run.queued`. */
  z.object({ type: z.literal("run.finished"), status: RunStatus, error: Failure.nullable() }),
]);
export type RunEventData = z.infer<typeof RunEventData>;

export const RunEvent = z.intersection(z.object({ seq: z.number().int(), at: z.iso.datetime() }), RunEventData);
export type RunEvent = z.infer<typeof RunEvent>;
