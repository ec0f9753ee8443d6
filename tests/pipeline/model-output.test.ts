import { beforeAll, describe, expect, test } from "vitest";
import type { Project } from "../../contracts/projects.ts";
import type { Run } from "../../contracts/runs.ts";
import { app, call, done, write } from "../support/script.ts";
import { useForge } from "../support/suite.ts";

const suite = useForge();
const { script } = suite;

const ROUTES = ["a", "b", "c", "d", "e", "f"].map((name) => `export const ${name} = "/${name}";\n`).join("");
const README = "```sh\nnpm ci\n```\n\nThen:\n\n```sh\nnpm run dev\n```\n";
const CRLF = "export const one = 1;\r\nexport const two = 2;\r\nexport const three = 3;\r\n";

let project: Project;
const file = (path: string) => suite.forge.file(project.id, path);

beforeAll(async () => {
  script.play({ calls: [write({ "src/App.tsx": app("Routes"), "src/routes.ts": ROUTES, "src/crlf.ts": CRLF })] });
  ({ project } = await suite.forge.build("Six routes"));
});

describe("a model that gets its calls wrong", () => {
  let packageJson: string;
  let run: Run;
  const told: Record<string, string> = {};

  beforeAll(async () => {
    packageJson = (await file("package.json"))!.replace('"app"', '"routes"');
    const replies = {
      fences: { calls: [write({ "package.json": `\`\`\`json\n${packageJson}\`\`\``, "README.md": README })] },
      elided: {
        calls: [
          write({
            "src/routes.ts": 'export const a = "/z";\n// ... rest of the routes unchanged\n',
            "src/ok.ts": "export {};\n",
          }),
        ],
      },
      elidedByShell: { calls: [call("terminal", { command: "echo '// ... existing code ...' > src/routes.ts" })] },
      inChat: { text: `Here it is:\n\`\`\`tsx\n${app("In the chat")}\`\`\`\n${done()}` },
      cutOff: {
        calls: [call("createOrUpdateFiles", '{"files":[{"path":"src/App.tsx","content":"export def')],
        finish: "length",
      },
      crlf: {
        calls: [
          call("editFile", {
            path: "src/crlf.ts",
            oldText: "1;\nexport const two = 2;",
            newText: "1;\nexport const two = 22;",
          }),
        ],
      },
      shapes: {
        calls: [
          call("terminal", ""),
          call("readFiles", "null"),
          call("createOrUpdateFiles", { files: "src/App.tsx" }),
          call("deploy", {}),
        ],
      },
      escapes: {
        calls: [
          write({
            "../outside.txt": "x",
            "/etc/forge-outside": "x",
            "node_modules/react/index.js": "x",
            ".env": "KEY=x",
          }),
        ],
      },
      link: {
        calls: [call("terminal", { command: "ln -s /etc/passwd secret; ln -s /tmp out; echo KEY=x > .env.local" })],
      },
      throughLink: {
        calls: [call("readFiles", { files: ["secret", "../../etc/passwd"] }), call("terminal", { command: "ls -A" })],
      },
      badJson: { calls: [write({ "package.json": "{ nope" })] },
      input: { calls: [call("terminal", { command: 'read -p "Continue? " answer || echo "no input"' })] },
      look: { calls: [call("listFiles", { path: null }), call("searchFiles", { query: "CONST TWO" })] },
      summaryAheadOfFailure: {
        text: done("Too early."),
        calls: [call("editFile", { path: "src/routes.ts", oldText: 'const c = "/x";', newText: "" })],
      },
      chatter: { text: "Shall I go on?" },
      empty: {},
    };
    script.play(...Object.values(replies), { text: done("Really done.") });
    run = await suite.forge.change(project.id, "Change things");
    for (const [index, name] of Object.keys(replies).entries()) told[name] = script.told(index + 1);
  });

  test("still ends with a checked app, because every later request stayed valid", () => {
    expect(run).toMatchObject({ status: "succeeded", summary: "Really done." });
    expect(run.changedFiles).toEqual(["README.md", "package.json", "src/crlf.ts", "src/ok.ts"]);
  });

  test("a fence around package.json is taken off, and a README keeps its own", async () => {
    expect(await file("package.json")).toBe(packageJson);
    expect(await file("README.md")).toBe(README);
  });

  test("a rewrite that leaves code out is refused with the reason, by tool or by shell", async () => {
    expect(told.elided).toMatch(/Saved: src\/ok.ts.*Not saved: src\/routes.ts.*rest of the routes unchanged/s);
    expect(told.elidedByShell).toContain("Not saved: src/routes.ts");
    expect(await file("src/routes.ts")).toBe(ROUTES);
  });

  test("code in the chat does not finish the task", () => {
    expect(told.inChat).toContain("Write it with createOrUpdateFiles");
  });

  test("arguments that were cut off leave the old file whole", async () => {
    expect(told.cutOff).toContain("smaller parts");
    expect(await file("src/App.tsx")).toBe(app("Routes"));
  });

  test("an edit in LF changes only its lines of a CRLF file", async () => {
    expect(await file("src/crlf.ts")).toBe(CRLF.replace("2;", "22;"));
  });

  test("empty, null and misshapen arguments and unknown tools are each explained", () => {
    expect(told.shapes).toMatch(/at command.*one valid JSON object.*expected array.*no tool named "deploy"/s);
  });

  test("nothing is written outside the project, among packages or to an env file", () => {
    expect(told.escapes?.match(/^Not saved/gm)).toHaveLength(4);
    expect(told.link?.match(/^Not saved/gm)).toHaveLength(3);
  });

  test("a link is neither followed nor left in place", () => {
    expect(told.throughLink).toMatch(/No such file.*could leave the project/s);
    expect(told.throughLink).not.toMatch(/root:|^(secret|out|\.env\.local)$/m);
  });

  test("package.json is never saved broken", () => {
    expect(told.badJson).toContain("not valid JSON");
  });

  test("a command that asks for input gets none, at once", () => {
    expect(told.input).toContain("no input");
  });

  test("files can be listed and searched", () => {
    expect(told.look).toContain(`src/routes.ts (${ROUTES.length} bytes)`);
    expect(told.look).toContain("src/crlf.ts:2: export const two = 22;");
  });

  test("a missed edit shows the nearest lines, and voids a summary sent with it", () => {
    expect(told.summaryAheadOfFailure).toMatch(/not in the file.*export const c = "\/c";/s);
  });

  test("a reply that does nothing is asked to go on", () => {
    expect([told.chatter, told.empty]).toEqual(Array(2).fill(expect.stringContaining("no tool call and no summary")));
  });
});

test("rewriting the same bytes and claiming success tells the user that nothing changed", async () => {
  script.play({ calls: [write({ "src/App.tsx": app("Routes") })] }, { text: done("I redesigned it.") });
  const run = await suite.forge.change(project.id, "Redesign it");

  expect(script.told(1)).toContain("Nothing changed");
  expect(run.changedFiles).toEqual([]);
  expect(run.findings).toEqual([
    { check: "changes", severity: "warning", message: expect.stringContaining("Nothing changed") },
  ]);

  script.play({
    calls: [write({ "src/App.tsx": app("Routes").replaceAll(" ", "  ") })],
    text: done("I added a button."),
  });
  const { findings } = await suite.forge.change(project.id, "Add a button");
  expect(findings).toMatchObject([{ message: "Nothing changed but the spacing of the code." }]);
});

test("NUL and half a character pair in a reply are stored and do no harm", async () => {
  script.play(
    { text: "a\0b\ud800", calls: [call("terminal", { command: "printf 'x\\0y'" })] },
    { text: done("c\0d\ud800") },
  );
  expect(await suite.forge.change(project.id, "e\0f\ud800")).toMatchObject({
    status: "succeeded",
    summary: "c\uFFFDd\uFFFD",
  });
});
