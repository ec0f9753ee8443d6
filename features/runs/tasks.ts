import type { Db } from "../../db/database.ts";
import type { Forge } from "../forge.ts";
import { countTurns } from "../gateway/transcript.ts";
import type { CallKey } from "../gateway/types.ts";
import { windowOf } from "../gateway/window.ts";
import { getProject } from "../projects/projects.ts";
import { workingRevisionId } from "../revisions/write.ts";
import type { Role } from "../roles/roles.ts";
import type { RunRef } from "./events.ts";
import { handEditedPaths } from "./hand-edits.ts";
import { getRunRow, updateAttempt } from "./runs.ts";

export interface Task {
  run: RunRef;
  job: "code" | "repair" | "criteria" | "bind" | "review";
  /** 0 for the request itself, N for the Nth repair. */
  round: number;
  /** The attempt that began its conversation: an earlier one, when this picks up from a pause. */
  attempt: number;
}

export interface TaskStart {
  revisionId: string;
  handEdited: string[];
  windowTokens: number;
  small: boolean;
  /** How many of the conversation's turns an earlier attempt has paid for. */
  answered: number;
}

export function taskId({ job, round }: Task): string {
  const number = String(round).padStart(3, "0");
  return { code: "T-001", repair: `R-${number}`, criteria: "criteria", bind: `J-${number}`, review: "review" }[job];
}

export function transcriptOf(task: Task): Omit<CallKey, "turn"> {
  return { runId: task.run.id, transcript: `${task.attempt}/${taskId(task)}` };
}

/** Fixes what the task starts from, so that a replay starts from the same. */
export async function beginTask({ db, gateway }: Forge, task: Task, role: Role): Promise<TaskStart> {
  const { run } = task;
  const model = await gateway.modelFor(run.id, role);
  return {
    revisionId: workingRevisionId(await getProject(db, run.ownerId, run.projectId)),
    handEdited: await handEditedPaths(db, run),
    windowTokens: windowOf(model),
    small: model.small,
    answered: await countTurns(db, transcriptOf(task)),
  };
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
