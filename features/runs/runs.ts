import { and, asc, eq } from "drizzle-orm";
import { ForgeError } from "../../contracts/errors.ts";
import type { RunEvent } from "../../contracts/events.ts";
import { isActive, type Run } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import { type RunRow, runs } from "../../db/schema/runs.ts";
import type { Forge } from "../forge.ts";
import { usageByRun } from "../gateway/ledger.ts";
import { getProject } from "../projects/projects.ts";
import { eventsAfter, logEvent, type RunRef } from "./events.ts";

/** How often a follower looks for itself, in case a signal was lost. */
const FOLLOW_POLL_MS = 2000;

export async function getRunRow(db: Db, ownerId: string, id: string): Promise<RunRow> {
  const [run] = await db
    .select()
    .from(runs)
    .where(and(eq(runs.id, id), eq(runs.ownerId, ownerId)));
  if (!run) throw new ForgeError("not_found", `There is no run ${JSON.stringify(id)}.`);
  return run;
}

export async function updateRun(db: Db, id: string, values: Partial<Omit<RunRow, "position">>): Promise<void> {
  await db.update(runs).set(values).where(eq(runs.id, id));
}

export async function getRun(db: Db, ownerId: string, id: string): Promise<Run> {
  const row = await getRunRow(db, ownerId, id);
  return toRun(row, (await usageByRun(db, [id])).get(id));
}

export async function listRuns(db: Db, ownerId: string, projectId: string): Promise<Run[]> {
  const project = await getProject(db, ownerId, projectId);
  const rows = await db.select().from(runs).where(eq(runs.projectId, project.id)).orderBy(asc(runs.position));
  const usage = await usageByRun(
    db,
    rows.map((row) => row.id),
  );
  return rows.map((row) => toRun(row, usage.get(row.id)));
}

export async function listEvents(db: Db, ownerId: string, runId: string, after: number): Promise<RunEvent[]> {
  const run = await getRunRow(db, ownerId, runId);
  return eventsAfter(db, run.id, after);
}

/** The run's events as they are logged, until it is over or `signal` aborts. */
export async function* followEvents(
  { db, signals }: Forge,
  run: Pick<RunRef, "id" | "ownerId">,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  let wake = (): void => {};
  const stopListening = signals.on(run.id, "event", () => wake());
  const poll = setInterval(() => wake(), FOLLOW_POLL_MS);
  try {
    for (let seq = after; !signal.aborted && !signals.closing.aborted; ) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      // The status is read first: a run that is over has logged everything that this read then finds.
      const { status } = await getRunRow(db, run.ownerId, run.id);
      for (const event of await eventsAfter(db, run.id, seq)) {
        seq = event.seq;
        yield event;
      }
      if (!isActive(status)) return;
      await woken;
    }
  } finally {
    clearInterval(poll);
    stopListening();
  }
}

/** Tells the user of something skipped or surprising. It stays on the run, one for each `topic`. */
export async function warn(db: Db, run: RunRef, topic: string, message: string): Promise<void> {
  await db.transaction(async (tx) => {
    await logEvent(tx, run, `warning/${topic}`, { type: "warning", message });
    const { warnings } = await getRunRow(tx, run.ownerId, run.id);
    const others = warnings.filter((warning) => warning.check !== topic);
    await updateRun(tx, run.id, { warnings: [...others, { check: topic, message, severity: "warning" }] });
  });
}

function toRun(row: RunRow, usage: Run["usage"] = { inputTokens: 0, outputTokens: 0, costUsd: 0 }): Run {
  return {
    id: row.id,
    projectId: row.projectId,
    prompt: row.prompt,
    example: row.example,
    status: row.status,
    summary: row.summary,
    changedFiles: row.changedFiles,
    checks: row.checks,
    findings: [...row.findings, ...row.warnings],
    error: row.error,
    draftHeld: row.heldRevisionId !== null,
    revision: row.resultRevisionId,
    usage,
    createdAt: row.createdAt.toISOString(),
    startedAt: row.startedAt?.toISOString() ?? null,
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}
