import { and, eq, inArray } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type FolderEntry, folders, type RevisionRow, revisions } from "../../db/schema/projects.ts";
import { batches, type ProjectRef, withContents } from "./blobs.ts";
import { diffTrees, foldersOf, hashOf, type Tree, type TreeFile } from "./tree.ts";

export interface Revision {
  id: string;
  projectId: string;
  tree: Tree;
}

export type StoredFile = TreeFile & { path: string; content: Buffer };

export async function loadRevision(db: Db, id: string): Promise<Revision> {
  const [row] = await db.select().from(revisions).where(eq(revisions.id, id));
  if (!row) throw new Error(`Revision ${id} is missing.`);

  const files: [string, TreeFile][] = [];
  let level = [{ prefix: "", hash: row.rootHash }];
  while (level.length > 0) {
    const entries = await loadFolders(db, row.projectId, level);
    level = level.flatMap(({ prefix, hash }) => {
      const listed = entries.get(hash);
      if (!listed) throw new Error(`Folder ${hash} of revision ${id} is missing.`);
      return listed.flatMap((entry) => {
        const path = prefix + entry.name;
        if (entry.kind === "folder") return [{ prefix: `${path}/`, hash: entry.hash }];
        files.push([path, { hash: entry.hash, size: entry.size, executable: entry.executable }]);
        return [];
      });
    });
  }
  return { id, projectId: row.projectId, tree: new Map(files.sort(([a], [b]) => (a < b ? -1 : 1))) };
}

async function loadFolders(db: Db, projectId: string, wanted: { hash: string }[]): Promise<Map<string, FolderEntry[]>> {
  const found = new Map<string, FolderEntry[]>();
  for (const hashes of batches(wanted.map((folder) => folder.hash))) {
    const rows = await db
      .select({ hash: folders.hash, entries: folders.entries })
      .from(folders)
      .where(and(eq(folders.projectId, projectId), inArray(folders.hash, hashes)));
    for (const row of rows) found.set(row.hash, row.entries);
  }
  return found;
}

/** The revision's files at these paths; all of them by default. Paths that it lacks are left out. */
export function readFiles(
  db: Db,
  revision: Revision,
  paths: Iterable<string> = revision.tree.keys(),
): Promise<StoredFile[]> {
  const files = [...paths].flatMap((path) => {
    const file = revision.tree.get(path);
    return file ? [{ path, ...file }] : [];
  });
  return withContents(db, revision.projectId, files);
}

export async function readFile(db: Db, revision: Revision, path: string): Promise<StoredFile | undefined> {
  const [file] = await readFiles(db, revision, [path]);
  return file;
}

export interface NewRevision extends Pick<RevisionRow, "id" | "author" | "runId"> {
  parent: Revision | null;
  /** Its blobs are already stored. */
  tree: Tree;
}

export async function saveRevision(
  db: Db,
  project: ProjectRef,
  { parent, tree, ...row }: NewRevision,
): Promise<Revision> {
  const owned = { ownerId: project.ownerId, projectId: project.id };
  const changed = new Set(["", ...diffTrees(parent?.tree ?? new Map(), tree).flatMap(({ path }) => foldersOf(path))]);
  const newFolders: (typeof folders.$inferInsert)[] = [];

  const hashFolder = (path: string, files: [string[], TreeFile][]): string => {
    const entries: FolderEntry[] = [];
    const children = new Map<string, [string[], TreeFile][]>();
    for (const [[name = "", ...rest], { hash, size, executable }] of files) {
      if (rest.length === 0) entries.push({ name, kind: "file", hash, size, executable });
      else (children.get(name) ?? children.set(name, []).get(name))?.push([rest, { hash, size, executable }]);
    }
    for (const [name, inside] of children) {
      entries.push({ name, kind: "folder", hash: hashFolder(path ? `${path}/${name}` : name, inside) });
    }
    entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    const hash = hashOf(JSON.stringify(entries));
    if (changed.has(path)) newFolders.push({ ...owned, hash, entries });
    return hash;
  };
  const rootHash = hashFolder(
    "",
    [...tree].map(([path, file]) => [path.split("/"), file]),
  );

  for (const batch of batches(newFolders)) await db.insert(folders).values(batch).onConflictDoNothing();
  await db.insert(revisions).values({ ...owned, ...row, parentId: parent?.id, rootHash });
  return { id: row.id, projectId: project.id, tree };
}
