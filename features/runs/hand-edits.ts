import { and, desc, eq, gt, isNotNull, ne, type SQLWrapper } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { revisions } from "../../db/schema/projects.ts";
import { runs } from "../../db/schema/runs.ts";
import { type Revision, readFiles } from "../revisions/revision.ts";
import { textOf } from "../revisions/text.ts";
import type { RunRef } from "./events.ts";

const MAX_EDITS = 500;
const MAX_NAMED = 30;

/** The files that the user has written since the previous run began, latest first. No agent is known to have seen them. */
export async function handEditedPaths(db: Db, run: RunRef): Promise<string[]> {
  const [previous] = await db
    .select({ startedAt: runs.startedAt })
    .from(runs)
    .where(and(eq(runs.projectId, run.projectId), ne(runs.id, run.id), isNotNull(runs.startedAt)))
    .orderBy(desc(runs.position))
    .limit(1);
  return editedSince(db, run.projectId, previous?.startedAt ?? new Date(0));
}

/** The files that the user has written on top of a revision. */
export function editedAfter(db: Db, projectId: string, revisionId: string): Promise<string[]> {
  const made = db.select({ at: revisions.createdAt }).from(revisions).where(eq(revisions.id, revisionId));
  return editedSince(db, projectId, made);
}

async function editedSince(db: Db, projectId: string, since: Date | SQLWrapper): Promise<string[]> {
  const edits = await db
    .select({ paths: revisions.changedPaths })
    .from(revisions)
    .where(and(eq(revisions.projectId, projectId), eq(revisions.author, "user"), gt(revisions.createdAt, since)))
    .orderBy(desc(revisions.createdAt))
    .limit(MAX_EDITS);
  return [...new Set(edits.flatMap((edit) => edit.paths))];
}

/**
 * `text` shows the agent as many of the edited files as fit, and `named` only names them. It has to read the `unseen`
 * ones before it may replace them.
 */
export async function describeHandEdits(
  db: Db,
  revision: Revision,
  paths: string[],
  maxBytes: number,
): Promise<{ text: string; named: string; unseen: string[] }> {
  let room = maxBytes;
  const fitting = paths.filter((path) => {
    const size = (revision.tree.get(path)?.size ?? Number.POSITIVE_INFINITY) + path.length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  const shown = (await readFiles(db, revision, fitting)).filter((file) => textOf(file.content) !== null);
  const unseen = paths.filter((path) => !shown.some((file) => file.path === path));
  if (paths.length === 0) return { text: "", named: "", unseen };
  const heading = "# Edited by the user\n\nThe user changed these files by hand. Keep their changes.";
  const naming = (left: string[]): string[] =>
    left.length > 0 ? [`Not shown: ${left.slice(0, MAX_NAMED).join(", ")}`] : [];
  const text = [heading, ...shown.map(({ path, content }) => `=== ${path}\n${content}`), ...naming(unseen)].join(
    "\n\n",
  );
  return { text, named: [heading, ...naming(paths)].join("\n\n"), unseen };
}
