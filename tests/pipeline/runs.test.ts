import { expect, test } from "vitest";
import type { Run } from "../../contracts/runs.ts";
import { startTestForge } from "../support/forge.ts";
import { app, call, done, write } from "../support/script.ts";
import { gate, useForge } from "../support/suite.ts";

const suite = useForge();
const { script } = suite;

const finish = (text: string) => ({ calls: [write({ "src/App.tsx": app(text) })], text: done() });
const dawdle = (turns: number) =>
  Array.from({ length: turns }, (_, turn) => ({ calls: [call("searchFiles", { query: `thing ${turn}` })] }));
const resume = async (run: Run) =>
  suite.forge.finished((await suite.forge.json<Run>("POST", `/api/runs/${run.id}/resume`)).id);

async function workingProject() {
  script.play(finish("Works"));
  return (await suite.forge.build("An app")).project;
}

test("running out of turns keeps the work, checks it, fails the run, and can be continued", async () => {
  script.play({ calls: [write({ "src/App.tsx": app("Half") })] }, ...dawdle(30));
  const { project, run } = await suite.forge.build("A long job");

  expect(script.requests).toHaveLength(20);
  expect(run).toMatchObject({ status: "failed", error: { code: "max_iterations" }, changedFiles: ["src/App.tsx"] });
  expect(run.error?.message).toContain("continue");
  expect(run.checks.map(({ status }) => status)).toEqual(Array(5).fill("passed"));
  expect(await suite.forge.file(project.id, "src/App.tsx")).toBe(app("Half"));

  script.play({ calls: [write({ "src/rest.ts": "export {};\n" })], text: done("Whole.") });
  expect(await resume(run)).toMatchObject({
    status: "succeeded",
    error: null,
    changedFiles: ["src/App.tsx", "src/rest.ts"],
  });
  expect(script.told(0)).toMatch(/src\/App.tsx.*A long job.*stopped before it was done/s);
  expect((await suite.forge.send("POST", `/api/runs/${run.id}/resume`)).status).toBe(409);
});

test("an unfinished run's broken draft is held back from a working app, and picked up on resume", async () => {
  const project = await workingProject();
  const outOfCredit = { status: 429, error: { message: "You exceeded your quota.", type: "insufficient_quota" } };
  script.play({ calls: [write({ "src/App.tsx": `import "./extra";\n${app("Next")}` })] }, outOfCredit);
  const run = await suite.forge.change(project.id, "Add an extra");

  expect(run).toMatchObject({ status: "waiting", draftHeld: true, error: { code: "model_out_of_credit" } });
  expect(await suite.forge.file(project.id, "src/App.tsx")).toBe(app("Works"));
  await expect.poll(async () => (await suite.forge.preview(project, "/src/App.tsx")).text).toContain("Works");

  script.play({ calls: [write({ "src/extra.ts": "export {};\n" })], text: done() });
  expect(await resume(run)).toMatchObject({ status: "succeeded", draftHeld: false });
  expect(await suite.forge.file(project.id, "src/App.tsx")).toContain("Next");

  script.play({ calls: [write({ "src/App.tsx": app("Sound") })] }, outOfCredit);
  expect(await suite.forge.change(project.id, "Again")).toMatchObject({ status: "waiting", draftHeld: false });
  expect(await suite.forge.file(project.id, "src/App.tsx")).toBe(app("Sound"));
});

test("later messages wait their turn, in order, and each sees the one before", async () => {
  const first = gate();
  const append = (word: string) => ({
    calls: [call("terminal", { command: `echo ${word} >> order.txt` })],
    text: done(word),
  });
  script.play(first.hold(finish("One")), append("two"), append("four"));
  const { project } = await suite.forge.start("One");
  await first.reached;
  const waiting = [];
  for (const prompt of ["Two", "Three", "Four"]) waiting.push(await suite.forge.message(project.id, prompt));
  await suite.forge.json("POST", `/api/runs/${waiting[1]!.id}/cancel`);

  const statuses = async () =>
    (await Promise.all(waiting.map(({ id }) => suite.forge.run(id)))).map(({ status }) => status);
  expect(await statuses()).toEqual(["queued", "cancelled", "queued"]);
  first.open();
  await expect.poll(statuses).toEqual(["succeeded", "cancelled", "succeeded"]);
  expect(await suite.forge.file(project.id, "order.txt")).toBe("two\nfour\n");
});

test("a hand edit during a run is not overwritten unseen, and survives", async () => {
  const project = await workingProject();
  const thinking = gate();
  script.play(thinking.hold({ calls: [write({ "src/App.tsx": app("Agent") })] }), {
    calls: [call("readFiles", { files: ["src/App.tsx"] }), write({ "src/App.tsx": app("Hand and agent") })],
    text: done(),
  });
  const started = await suite.forge.message(project.id, "Change the heading");
  await thinking.reached;
  await suite.forge.put(project.id, "src/App.tsx", app("Hand"));
  await suite.forge.put(project.id, "notes.txt", "mine");
  thinking.open();

  expect(await suite.forge.finished(started.id)).toMatchObject({ status: "succeeded", changedFiles: ["src/App.tsx"] });
  expect(script.told(1)).toContain("Someone else changed this file");
  expect(await suite.forge.file(project.id, "src/App.tsx")).toBe(app("Hand and agent"));
  expect(await suite.forge.file(project.id, "notes.txt")).toBe("mine");
});

