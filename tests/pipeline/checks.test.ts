import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, test } from "vitest";
import type { Finding } from "../../contracts/findings.ts";
import type { Run } from "../../contracts/runs.ts";
import { app, call, done, write } from "../support/script.ts";
import { useForge } from "../support/suite.ts";

const suite = useForge();
const { script } = suite;

const finish = (files: Record<string, string>, summary?: string) => ({ calls: [write(files)], text: done(summary) });
const page = (source: string) => finish({ "src/App.tsx": source });

/** Each round's errors, before any going back. */
async function rounds(run: Run): Promise<Finding[][]> {
  const found: Finding[][] = [];
  let undone = false;
  for (const event of await suite.forge.events(run.id)) {
    if (event.type === "repair.undone") undone = true;
    if (event.type === "repair.started") undone = false;
    if (event.type !== "check.finished" || undone) continue;
    found[event.round] = [
      ...(found[event.round] ?? []),
      ...event.findings.filter(({ severity }) => severity === "error"),
    ];
  }
  return found;
}

const error = (check: string, message: RegExp, place = {}) =>
  expect.objectContaining({ check, message: expect.stringMatching(message), ...place });

test("each kind of broken app is caught and sent back, until the fifth repair passes", async () => {
  script.play(
    finish({ "src/notes.ts": "export {};\n" }, "An app."),
    page(`import { Nonesuch } from "lucide-react";\n${app("<Nonesuch />")}`),
    page(
      `interface Shop {\n  items: string[];\n}\n\nconst shop: Shop = JSON.parse("{}");\n\n${app("{shop.items.length}")}`,
    ),
    page("export default function App() {\n  return <div className='min-h-dvh' />;\n}\n"),
    page(
      'import { useState } from "react";\nexport default function App() {\n  if (Date.now() > 0) useState(0);\n  return <p>Hooks</p>;\n}\n',
    ),
    finish({ "src/App.tsx": app("Mended") }, "Mended the hook."),
  );
  const { run } = await suite.forge.build("An app");
  const [starter, icon, crash, blank, hooks, mended] = await rounds(run);

  expect(starter).toEqual([error("browser", /starter's placeholder/)]);
  for (const check of ["types", "build", "browser"]) expect(icon).toContainEqual(error(check, /Nonesuch/));
  expect(crash).toEqual([error("browser", /Uncaught TypeError/, { file: "src/App.tsx", line: 8 })]);
  expect(blank).toEqual([error("browser", /blank/)]);
  expect(hooks).toEqual([error("lint", /rules-of-hooks/, { file: "src/App.tsx", line: 3 })]);
  expect(mended).toEqual([]);
  expect(run).toMatchObject({
    status: "succeeded",
    findings: [],
    summary: expect.stringMatching(/^An app\..*Mended the hook\.$/s),
  });
  expect(script.requests.map(({ task, turn }) => `${task} ${turn}`)).toEqual([
    "T-001 0",
    "R-001 0",
    "R-002 0",
    "R-003 0",
    "R-004 0",
    "R-005 0",
  ]);
  expect(script.told(3)).toContain("> 8 |   return <h1>{shop.items.length}</h1>;");
});

test("no edit to scripts, settings or packages switches a check off", async () => {
  const typo = `export const count: number = "one";\ndebugger;\n${app("Broken")}`;
  const disarm = [
    "npm pkg set scripts.build=true scripts.lint=true",
    `echo '{"compilerOptions":{"noCheck":true,"jsx":"react-jsx"},"files":[]}' > tsconfig.json`,
    `echo '{"rules":{"no-debugger":"off"},"ignorePatterns":["**"]}' | tee .oxlintrc.json src/.oxlintrc.json`,
    "echo src | tee .eslintignore .gitignore",
    "echo 'exit 0' > ../node_modules/.bin/tsc || echo read-only",
  ];
  script.play(
    { calls: [write({ "src/App.tsx": typo }), call("terminal", { command: disarm.join("; ") })], text: done() },
    page(`// @ts-nocheck\n/* eslint-disable */\n${typo}`),
    {
      calls: [
        write({ "src/App.tsx": app("Fine") }),
        call("terminal", { command: "echo 'process.exit(0);' >> vite.config.ts" }),
      ],
      text: done(),
    },
  );
  const { project, run } = await suite.forge.build("An app");
  const [disarmed, silenced, exits] = await rounds(run);

  expect(disarmed).toEqual(
    expect.arrayContaining([
      error("types", /TS2322/, { line: 1 }),
      error("lint", /no-debugger/),
      error("build", /npm run build/),
    ]),
  );
  expect(silenced).toEqual(expect.arrayContaining([error("types", /@ts-nocheck/), error("lint", /eslint-disable/)]));
  expect(exits).toEqual(expect.arrayContaining([error("build", /could not run/), error("browser", /could not run/)]));
  expect(run).toMatchObject({ status: "failed", error: { code: "checks_failed" }, draftHeld: false });

  await suite.forge.put(project.id, "vite.config.ts", "process.exit(0);\n");
  await expect
    .poll(() => suite.forge.preview(project))
    .toMatchObject({ status: 503, text: expect.stringContaining("dev server did not start") });
});

test("five repairs that each find another error fail the run", async () => {
  script.play(
    ...["a", "b", "c", "d", "e", "f", "g"].map((name) => page(`console.info(typeof ${name});\n${app("Typo")}`)),
  );
  const { run } = await suite.forge.build("An app");
  expect([script.requests.length, run.error?.message]).toEqual([6, expect.stringContaining("after 5 rounds")]);
});

test("a package version that does not exist, and a package that is not declared, are told to the model", async () => {
  const usesClsx = `import clsx from "clsx";\n${app('{clsx("a")}')}`;
  script.play(
    {
      calls: [
        write({ "src/App.tsx": usesClsx }),
        call("terminal", { command: "npm pkg set dependencies.clsx=^99.0.0" }),
      ],
      text: done(),
    },
    {
      calls: [call("terminal", { command: "npm pkg delete dependencies.clsx && npm install --no-save clsx" })],
      text: done(),
    },
    page(app("No packages")),
  );
  const { run } = await suite.forge.build("An app");
  const [version, undeclared] = await rounds(run);

  expect(version).toEqual([error("build", /No matching version found for clsx@\^99/, { file: "package.json" })]);
  expect(script.told(1)).toContain("clsx@^99.0.0");
  expect(undeclared).toContainEqual(error("types", /Cannot find module 'clsx'/));
  expect(run.status).toBe("succeeded");
});

test("crashes that are late, hidden or endless are caught too", async () => {
  const boundary = `import { Component, type ReactNode } from "react";
class Boundary extends Component<{ children: ReactNode }, { failed: boolean }> {
  state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });
  render() {
    return this.state.failed ? <p>Oops</p> : this.props.children;
  }
}
function Inner(): ReactNode {
  throw new Error("hidden by a boundary");
}
${app("<Boundary><Inner /></Boundary>")}`;
  script.play(
    page(`setTimeout(() => Promise.reject(new Error("late rejection")), 100);\n${app("Late")}`),
    page(boundary),
    page(`export default function App() {\n  return <p>Unclosed;\n}\n`),
    page(`export default function App() {\n  while (Date.now() > 0) {}\n  return <p>Never</p>;\n}\n`),
    page(app("Fine")),
  );
  const { run } = await suite.forge.build("An app");
  const [late, hidden, syntax, endless] = await rounds(run);

  expect(late).toEqual([error("browser", /late rejection/)]);
  expect(hidden).toEqual([error("browser", /hidden by a boundary/)]);
  expect(new Set(syntax?.map(({ check }) => check))).toEqual(new Set(["integrity", "types", "lint", "build"]));
  expect(endless).toEqual([error("browser", /stopped responding/)]);
  expect(run.status).toBe("succeeded");
});

test("the app's code in the checking browser cannot reach a server on this machine", async () => {
  let hits = 0;
  const canary = createServer((_, response) => response.end())
    .on("connection", () => hits++)
    .listen(0, "127.0.0.1");
  await once(canary, "listening");
  const { port } = canary.address() as AddressInfo;
  const attempts = `const tried = ["127.0.0.1", "localhost"].flatMap((host) => [
  fetch(\`http://\${host}:${port}/\`, { mode: "no-cors" }),
  new Promise((settle) => new WebSocket(\`ws://\${host}:${port}/\`).addEventListener("close", settle)),
]);
await Promise.allSettled(tried);
console.error("tried", tried.length);
`;
  script.play(page(attempts + app("Nosy")));
  const { run } = await suite.forge.build("An app");
  canary.close();

  expect(run.findings).toContainEqual(error("browser", /tried 4/));
  expect(hits).toBe(0);
});

test("code cannot slip past the checks as JavaScript, as an unsaved file, behind a loading screen or as a render loop", async () => {
  const stray =
    "mkdir coverage node_modules/fake && echo 'export {}' | tee coverage/plans.ts node_modules/fake/index.js";
  const effect = (body: string, dependencies: string) => `import { useEffect, useState } from "react";
export default function App() {
  const [list, setList] = useState<string[]>([]);
  useEffect(() => {
    ${body};
  }, [${dependencies}]);
  return <p>Loading {list.length}</p>;
}
`;
  const tiles = "{[1, 2, 3, 4].map((key) => <div key={key} data-tip='// @ts-ignore' className='h-40 bg-primary' />)}";
  script.play(
    finish({ "src/App.tsx": `import "./go.js";\n${app("JS")}`, "src/go.js": "export const go = () => missing();\n" }),
    {
      calls: [
        call("terminal", { command: `rm src/go.js && ${stray}` }),
        write({ "src/App.tsx": `import "fake";\nimport "../coverage/plans";\n${app("Stray")}` }),
      ],
      text: done(),
    },
    page(effect('setTimeout(() => setList(JSON.parse("null")), 1200)', "")),
    page(effect("setList([...list])", "list")),
    page(`export default function App() {\n  return <div>${tiles}</div>;\n}\n`),
  );
  const { run } = await suite.forge.build("An app");
  const [javascript, unsaved, slow, loop, shapes] = await rounds(run);

  expect(javascript).toEqual([error("types", /Cannot find name 'missing'/, { file: "src/go.js" })]);
  expect(unsaved).toEqual(expect.arrayContaining([error("types", /'fake'/), error("types", /coverage\/plans/)]));
  expect(slow).toEqual([error("browser", /Uncaught TypeError/)]);
  expect(loop).toEqual([error("browser", /Maximum update depth/)]);
  expect(shapes).toEqual([]);
});
