import type { Failure } from "../../contracts/errors.ts";
import type { Forge } from "../forge.ts";
import { loadRevision } from "../revisions/revision.ts";
import { diffTrees } from "../revisions/tree.ts";
import { lockProject, updateProject } from "../revisions/write.ts";
import type { RunRef } from "./events.ts";
import { endRun } from "./lease.ts";
import { getRunRow, updateRun, warn } from "./runs.ts";

export interface Verdict {
  /** Every check ran on the draft as it stands, and found no error. */
  proven: boolean;
  /** Null for success, which needs `proven`. */
  error: Failure | null;
}

/** Ends the run. Its draft becomes the project, unless that would replace a working app with one not known to work. */
export async function commitRun(forge: Forge, run: RunRef, { proven, error }: Verdict): Promise<void> {
  await forge.db.transaction(async (tx) => {
    const project = await lockProject(tx, run.projectId);
    const row = await getRunRow(tx, run.ownerId, run.id);
    if (project.activeRunId !== run.id || row.attempt !== run.attempt || !project.draftRevisionId) return;

    // Hand edits are in both, so the difference is the run's own work.
    const head = await loadRevision(tx, project.headRevisionId);
    const draft = await loadRevision(tx, project.draftRevisionId);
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
    const status = !error ? "succeeded" : error.code === "cancelled" ? "cancelled" : "failed";
    await endRun(forge, tx, run, { status, error });
  });
  forge.workspaces.refreshIfAwake(run.projectId);
}
