import { and, asc, eq, gt, sql } from "drizzle-orm";
import type { RunEvent, RunEventData } from "../../contracts/events.ts";
import type { Db } from "../../db/database.ts";
import { runEvents, runs } from "../../db/schema/runs.ts";
import { announcement } from "../signals.ts";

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
  const key = `${run.attempt}/${occasion}`;
  // One statement. Its lock on the run's row makes writers take turns, so numbers have no gaps and appear in order.
  await db.execute(sql`
    with numbered as (
      update ${runs} set last_seq = last_seq + 1
      where id = ${run.id} and not exists (select from ${runEvents} where run_id = ${run.id} and key = ${key})
      returning last_seq
    ), logged as (
      insert into ${runEvents} (owner_id, run_id, seq, key, data)
      select ${run.ownerId}, ${run.id}, last_seq, ${key}, ${JSON.stringify(data)}::text::json from numbered
    )
    select ${announcement(run.id, "event")} from numbered`);
}

export async function eventsAfter(db: Db, runId: string, after: number): Promise<RunEvent[]> {
  const rows = await db
    .select()
    .from(runEvents)
    .where(and(eq(runEvents.runId, runId), gt(runEvents.seq, after)))
    .orderBy(asc(runEvents.seq));
  return rows.map(({ seq, at, data }) => ({ seq, at: at.toISOString(), ...data }));
}
