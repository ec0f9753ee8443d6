import { and, desc, eq, gte, isNotNull, ne } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { revisions } from "../../db/schema/projects.ts";
import { runs } from "../../db/schema/runs.ts";
import { type Revision, readFiles } from "../revisions/revision.ts";
import { textOf } from "../revisions/text.ts";
import type { RunRef } from "./events.ts";

const MAX_EDITS = 500;
const MAX_SHOWN_BYTES = 24_000;
const MAX_NAMED = 30;

/** The files that the user has written since the previous run began, latest first. No agent is known to have seen them. */
export async function handEditedPaths(db: Db, run: RunRef): Promise<string[]> {
  const [previous] = await db
    .select({ startedAt: runs.startedAt })
    .from(runs)
    .where(and(eq(runs.projectId, run.projectId), ne(runs.id, run.id), isNotNull(runs.startedAt)))
    .orderBy(desc(runs.position))
    .limit(1);
  const since = previous?.startedAt ?? new Date(0);
  const edits = await db
    .select({ paths: revisions.changedPaths })
    .from(revisions)
    .where(and(eq(revisions.projectId, run.projectId), eq(revisions.author, "user"), gte(revisions.createdAt, since)))
    .orderBy(desc(revisions.createdAt))
    .limit(MAX_EDITS);
  return [...new Set(edits.flatMap((edit) => edit.paths))];
}

/** Shows the agent as many of the edited files as fit. It has to read the `unseen` ones before it may replace them. */
export async function describeHandEdits(
  db: Db,
  revision: Revision,
  paths: string[],
): Promise<{ text: string; unseen: string[] }> {
  let room = MAX_SHOWN_BYTES;
  const fitting = paths.filter((path) => {
    const size = (revision.tree.get(path)?.size ?? Number.POSITIVE_INFINITY) + path.length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  const shown = (await readFiles(db, revision, fitting)).filter((file) => textOf(file.content) !== null);
  const unseen = paths.filter((path) => !shown.some((file) => file.path === path));
  const sections = [
    "# Edited by the user\n\nThe user changed these files by hand. Keep their changes.",
    ...shown.map(({ path, content }) => `=== ${path}\n${content}`),
    ...(unseen.length > 0 ? [`Not shown: ${unseen.slice(0, MAX_NAMED).join(", ")}`] : []),
  ];
  return { text: paths.length > 0 ? sections.join("\n\n") : "", unseen };
}
