import type { Db } from "../../db/database.ts";
import type { Files } from "../integrity/files.ts";
import { checkIntegrity } from "../integrity/integrity.ts";
import { workingRevision } from "../projects/files.ts";
import { type Revision, readFiles, type StoredFile } from "../revisions/revision.ts";
import { writeDraft } from "../revisions/write.ts";
import { logEvent, type RunRef } from "../runs/events.ts";
import type { Problem } from "./check.ts";

export function filesOf(db: Db, revision: Revision): Files {
  return { tree: revision.tree, readFiles: (paths): Promise<StoredFile[]> => readFiles(db, revision, paths) };
}

/** The Integrity Check of the whole draft. It saves what it can mend, and resolves to the rest. */
export async function mendDraft(db: Db, run: RunRef, occasion: string): Promise<Problem[]> {
  const { problems, edits, mends } = await checkIntegrity(
    filesOf(db, await workingRevision(db, run.ownerId, run.projectId)),
  );
  if (edits.length > 0) {
    await db.transaction(async (tx) => {
      await writeDraft(tx, run, "forge", edits);
      await logEvent(tx, run, `${occasion}/mended`, { type: "integrity.mended", mends });
    });
  }
  return problems;
}
