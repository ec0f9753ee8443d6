export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  isFolder: boolean;
}

const BY_NAME = new Intl.Collator("en", { numeric: true });

/** The rows that a tree of these files shows, folders first, leaving out whatever is inside a closed folder. */
export function visibleRows(paths: string[], isOpen: (folder: string) => boolean, prefix = "", depth = 0): TreeRow[] {
  const folders = new Map<string, string[]>();
  const files: string[] = [];
  for (const path of paths) {
    const slash = path.indexOf("/", prefix.length);
    const name = path.slice(prefix.length, slash === -1 ? undefined : slash);
    if (slash === -1) files.push(name);
    else if (folders.has(name)) folders.get(name)?.push(path);
    else folders.set(name, [path]);
  }

  const folderRows = [...folders]
    .sort(([a], [b]) => BY_NAME.compare(a, b))
    .flatMap(([name, inside]) => {
      const path = prefix + name;
      const children = isOpen(path) ? visibleRows(inside, isOpen, `${path}/`, depth + 1) : [];
      return [{ path, name, depth, isFolder: true }, ...children];
    });
  const fileRows = files.sort(BY_NAME.compare).map((name) => ({ path: prefix + name, name, depth, isFolder: false }));
  return [...folderRows, ...fileRows];
}

/** `a/b/c.ts` is inside `a` and `a/b`. */
export function foldersAround(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
