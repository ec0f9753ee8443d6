import { isError } from "../../contracts/findings.ts";
import type { Db } from "../../db/database.ts";
import { getProject } from "../projects/projects.ts";
import { workingRevisionId } from "../revisions/write.ts";
import { logEvent, type RunRef } from "./events.ts";
import { getRunRow, updateRun } from "./runs.ts";

/** Resolves to the id of the revision that the task starts from. */
export async function beginTask(db: Db, run: RunRef, round: number): Promise<string> {
  if (round > 0) {
    const errors = (await getRunRow(db, run.ownerId, run.id)).findings.filter(isError).length;
    await logEvent(db, run, `repair/${round}`, { type: "repair.started", round, errors });
  }
  return workingRevisionId(await getProject(db, run.ownerId, run.projectId));
}

/** The request's own summary stays first. What a repair says of itself follows it, once. */
export async function addSummary(db: Db, run: RunRef, round: number, summary: string): Promise<void> {
  const earlier = round === 0 ? null : (await getRunRow(db, run.ownerId, run.id)).summary;
  if (!earlier?.includes(summary))
    await updateRun(db, run.id, { summary: earlier ? `${earlier}\n\n${summary}` : summary });
}

export async function draftChanged(db: Db, run: RunRef): Promise<boolean> {
  const project = await getProject(db, run.ownerId, run.projectId);
  return workingRevisionId(project) !== project.headRevisionId;
}
