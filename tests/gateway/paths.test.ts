import fc from "fast-check";
import { expect, test } from "vitest";
import { PathScanner } from "../../features/gateway/paths.ts";

test("finds exactly the paths, however the JSON is spaced and split", () => {
  const tricky = fc.array(fc.constantFrom('"path": "no"', "path", "\\", '"', "\n", ":", "🙂")).map((s) => s.join(""));
  const file = fc.record({ content: tricky, path: fc.string({ unit: "grapheme", minLength: 1 }), note: tricky });
  fc.assert(
    fc.property(fc.array(file), fc.nat(2), fc.integer({ min: 1, max: 9 }), (files, indent, size) => {
      const scanner = new PathScanner();
      const pieces = JSON.stringify({ files }, null, indent).match(new RegExp(`.{1,${size}}`, "gs"))!;
      expect(pieces.flatMap((piece) => scanner.scan(piece))).toEqual(files.map(({ path }) => path));
    }),
    { seed: 1 },
  );
});

test.each([
  '{"path": null, "a": "b"}',
  '{"path": ["a"]}',
  '["path", "a"]',
  '{"path": "\\x"}',
  '{"path": "unfinished',
  `{"path": "${"a".repeat(5000)}"}`,
])("finds no path in case %#", (json) => {
  expect(new PathScanner().scan(json)).toEqual([]);
});
