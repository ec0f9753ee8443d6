import { isError } from "../../contracts/findings.ts";
import type { Db } from "../../db/database.ts";
import { getProject } from "../projects/projects.ts";
import { workingRevisionId } from "../revisions/write.ts";
import { logEvent, type RunRef } from "./events.ts";
import { handEditedPaths } from "./hand-edits.ts";
import { getRunRow, updateAttempt } from "./runs.ts";

export interface TaskStart {
  revisionId: string;
  handEdited: string[];
}

/** Fixes what the task starts from, so that a replay starts from the same. */
export async function beginTask(db: Db, run: RunRef, round: number): Promise<TaskStart> {
  if (round > 0) {
    const errors = (await getRunRow(db, run.ownerId, run.id)).findings.filter(isError).length;
    await logEvent(db, run, `repair/${round}`, { type: "repair.started", round, errors });
  }
  const revisionId = workingRevisionId(await getProject(db, run.ownerId, run.projectId));
  return { revisionId, handEdited: await handEditedPaths(db, run) };
}

/** The request's own summary stays first. What a repair says of itself follows it, once. */
export async function addSummary(db: Db, run: RunRef, round: number, summary: string): Promise<void> {
  const earlier = round === 0 ? null : (await getRunRow(db, run.ownerId, run.id)).summary;
  if (!earlier?.includes(summary))
    await updateAttempt(db, run, { summary: earlier ? `${earlier}\n\n${summary}` : summary });
}

export async function draftChanged(db: Db, run: RunRef): Promise<boolean> {
  const project = await getProject(db, run.ownerId, run.projectId);
  return workingRevisionId(project) !== project.headRevisionId;
}
