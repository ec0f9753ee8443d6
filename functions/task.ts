import { type Inngest, type InngestFunction, StepError } from "inngest";
import { runNetwork } from "../agents/network.ts";
import { failureOf, runStep, type Step } from "../agents/steps.ts";
import { type Failure, ForgeError, hasCode } from "../contracts/errors.ts";
import type { Pause } from "../db/schema/runs.ts";
import type { Forge } from "../features/forge.ts";
import { getProject } from "../features/projects/projects.ts";
import { CODER } from "../features/roles/roles.ts";
import { writeBrief } from "../features/runs/brief.ts";
import { addSummary, beginTask, type Task } from "../features/runs/tasks.ts";
import { stackOf } from "../features/stacks/stacks.ts";

/** Failures of a model call that are no fault of the conversation, which can therefore go on where it stopped. */
const PAUSES = [
  "spend_cap",
  "model_out_of_credit",
  "model_unavailable",
  "model_timed_out",
  "model_key_rejected",
  "model_not_configured",
  "model_not_found",
  "model_retired",
] as const;

export interface TaskResult {
  /** Null when the agent asked to finish. */
  error: Failure | null;
  pause: Pause | null;
}

/** One agent's work on a run's draft. It is a function of its own so that each network has its own steps. */
export function taskFunction(inngest: Inngest.Any, forge: Forge): InngestFunction.Any {
  return inngest.createFunction({ id: "task" }, async ({ event, step }): Promise<TaskResult> => {
    const { run, round, attempt } = event.data as Task;
    try {
      await work(forge, step as Step, { run, round, attempt });
      return { error: null, pause: null };
    } catch (error) {
      // Anything else happened between steps, such as a lost database connection, and the engine tries again.
      if (!(error instanceof ForgeError || error instanceof StepError)) throw error;
      return { error: failureOf(error), pause: hasCode(error, ...PAUSES) ? { round, attempt } : null };
    }
  });
}

async function work(forge: Forge, step: Step, task: Task): Promise<void> {
  const { db } = forge;
  const { run, round } = task;
  const start = await runStep(step, "begin", () => beginTask(forge, task, CODER));
  const summary = await runNetwork(forge, step, {
    task,
    role: CODER,
    stack: stackOf(await getProject(db, run.ownerId, run.projectId)),
    brief: await writeBrief(db, task, start),
    start,
  });
  await runStep(step, "summarise", () => addSummary(db, run, round, summary));
}
