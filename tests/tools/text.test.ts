import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { splitSummary } from "../../agents/replies.ts";
import { findElision } from "../../features/integrity/elision.ts";
import { renderPrompt } from "../../prompts/render.ts";
import { replacePassage } from "../../tools/text/replace.ts";
import { inStyleOf, unfence } from "../../tools/text/tidy.ts";

describe("replacing a passage", () => {
  test("changes only that passage, whatever the line endings and whatever the new text", () => {
    const line = fc.record({ text: fc.stringMatching(/^[a-z $&\\é{}]{0,12}$/), ending: fc.constantFrom("\n", "\r\n") });
    fc.assert(
      fc.property(
        fc.array(line),
        fc.array(line),
        fc.constantFrom("\n", "\r\n"),
        fc.constantFrom("$&", "$1\\", "x"),
        (above, below, eol, fresh) => {
          const [head, tail] = [above, below].map((lines) => lines.map(({ text, ending }) => text + ending).join(""));
          const result = replacePassage(`${head}ONE${eol}TWO${eol}${tail}`, {
            oldText: "ONE\nTWO",
            newText: `${fresh}\nNEW`,
          });
          expect(result).toBe(`${head}${fresh}${eol}NEW${eol}${tail}`);
        },
      ),
      { seed: 1 },
    );
  });

  test.each([
    [
      "other indentation",
      "a\n\tif (x) {\n\t\tgo();\n\t}\nb\n",
      "  if (x) {\n    go();\n  }\n",
      "\tstop();\n",
      "a\n\tstop();\nb\n",
    ],
    ["trailing spaces", "a  \r\nb\r\nc", "a\nb", "z", "z\r\nc"],
    ["a byte order mark", "\uFEFFa  \nb\n", "a\nb", "z", "\uFEFFz\n"],
  ])("finds it despite %s", (_, text, oldText, newText, expected) => {
    expect(replacePassage(text, { oldText, newText })).toBe(expected);
  });

  test("refuses to guess between two places, unless told to change all", () => {
    expect(() => replacePassage("a\nx\nb\nx\n", { oldText: "x", newText: "y" })).toThrow("2 times (lines 2, 4)");
    expect(replacePassage("a\r\nx\r\nb\r\nx\r\n", { oldText: "x", newText: "y", replaceAll: true })).toBe(
      "a\r\ny\r\nb\r\ny\r\n",
    );
  });
});

describe("a comment in a rewrite", () => {
  const old = "one();\ntwo();\nthree();\n";

  test.each([
    "// ... rest of the routes unchanged",
    "// ... existing code ...",
    "// …",
    "{/* rest of the component remains the same */}",
    "/* Other routes stay the same */",
    "// (keep existing code)",
    "// keep existing imports",
    "// The rest is unchanged.",
    "// Rest of the file",
    "# ... remaining handlers",
    "<!-- existing content here -->",
    "// everything else as before",
    "// other handlers omitted for brevity",
    "// No changes below",
    "// existing routes...",
    "{/* other routes... */}",
    "// existing routes here",
    "// Routes 2-6 unchanged",
    "// (other 5 routes not shown)",
    "<Route /> {/* rest unchanged */}",
    "* ... rest of the routes unchanged",
    "// the other five routes are unchanged",
  ])("%s stands in for code", (comment) => {
    expect(findElision(old, `one();\n  ${comment}\n`)).toBe(comment);
  });

  test.each([
    "// Rest timer between sets",
    "// The rest of the week is shown in grey",
    "// Keep existing order when scores tie",
    "// Remaining budget",
    "{/* Rest of the week */}",
    "// Rest",
    "// remainder",
    "// Other routes",
    "/**",
    'const url = "https://example.com/...";',
    "// Loading...",
    "// Existing customers get a discount",
    "// Leave the list unchanged if the id is unknown",
    "const { a, ...rest } = props;",
    "...rest,",
    "<p>Everything else stays the same</p>",
    "#existing code {",
  ])("%s does not", (comment) => {
    expect(findElision(old, `one();\n${comment}\n`)).toBeUndefined();
  });

  test("is let through when it was there before, or when nothing is lost", () => {
    expect(findElision(`${old}// ...\n`, "one();\n// ...\n")).toBeUndefined();
    expect(findElision(old, `${old}// ...\n`)).toBeUndefined();
  });
});

test.each([
  ["a.json", '```json\n{"a":1}\n```', '{"a":1}\n'],
  ["a.tsx", "\n```tsx title=a.tsx\r\nx\r\n```\r\n", "x\r\n"],
  ["a.ts", "````\nconst a = `\n```\n`;\n````\n", "const a = `\n```\n`;\n"],
  ["README.md", "```markdown\n# A\n```sh\nls\n```\n```", "# A\n```sh\nls\n```\n"],
  ["README.md", "```sh\nls\n```\n", "```sh\nls\n```\n"],
  ["a.ts", "const fence = '```';\n", "const fence = '```';\n"],
])("%s given as %j is saved without a wrapping fence", (path, given, saved) => {
  expect(unfence(path, given)).toBe(saved);
});

test("a rewrite keeps the file's line endings and byte order mark", () => {
  expect(inStyleOf("\uFEFFa\r\nb\r\n", "c\nd\n")).toBe("\uFEFFc\r\nd\r\n");
  expect(inStyleOf("a\r\n", "c\n")).toBe("c\r\n");
  expect(inStyleOf("a\nb\r\nc\n", "d\n")).toBe("d\n");
  expect(inStyleOf("", "d\n")).toBe("d\n");
});

test.each([
  ["Writing.\n<task_summary>\nDone it.\n</task_summary>", "Done it."],
  ["I will end with <task_summary> later.", null],
  ["<task_summary>Cut of", null],
  ["Use <task_summary> like so: <task_summary>Real.</task_summary>", "Real."],
])("%j asks to finish with %j", (text, summary) => {
  expect(splitSummary(text).summary).toBe(summary);
});

test("a prompt takes its values as plain text, and fails loudly without one", () => {
  expect(renderPrompt("messages/request", { context: "$& {{prompt}}", prompt: "p" })).toContain("$& {{prompt}}");
  expect(() => renderPrompt("messages/request", { context: "" })).toThrow("needs a value for prompt");
});
