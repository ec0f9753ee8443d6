import { and, asc, eq } from "drizzle-orm";
import type { Failure } from "../../contracts/errors.ts";
import type { RunStatus } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import { type RunRow, runs } from "../../db/schema/runs.ts";
import { exampleFiles, getExample } from "../examples/examples.ts";
import type { Forge } from "../forge.ts";
import { editsBetween, lockProject, updateProject, writeDraft } from "../revisions/write.ts";
import { logEvent, type RunRef } from "./events.ts";
import { RUN_REQUESTED } from "./requests.ts";
import { getRunRow, updateRun, warn } from "./runs.ts";

// One run at a time per project. A run whose turn has not come does not wait: whoever ends the run
// before it sends its event again.

/**
 * Gives the run its project and a draft, and resolves to the stage at which it enters the pipeline, or to null if it
 * is not next in line. Calling it again for the same execution is harmless.
 */
export async function claimProject(
  forge: Forge,
  run: RunRef,
  executionId: string,
): Promise<"execute" | "check" | null> {
  const row = await forge.db.transaction((tx) => takeLease(tx, run, executionId));
  if (!row) return null;
  // The sandbox and the dev server start while the model is still writing.
  forge.workspaces.wake(run.projectId);
  return row.example ? "check" : "execute";
}

async function takeLease(tx: Db, run: RunRef, executionId: string): Promise<RunRow | null> {
  const project = await lockProject(tx, run.projectId);
  const row = await getRunRow(tx, run.ownerId, run.id);
  if (row.attempt !== run.attempt) return null;
  if (row.status === "running") return row.executionId === executionId ? row : null;
  if (project.activeRunId || (await nextInLine(tx, project.id))?.id !== run.id) return null;

  await updateProject(tx, project.id, { activeRunId: run.id, draftRevisionId: project.headRevisionId });
  await updateRun(tx, run.id, {
    status: "running",
    executionId,
    startedAt: new Date(),
    heldRevisionId: null,
    warnings: row.warnings.filter((warning) => warning.check === "namer"),
  });
  await logEvent(tx, run, "started", { type: "run.started" });
  await fillDraft(tx, run, row);
  return row;
}

/** A draft starts with what already exists of the work: an example's files, or what an earlier attempt held back. */
async function fillDraft(tx: Db, run: RunRef, row: RunRow): Promise<void> {
  if (row.resultRevisionId && row.heldRevisionId) {
    const { refused } = await writeDraft(
      tx,
      run,
      "forge",
      await editsBetween(tx, row.resultRevisionId, row.heldRevisionId),
    );
    const paths = refused.map((refusal) => refusal.path).join(", ");
    if (paths)
      await warn(
        tx,
        run,
        "resume",
        `These files have changed since this run stopped, and keep their newer text: ${paths}`,
      );
  } else if (row.example && row.changedFiles.length === 0) {
    await writeDraft(tx, run, "forge", await exampleFiles(row.example));
    await updateRun(tx, run.id, { summary: (await getExample(row.example)).summary });
  }
}

/** Records how a run ended and lets the next one start. The caller has locked the project, and freed it if the run held it. */
export async function endRun(
  { outbox }: Forge,
  tx: Db,
  run: RunRef,
  ending: { status: RunStatus; error: Failure | null },
): Promise<void> {
  await updateRun(tx, run.id, { ...ending, finishedAt: new Date() });
  await logEvent(tx, run, "finished", { type: "run.finished", ...ending });
  const next = await nextInLine(tx, run.projectId);
  if (next) await outbox.send(tx, { name: RUN_REQUESTED, data: { run: next } });
}

async function nextInLine(tx: Db, projectId: string): Promise<RunRef | undefined> {
  const [next] = await tx
    .select({ id: runs.id, projectId: runs.projectId, ownerId: runs.ownerId, attempt: runs.attempt })
    .from(runs)
    .where(and(eq(runs.projectId, projectId), eq(runs.status, "queued")))
    .orderBy(asc(runs.position))
    .limit(1);
  return next;
}
