import fc from "fast-check";
import { expect, it } from "vitest";
import { foldersAround, visibleRows } from "../../web/workspace/files/tree.ts";

const folder = fc.constantFrom("src", "src2", "a b", "日本", "__proto__");
const path = fc
  .tuple(fc.array(folder, { maxLength: 3 }), fc.constantFrom("x.ts", "x10.ts", ".env"))
  .map(([folders, name]) => [...folders, name].join("/"));

it("puts folders first and numbers in order", () => {
  const rows = visibleRows(["b10.ts", "b2.ts", "src/main.ts"], () => true);
  expect(rows.map((row) => row.path)).toEqual(["src", "src/main.ts", "b2.ts", "b10.ts"]);
});

it("shows once each file whose folders are all open, and no other", () => {
  fc.assert(
    fc.property(fc.uniqueArray(path), fc.func(fc.boolean()), (paths, isOpen) => {
      const files = visibleRows(paths, isOpen).filter((row) => !row.isFolder);
      const reachable = paths.filter((file) => foldersAround(file).every((around) => isOpen(around)));
      expect(files.map((row) => row.path).sort()).toEqual(reachable.sort());
      for (const row of files) expect(row.depth).toBe(foldersAround(row.path).length);
    }),
    { seed: 1 },
  );
});
