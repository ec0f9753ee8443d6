import { randomUUID } from "node:crypto";
import { eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import {
  type EngineRunRow,
  type EngineStepRow,
  engineEvents,
  engineRuns,
  engineSteps,
  type Outcome,
} from "../../db/schema/engine.ts";
import type { EngineEvent } from "./engine.ts";
import { stamp } from "./outbox.ts";

// Each function here is meant for one transaction, and may be repeated when it is unknown whether that committed.

export interface RunState {
  run: EngineRunRow;
  /** Finished steps come first, in the order they finished. */
  steps: EngineStepRow[];
}

export type PlannedStep =
  | { id: string; kind: "run" }
  | { id: string; kind: "sleep"; dueAt: Date }
  | { id: string; kind: "invoke"; functionId: string; event: EngineEvent };

export interface Retry {
  failures: number;
  dueAt: Date;
}

/** Trades each stored event for the runs it triggers, and lists every unfinished run, oldest first. */
export async function takeEvents(tx: Db, triggeredBy: (eventName: string) => string[]): Promise<string[]> {
  const events = await tx.delete(engineEvents).returning();
  for (const { event } of events.sort((a, b) => a.position - b.position)) {
    for (const functionId of triggeredBy(event.name)) {
      await tx.insert(engineRuns).values({ id: randomUUID(), functionId, event });
    }
  }
  const runs = await tx.select({ id: engineRuns.id }).from(engineRuns).orderBy(engineRuns.position);
  return runs.map(({ id }) => id);
}

export async function loadRun(tx: Db, runId: string): Promise<RunState | undefined> {
  const [run] = await tx.select().from(engineRuns).where(eq(engineRuns.id, runId));
  const steps = await tx
    .select()
    .from(engineSteps)
    .where(eq(engineSteps.runId, runId))
    .orderBy(engineSteps.finishOrder);
  return run && { run, steps };
}

export async function planSteps(tx: Db, runId: string, steps: PlannedStep[]): Promise<void> {
  for (const step of steps) {
    const [added] = await tx
      .insert(engineSteps)
      .values({ runId, id: step.id, kind: step.kind, dueAt: step.kind === "sleep" ? step.dueAt : null })
      .onConflictDoNothing()
      .returning({ id: engineSteps.id });
    if (added && step.kind === "invoke") {
      const child = { id: randomUUID(), functionId: step.functionId, event: stamp(step.event) };
      await tx.insert(engineRuns).values({ ...child, parentRunId: runId, parentStepId: step.id });
    }
  }
}

async function saveStep(tx: Db, runId: string, id: string, change: Partial<EngineStepRow>): Promise<void> {
  await tx
    .insert(engineSteps)
    .values({ runId, id, kind: "run", ...change })
    .onConflictDoUpdate({
      target: [engineSteps.runId, engineSteps.id],
      set: change,
      setWhere: isNull(engineSteps.outcome),
    });
}

export async function finishStep(tx: Db, runId: string, stepId: string, outcome: Outcome): Promise<void> {
  // The row lock that this takes makes steps become visible in the order of their numbers.
  const [run] = await tx
    .update(engineRuns)
    .set({ finishedSteps: sql`${engineRuns.finishedSteps} + 1`, failures: 0, dueAt: null })
    .where(eq(engineRuns.id, runId))
    .returning({ finishedSteps: engineRuns.finishedSteps });
  if (run) await saveStep(tx, runId, stepId, { outcome, finishOrder: run.finishedSteps });
}

export async function retryStep(tx: Db, runId: string, stepId: string, retry: Retry): Promise<void> {
  await saveStep(tx, runId, stepId, retry);
}

export async function retryRun(tx: Db, runId: string, retry: Retry): Promise<void> {
  await tx.update(engineRuns).set(retry).where(eq(engineRuns.id, runId));
}

/** Removes the run, answers the step that invoked it, and on failure starts its `onFailure` handler. */
export async function finishRun(tx: Db, runId: string, outcome: Outcome, failureHandlerId?: string): Promise<void> {
  const [run] = await tx.delete(engineRuns).where(eq(engineRuns.id, runId)).returning();
  if (!run) return;
  if (run.parentRunId && run.parentStepId) await finishStep(tx, run.parentRunId, run.parentStepId, outcome);
  if ("error" in outcome && failureHandlerId) {
    const data = { function_id: run.functionId, run_id: run.id, event: run.event, error: outcome.error };
    const event = stamp({ name: "inngest/function.failed", data });
    await tx.insert(engineRuns).values({ id: randomUUID(), functionId: failureHandlerId, event });
  }
}
