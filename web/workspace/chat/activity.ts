import type { FileChange, RunEvent } from "../../../contracts/events.ts";
import type { CheckName, CheckResult, Finding } from "../../../contracts/findings.ts";
import { formatCount, formatDuration } from "../../format.ts";
import { modelId } from "../../model/names.ts";
import { toolLook } from "./tools.ts";

/** `interrupted`: the run ended before the call did. */
export interface ToolStep {
  kind: "tool";
  call: string;
  tool: string;
  subject: string;
  state: "running" | "done" | "failed" | "interrupted";
  output: string;
  changes: FileChange[];
}

export interface ChecksStep {
  kind: "checks";
  round: number;
  /** The checks that are still running. */
  pending: CheckName[];
  results: CheckResult[];
  findings: Finding[];
}

interface NoteStep {
  kind: "message" | "repair" | "retry" | "waiting" | "compacted" | "warning" | "continued";
  text: string;
}

export type Step = { seq: number } & (ToolStep | ChecksStep | NoteStep);

export interface Activity {
  steps: Step[];
  /** Files in the reply that is streaming, which no tool has saved yet. */
  writing: string[];
  /** What the run is doing now, in a few words. */
  now: string;
}

const COMPACTIONS = {
  length: "Condensed the conversation to fit the model’s context",
  model: "Condensed the conversation to hand it to another model",
};

/** Folds a run's log into the steps that a person would list. */
export function activityOf(log: RunEvent[]): Activity {
  const activity: Activity = { steps: [], writing: [], now: "Starting" };
  for (const event of log) apply(activity, event);
  return activity;
}

function apply(activity: Activity, event: RunEvent): void {
  const { steps } = activity;
  const { seq } = event;
  switch (event.type) {
    case "run.queued":
      if (steps.length > 0) steps.push({ seq, kind: "continued", text: "Continued" });
      activity.now = "Starting";
      break;
    case "model.started":
      if (event.role !== "namer") Object.assign(activity, { writing: [], now: "Thinking" });
      break;
    case "model.writing":
      if (!activity.writing.includes(event.path)) activity.writing.push(event.path);
      activity.now = `Writing ${event.path.split("/").at(-1)}`;
      break;
    case "model.retrying":
      steps.push({ seq, kind: "retry", text: `Trying again in ${formatDuration(event.waitMs)}: ${event.reason}` });
      Object.assign(activity, { writing: [], now: "Waiting for the model" });
      break;
    case "model.waiting":
      steps.push({ seq, kind: "waiting", text: `Waiting for ${modelId(event.model)}, which is slow or still loading` });
      activity.now = "Waiting for the model";
      break;
    case "model.compacted":
      steps.push({ seq, kind: "compacted", text: COMPACTIONS[event.reason] });
      break;
    case "message":
      steps.push({ seq, kind: "message", text: event.text });
      break;
    case "tool.started": {
      const { call, tool, subject } = event;
      steps.push({ seq, kind: "tool", call, tool, subject, state: "running", output: "", changes: [] });
      if (toolLook(tool).writes) activity.writing = activity.writing.filter((path) => !subject.includes(path));
      activity.now = `${toolLook(tool).doing} ${subject}`;
      break;
    }
    case "tool.finished": {
      const step = steps.findLast((other) => other.kind === "tool" && other.call === event.call);
      if (step)
        Object.assign(step, { state: event.ok ? "done" : "failed", output: event.output, changes: event.changes });
      activity.writing = activity.writing.filter((path) => !event.changes.some((change) => change.path === path));
      break;
    }
    case "checks.started":
      steps.push({ seq, kind: "checks", round: event.round, pending: event.checks, results: [], findings: [] });
      Object.assign(activity, { writing: [], now: "Checking the app" });
      break;
    case "check.finished": {
      const step = steps.findLast((other) => other.kind === "checks");
      if (step?.round !== event.round) break;
      step.pending = step.pending.filter((check) => check !== event.result.check);
      step.results.push(event.result);
      step.findings.push(...event.findings);
      break;
    }
    case "repair.started":
      steps.push({
        seq,
        kind: "repair",
        text: `Repair round ${event.round}: ${formatCount(event.errors, "error")} to fix`,
      });
      activity.now = "Repairing";
      break;
    case "warning":
      steps.push({ seq, kind: "warning", text: event.message });
      break;
    case "run.finished":
      for (const step of steps) {
        if (step.kind === "tool" && step.state === "running") step.state = "interrupted";
        if (step.kind === "checks") step.pending = [];
      }
      Object.assign(activity, { writing: [], now: "Finishing" });
      break;
  }
}
