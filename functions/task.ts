import { type Inngest, type InngestFunction, StepError } from "inngest";
import { runNetwork } from "../agents/network.ts";
import { failureOf, runStep, type Step } from "../agents/steps.ts";
import { type Failure, ForgeError } from "../contracts/errors.ts";
import type { Forge } from "../features/forge.ts";
import { getProject } from "../features/projects/projects.ts";
import { CODER, systemPrompt } from "../features/roles/roles.ts";
import { writeBrief } from "../features/runs/brief.ts";
import type { RunRef } from "../features/runs/events.ts";
import { addSummary, beginTask } from "../features/runs/tasks.ts";
import { stackOf } from "../features/stacks/stacks.ts";

export interface TaskRequest {
  run: RunRef;
  /** 0 for the request itself, N for the Nth repair. */
  round: number;
}

export interface TaskResult {
  /** Null when the agent asked to finish. */
  error: Failure | null;
}

/** One agent's work on a run's draft. It is a function of its own so that each network has its own steps. */
export function taskFunction(inngest: Inngest.Any, forge: Forge): InngestFunction.Any {
  return inngest.createFunction({ id: "task" }, async ({ event, step }): Promise<TaskResult> => {
    try {
      await work(forge, step as Step, event.data as TaskRequest);
      return { error: null };
    } catch (error) {
      // Anything else happened between steps, such as a lost database connection, and the engine tries again.
      if (!(error instanceof ForgeError || error instanceof StepError)) throw error;
      return { error: failureOf(error) };
    }
  });
}

async function work(forge: Forge, step: Step, { run, round }: TaskRequest): Promise<void> {
  const { db } = forge;
  const start = await runStep(step, "begin", () => beginTask(db, run, round));
  const summary = await runNetwork(forge, step, {
    run,
    task: round === 0 ? "T-001" : `R-${String(round).padStart(3, "0")}`,
    role: CODER,
    system: systemPrompt(CODER, stackOf(await getProject(db, run.ownerId, run.projectId))),
    brief: await writeBrief(db, run, round, start),
  });
  await runStep(step, "summarise", () => addSummary(db, run, round, summary));
}
