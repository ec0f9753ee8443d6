import { and, eq, isNull } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type ProjectRow, projects } from "../../db/schema/projects.ts";

// A project has at most one parked sandbox, and one process at a time may take it up.

export async function takeParked(db: Db, { id, parkedSandbox }: ProjectRow): Promise<string | null> {
  if (parkedSandbox === null) return null;
  const taken = await db
    .update(projects)
    .set({ parkedSandbox: null })
    .where(and(eq(projects.id, id), eq(projects.parkedSandbox, parkedSandbox)))
    .returning({ id: projects.id });
  return taken.length > 0 ? parkedSandbox : null;
}

/** False when the project has one already, or is gone. */
export async function storeParked(db: Db, projectId: string, parkedSandbox: string): Promise<boolean> {
  const stored = await db
    .update(projects)
    .set({ parkedSandbox })
    .where(and(eq(projects.id, projectId), isNull(projects.parkedSandbox)))
    .returning({ id: projects.id });
  return stored.length > 0;
}
