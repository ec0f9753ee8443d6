import { and, asc, eq, gt, sql } from "drizzle-orm";
import type { RunEvent, RunEventData } from "../../contracts/events.ts";
import type { Db } from "../../db/database.ts";
import { runEvents, runs } from "../../db/schema/runs.ts";
import { announce } from "./signals.ts";

/** One attempt at a run: all that a step needs in order to act for it. */
export interface RunRef {
  id: string;
  projectId: string;
  ownerId: string;
  attempt: number;
}

/**
 * Adds to the run's log. `occasion` is unique within the attempt: logging it again, as a repeated step does,
 * changes nothing.
 */
export async function logEvent(db: Db, run: RunRef, occasion: string, data: RunEventData): Promise<void> {
  await db.transaction(async (tx) => {
    // Writers take turns, so numbers have no gaps and become visible in order.
    await tx.select({ id: runs.id }).from(runs).where(eq(runs.id, run.id)).for("no key update");
    const seq = sql<number>`(select coalesce(max(${runEvents.seq}), 0) + 1 from ${runEvents} where ${runEvents.runId} = ${run.id})`;
    await tx
      .insert(runEvents)
      .values({ ownerId: run.ownerId, runId: run.id, seq, key: `${run.attempt}/${occasion}`, data })
      .onConflictDoNothing({ target: [runEvents.runId, runEvents.key] });
    await announce(tx, run.id, "event");
  });
}

export async function eventsAfter(db: Db, runId: string, after: number): Promise<RunEvent[]> {
  const rows = await db
    .select()
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), gt(runEvents.seq, after)))
    .orderBy(asc(runEvents.seq));
  return rows.map(({ seq, at, data }) => ({ seq, at: at.toISOString(), ...data }));
}
