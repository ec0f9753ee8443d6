import { sql } from "drizzle-orm";
import { ForgeError } from "../../contracts/errors.ts";
import type { Run } from "../../contracts/runs.ts";
import type { Forge } from "../forge.ts";
import { lockProject } from "../revisions/write.ts";
import type { RunRef } from "./events.ts";
import { endRun } from "./lease.ts";
import { getRun, getRunRow, updateRun } from "./runs.ts";
import { announcement } from "./signals.ts";

function cancelled(): ForgeError {
  return new ForgeError("cancelled", "You stopped this run. Its work so far is kept.");
}

/** A queued run ends at once. A running one ends when its step hears of it. One that is over stays as it is. */
export async function cancelRun(forge: Forge, ownerId: string, runId: string): Promise<Run> {
  const { projectId } = await getRunRow(forge.db, ownerId, runId);
  return forge.db.transaction(async (tx) => {
    await lockProject(tx, projectId);
    const run = await getRunRow(tx, ownerId, runId);
    if (run.status === "running") {
      await updateRun(tx, run.id, { cancelRequested: true });
      await tx.execute(sql`select ${announcement(run.id, "cancel")}`);
    } else if (run.status === "queued" || run.status === "waiting") {
      await endRun(forge, tx, run, { status: "cancelled", error: cancelled().failure });
    }
    return getRun(tx, ownerId, runId);
  });
}

/** Does a step's work under a signal that aborts when the run is cancelled or Forge shuts down. */
export async function untilCancelled<T>(
  { db, signals }: Forge,
  run: RunRef,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const abort = (): void =>
    controller.abort(signals.closing.aborted ? new Error("Forge is shutting down.") : cancelled());
  const stopListening = signals.on(run.id, "cancel", abort);
  try {
    if (signals.closing.aborted || (await getRunRow(db, run.ownerId, run.id)).cancelRequested) abort();
    controller.signal.throwIfAborted();
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    stopListening();
  }
}
