import { and, asc, eq, gt, type SQL, sql } from "drizzle-orm";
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

export function isUnderWay({ id, attempt }: RunRef): SQL {
  return sql`${runs.id} = ${id} and ${runs.attempt} = ${attempt} and ${runs.status} = 'running'`;
}

/** The others tell of a step's work, and are dropped if they come from an attempt that is over. */
const ABOUT_THE_RUN: RunEventData["type"][] = ["run.queued", "run.finished", "project.named", "warning"];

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
      where ${ABOUT_THE_RUN.includes(data.type) ? eq(runs.id, run.id) : isUnderWay(run)}
        and not exists (select from ${runEvents} where run_id = ${run.id} and key = ${key})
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
