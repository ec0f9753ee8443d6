import type { Failure } from "../../contracts/errors.ts";
import type { RunStatus } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import type { Pause } from "../../db/schema/runs.ts";
import type { Forge } from "../forge.ts";
import { getProof, saveSuite } from "../journeys/store.ts";
import { loadRevision } from "../revisions/revision.ts";
import { diffTrees } from "../revisions/tree.ts";
import { lockProject, updateProject, workingRevisionId } from "../revisions/write.ts";
import type { RunRef } from "./events.ts";
import { endRun } from "./lease.ts";
import { describeNoChange } from "./no-change.ts";
import { lockQueue } from "./queue.ts";
import { findAttempt, updateRun, warn } from "./runs.ts";

export interface Verdict {
  /** The draft as it stands has passed every check, and every journey that passed before this run. */
  works: boolean;
  /** Null for success, which needs `works`. */
  error: Failure | null;
  pause?: Pause | null;
}

/** A run that is short of money has not failed. */
const STATUS_BY_CODE: Record<string, RunStatus> = {
  cancelled: "cancelled",
  spend_cap: "waiting",
  model_out_of_credit: "waiting",
};

/** Ends the run. Its draft becomes the project, unless that would replace a working app with one not known to work. */
export async function commitRun(
  forge: Forge,
  run: RunRef,
  { works, error, pause = null }: Verdict,
  db: Db = forge.db,
): Promise<void> {
  await db.transaction(async (tx) => {
    await lockQueue(tx);
    const row = await findAttempt(tx, run);
    if (row?.status !== "running") return;
    const project = await lockProject(tx, run.projectId);

    // Hand edits are in both, so the difference is the run's own work.
    const head = await loadRevision(tx, project.headRevisionId);
    const draft = await loadRevision(tx, workingRevisionId(project));
    const changed = diffTrees(head.tree, draft.tree).map((change) => change.path);
    const changedFiles = [...new Set([...row.changedFiles, ...changed])].sort();
    const held = changed.length > 0 && project.headWorks && !works;

    await updateProject(tx, project.id, {
      activeRunId: null,
      draftRevisionId: null,
      headRevisionId: held ? head.id : draft.id,
      headWorks: works || project.headWorks,
    });
    await updateRun(tx, run.id, {
      changedFiles,
      pausedAt: pause,
      resultRevisionId: held ? head.id : draft.id,
      heldRevisionId: held ? draft.id : null,
    });
    const idle = !error && row.kind !== "check" && (await describeNoChange(tx, head, draft, changedFiles));
    if (idle) await warn(tx, run, "changes", idle);
    const status = error ? (STATUS_BY_CODE[error.code] ?? "failed") : "succeeded";
    // What a run was stopped short of is not held against the runs after it.
    const delivered = status === "succeeded" || (status === "failed" && changedFiles.length > 0);
    if (delivered && !held) await saveSuite(tx, run, (await getProof(tx, run.id)).criteria);
    await endRun(forge, tx, run, { status, error });
  });
}

/** For a function run that has failed for good: its run must not stay queued or keep its project, unless another has it. */
export async function abandonRun(forge: Forge, run: RunRef, executionId: string, error: Failure): Promise<void> {
  await forge.db.transaction(async (tx) => {
    await lockQueue(tx);
    const row = await findAttempt(tx, run);
    if (row?.status === "queued") await endRun(forge, tx, run, { status: "failed", error });
    else if (row?.executionId === executionId) await commitRun(forge, run, { works: false, error }, tx);
  });
}
