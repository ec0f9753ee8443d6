import type { Failure } from "../../contracts/errors.ts";
import type { RunStatus } from "../../contracts/runs.ts";
import type { Db } from "../../db/database.ts";
import type { Pause } from "../../db/schema/runs.ts";
import type { Forge } from "../forge.ts";
import { loadRevision } from "../revisions/revision.ts";
import { diffTrees } from "../revisions/tree.ts";
import { lockProject, updateProject, workingRevisionId } from "../revisions/write.ts";
import type { RunRef } from "./events.ts";
import { endRun } from "./lease.ts";
import { lockQueue } from "./queue.ts";
import { findAttempt, updateRun, warn } from "./runs.ts";

export interface Verdict {
  /** Every check ran on the draft as it stands, and found no error. */
  proven: boolean;
  /** Null for success, which needs `proven`. */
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
  { proven, error, pause = null }: Verdict,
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
    const held = changed.length > 0 && project.headWorks && !proven;

    await updateProject(tx, project.id, {
      activeRunId: null,
      draftRevisionId: null,
      headRevisionId: held ? head.id : draft.id,
      headWorks: proven || project.headWorks,
    });
    await updateRun(tx, run.id, {
      changedFiles,
      pausedAt: pause,
      resultRevisionId: held ? head.id : draft.id,
      heldRevisionId: held ? draft.id : null,
    });
    if (!error && changedFiles.length === 0) {
      await warn(
        tx,
        run,
        "changes",
        "Nothing changed: the project's files are exactly as they were before this request.",
      );
    }
    const status = error ? (STATUS_BY_CODE[error.code] ?? "failed") : "succeeded";
    await endRun(forge, tx, run, { status, error });
  });
}

/** For a function run that has failed for good: its run must not stay queued or keep its project, unless another has it. */
export async function abandonRun(forge: Forge, run: RunRef, executionId: string, error: Failure): Promise<void> {
  await forge.db.transaction(async (tx) => {
    await lockQueue(tx);
    const row = await findAttempt(tx, run);
    if (row?.status === "queued") await endRun(forge, tx, run, { status: "failed", error });
    else if (row?.executionId === executionId) await commitRun(forge, run, { proven: false, error }, tx);
  });
}
