import { randomBytes } from "node:crypto";
import { and, desc, eq } from "drizzle-orm";
import { ForgeError } from "../../contracts/errors.ts";
import type { Db } from "../../db/database.ts";
import { type ProjectRow, projects } from "../../db/schema/projects.ts";
import { newId } from "../ids.ts";
import { writeFirstRevision } from "../revisions/write.ts";
import { type Stack, starterFiles } from "../stacks/stack.ts";

/** Stores a project that holds its stack's starter. */
export async function insertProject(
  tx: Db,
  ownerId: string,
  { name, stack, model }: { name: string; stack: Stack; model?: string | null },
): Promise<ProjectRow> {
  const revisionId = newId("rev");
  const [project] = await tx
    .insert(projects)
    .values({
      id: newId("prj"),
      ownerId,
      name,
      stack: stack.id,
      model,
      previewKey: randomBytes(16).toString("hex"),
      firstRevisionId: revisionId,
      headRevisionId: revisionId,
    })
    .returning();
  if (!project) throw new Error("The project was not stored.");
  await writeFirstRevision(tx, project, await starterFiles(stack));
  return project;
}

/** Someone else's project is as absent as one that never existed. */
export async function getProject(db: Db, ownerId: string, id: string): Promise<ProjectRow> {
  const [project] = await db
    .select()
    .from(projects)
    .where(and(eq(projects.id, id), eq(projects.ownerId, ownerId)));
  if (!project) throw new ForgeError("not_found", `There is no project ${JSON.stringify(id)}.`);
  return project;
}

export function listProjects(db: Db, ownerId: string): Promise<ProjectRow[]> {
  return db.select().from(projects).where(eq(projects.ownerId, ownerId)).orderBy(desc(projects.updatedAt));
}

export async function findByPreviewKey(db: Db, previewKey: string): Promise<ProjectRow | undefined> {
  const [project] = await db.select().from(projects).where(eq(projects.previewKey, previewKey));
  return project;
}