test("a hand edit between runs is shown to the model, or else cannot be replaced unread, even by the shell", async () => {
  const project = await workingProject();
  const long = "mine\n".repeat(10_000);
  await suite.forge.put(project.id, "src/App.tsx", app("By hand"));
  await suite.forge.put(project.id, "long.txt", long);
  script.play({ calls: [write({ "long.txt": "tool" }), call("terminal", { command: "echo shell > long.txt" })] });
  await suite.forge.change(project.id, "Go on");

  expect(script.told(0)).toMatch(/Edited by the user.*<h1>By hand<\/h1>.*Not shown: long.txt/s);
  expect(script.told(1).match(/Not saved: long.txt/g)).toHaveLength(2);
  expect(await suite.forge.file(project.id, "long.txt")).toBe(long);
});

test("a hand edit to the draft's version of a file is not parted from the rest of the draft", async () => {
  const project = await workingProject();
  const thinking = gate();
  const source = `import "./extra";\n${app("Draft")}`;
  script.play({ calls: [write({ "src/App.tsx": source, "src/extra.ts": "export {};\n" })] }, thinking.hold({}));
  const run = await suite.forge.message(project.id, "Add an extra");
  await thinking.reached;
  await suite.forge.put(project.id, "src/App.tsx", `// Mine\n${source}`);
  await suite.forge.json("POST", `/api/runs/${run.id}/cancel`);

  expect(await suite.forge.finished(run.id)).toMatchObject({ status: "cancelled", draftHeld: false });
  expect(await suite.forge.file(project.id, "src/App.tsx")).toContain("// Mine");
  expect(await suite.forge.paths(project.id)).toContain("src/extra.ts");
});

test.each([
  ["the model", () => new Promise<never>(() => {}), "model.started"],
  ["a command", { calls: [call("terminal", { command: "sleep 600" })] }, "tool.started"],
])("cancelling while waiting for %s stops the run and keeps its work", async (_, stuck, lastEvent) => {
  script.play({ calls: [write({ "src/App.tsx": app("So far") })] }, stuck);
  const { project, run } = await suite.forge.start("An app");
  await expect
    .poll(async () =>
      (await suite.forge.events(run.id)).filter(
        (event) => event.type === lastEvent && "role" in event && event.role === "coder",
      ),
    )
    .toHaveLength(2);
  await suite.forge.json("POST", `/api/runs/${run.id}/cancel`);

  expect(await suite.forge.finished(run.id)).toMatchObject({ status: "cancelled", changedFiles: ["src/App.tsx"] });
  expect(await suite.forge.file(project.id, "src/App.tsx")).toBe(app("So far"));
});

test("the build does not wait for the namer, and goes on with a warning if naming fails", async () => {
  const namer = gate();
  const usual = script.namer;
  script.namer = namer.hold({ status: 400, error: { message: "No names today." } });
  script.play(finish("Unnamed"));
  const { project, run } = await suite.forge.build("Build me a recipe box for my grandmother's cakes.");
  script.namer = usual;

  expect(run.status).toBe("succeeded");
  expect(project.name).toBe("Recipe Box for My Grandmothers Cakes");
  namer.open();
  await expect
    .poll(async () => (await suite.forge.run(run.id)).findings)
    .toEqual([{ check: "namer", severity: "warning", message: expect.stringMatching(/skipped.*No names today/) }]);
});

test("two projects at once each get their own preview", async () => {
  const own = ({ lastText }: { lastText: string }) => finish(lastText.endsWith("Apples") ? "Apples" : "Pears");
  script.play(own, own);
  const [apples, pears] = await Promise.all([suite.forge.build("Apples"), suite.forge.build("Pears")]);

  expect((await suite.forge.preview(apples.project, "/src/App.tsx")).text).toContain('"Apples"');
  expect((await suite.forge.preview(pears.project, "/src/App.tsx")).text).toContain('"Pears"');
});

test("after a restart, with every sandbox gone, the run goes on and export, preview and follow-ups work", async () => {
  const modelUrl = suite.model.url;
  const before = await startTestForge({ modelUrl });
  const thinking = gate();
  script.play(
    { calls: [call("terminal", { command: "echo once >> log.txt" })] },
    thinking.hold({}),
    finish("Survivor"),
  );
  const { project, run } = await before.start("An app");
  await thinking.reached;
  await before.stop({ keepHome: true });

  const after = await startTestForge({ modelUrl, home: before.home });
  try {
    expect(await after.finished(run.id)).toMatchObject({ status: "succeeded" });
    expect(script.requests.map(({ turn }) => turn)).toEqual([0, 1, 1]);
    expect(await after.file(project.id, "log.txt")).toBe("once\n");
    expect((await after.fetch(`/api/projects/${project.id}/export`)).status).toBe(200);
    expect((await after.preview(project, "/src/App.tsx")).text).toContain("Survivor");
  } finally {
    await after.stop();
  }
});

test.each([
  ["sandbox_unavailable", { PATH: "/nonexistent" }],
  ["browser_unavailable", { FORGE_CHROMIUM: "/nonexistent/chromium" }],
])("with %s, the run fails before any model call is paid for", async (code, env) => {
  const forge = await startTestForge({ modelUrl: suite.model.url, env });
  try {
    script.play(finish("Never checked"));
    const response = await forge.send("POST", "/api/projects", { prompt: "An app" });
    expect(await response.json()).toMatchObject({ error: { code } });
    expect(script.requests).toEqual([]);
  } finally {
    await forge.stop();
  }
});
