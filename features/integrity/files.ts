import type { StoredFile } from "../revisions/revision.ts";
import { hashOf, type Tree } from "../revisions/tree.ts";

export type Files = { tree: Tree; readFiles(paths: string[]): Promise<StoredFile[]> };

/** The project as it would be with these contents, in memory. Null deletes a file. */
export function withChanges(files: Files, changes: ReadonlyMap<string, Buffer | null>): Files {
  const tree = new Map(files.tree);
  const changed = new Map<string, StoredFile>();
  for (const [path, content] of changes) {
    if (content) {
      const file = { hash: hashOf(content), size: content.length, executable: tree.get(path)?.executable ?? false };
      tree.set(path, file);
      changed.set(path, { ...file, path, content });
    } else {
      tree.delete(path);
    }
  }
  return {
    tree,
    async readFiles(paths: string[]): Promise<StoredFile[]> {
      const others = paths.filter((path) => !changes.has(path));
      const stored = others.length > 0 ? await files.readFiles(others) : [];
      return [...stored, ...paths.flatMap((path) => changed.get(path) ?? [])];
    },
  };
}
