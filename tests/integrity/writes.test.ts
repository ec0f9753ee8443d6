import { expect, test } from "vitest";
import { inspectWrites } from "../../features/integrity/integrity.ts";
import { project } from "./project.ts";

const write = (path: string, text: string) => ({ path, content: Buffer.from(text) });

test("every edit comes back in order, with its path, base and mode, and only safe mends applied", async () => {
  const wrong = 'import { Link } from "react-router-dom";\nimport Home from "./pages/home";';
  const others = [
    write("../outside.ts", wrong),
    { ...write("src/App.tsx", wrong), base: "stale" },
    { path: "public/a.png", content: Buffer.from([0, 255]) },
    { path: "README.md", content: null },
    write("src/pages/Home.tsx", "export function Home() {}"),
  ];
  const first = { ...write(".\\src//a.ts", wrong), base: null, executable: true };
  const { edits, notes } = await inspectWrites(project(), [first, ...others]);

  const right = 'import { Link } from "react-router";\nimport { Home } from "./pages/Home";';
  expect(edits).toEqual([{ ...first, content: Buffer.from(right) }, ...others]);
  expect(notes).toHaveLength(3);
});

test("files still to be written are listed in one note, and no import is pointed elsewhere", async () => {
  const files = project({ "src/types.ts": "export type T = 1;", "src/pages/logo.png": "" });
  const proposed = [
    write("src/pages/A.tsx", 'import type { T } from "./types"; import "./logo.svg"; import B from "./B";'),
  ];
  const { edits, notes } = await inspectWrites(files, proposed);
  expect(edits).toEqual(proposed);
  expect(notes).toEqual([
    "Imported, but still to be written: src/pages/types (or did you mean src/types.ts?), src/pages/logo.svg (or did you mean src/pages/logo.png?), src/pages/B.",
  ]);
});

test("other files are mentioned only for what the edits broke, and are not changed", async () => {
  const files = project({ "src/old.ts": 'import "left-pad";' });
  const proposed = [write("src/App.tsx", "export function App() {}"), { path: "src/index.css", content: null }];
  const { edits, notes } = await inspectWrites(files, proposed);
  expect(edits).toEqual(proposed);
  expect(notes).toEqual([
    expect.stringMatching(/^src\/main.tsx:5: src\/App.tsx has no default export/),
    expect.stringMatching(/^src\/main.tsx:6: ".\/index.css" is imported, but there is no such file/),
  ]);
});

test("there are at most twenty notes", async () => {
  const proposed = Array.from({ length: 30 }, (_, n) => write(`src/a${n}.ts`, "const a = {"));
  const { notes } = await inspectWrites(project(), proposed);
  expect(notes).toHaveLength(20);
  expect([notes[0], notes[19]]).toEqual([expect.stringContaining("cut off"), "And 11 more."]);
});
