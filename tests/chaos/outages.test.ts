import { rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../db/open.ts";
import { engineSteps } from "../../db/schema/engine.ts";
import { runs } from "../../db/schema/runs.ts";
import { serve } from "../support/cli.ts";
import { databaseUrlFor } from "../support/database.ts";
import { newHome, startTestForge } from "../support/forge.ts";
import { type Model, startModel } from "../support/model.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";
import { processesNaming, sandboxesOf } from "../support/processes.ts";
import { app, call, done, Script, write } from "../support/script.ts";
import { gate } from "../support/suite.ts";
import { startRelay } from "../support/tcp-relay.ts";

const script = new Script();
let model: Model;
beforeAll(async () => {
  model = await startModel(script.answer);
});
afterAll(() => model.close());

const appendOnce = { calls: [call("terminal", { command: "echo once >> log.txt" })] };
const finish = { calls: [write({ "src/App.tsx": app("Whole") })], text: done() };

test("a sandbox that dies between steps, in a command and in the checks is rebuilt, packages and all", async () => {
  const forge = await startTestForge({ modelUrl: model.url });
  onTestFinished(() => forge.stop());
  const killSandbox = () => {
    const pids = [...sandboxesOf(forge.home).values()].flat();
    expect(pids).not.toEqual([]);
    process.kill(pids[0]!, "SIGKILL");
  };
  const nap = `sleep 2.${process.pid}`;
  const thinking = gate();
  script.play(
    { calls: [call("terminal", { command: "npm install clsx@2.1.1 && echo shell > made.txt" })] },
    thinking.hold({
      calls: [
        call("terminal", { command: `echo once >> log.txt; ${nap}; cat made.txt; ls node_modules/clsx/package.json` }),
      ],
    }),
    { calls: [write({ "src/App.tsx": `import clsx from "clsx";\n${app('{clsx("Whole")}')}` })], text: done() },
  );
  const { project, run } = await forge.start("An app");
  await thinking.reached;
  killSandbox();
  thinking.open();
  await expect.poll(() => processesNaming(nap), { timeout: 120_000 }).not.toEqual([]);
  killSandbox();
  await forge.until(async () => (await forge.events(run.id)).some(({ type }) => type === "check.finished"));
  killSandbox();

  expect(await forge.finished(run.id)).toMatchObject({ status: "succeeded", findings: [] });
  expect(script.requests).toHaveLength(3);
  expect(script.told(2)).toMatch(/^shell\nnode_modules\/clsx\/package.json\nExit status 0/);
  expect(await forge.file(project.id, "log.txt")).toBe("once\n");
}, 400_000);

test.runIf(postgresAvailable)(
  "a database that drops away as the model answers, and again in a command, costs nothing",
  async () => {
    const postgres = await startPostgres();
    const relay = await startRelay(postgres.url);
    const forge = await startTestForge({ modelUrl: model.url, env: { DATABASE_URL: relay.url, FORGE_LOG: "silent" } });
    onTestFinished(async () => {
      await forge.stop();
      relay.close();
      await postgres.stop();
    });
    const outage = async (during = () => {}) => {
      relay.cut();
      during();
      await sleep(2500);
      relay.restore();
    };
    const nap = `sleep 1.${process.pid}`;
    const thinking = gate();
    script.play(
      thinking.hold({
        calls: [write({ "a.txt": "a" }), call("terminal", { command: `echo once >> log.txt; ${nap}` })],
      }),
      finish,
    );
    const { project, run } = await forge.start("An app");
    await thinking.reached;
    await outage(thinking.open);
    await expect.poll(() => processesNaming(nap)).not.toEqual([]);
    await outage();

    await expect.poll(async () => (await forge.run(run.id)).status, { timeout: 120_000 }).toBe("succeeded");
    expect(script.requests.map(({ turn }) => turn)).toEqual([0, 1]);
    expect(await forge.file(project.id, "log.txt")).toBe("once\n");
    const events = await forge.events(run.id);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  },
);

test("SIGTERM in mid-command stops cleanly and leaves no process, and the next start finishes the run", async () => {
  const home = newHome();
  onTestFinished(() => rmSync(home, { recursive: true }));
  const nap = `sleep 3.${process.pid}`;
  script.play({ calls: [call("terminal", { command: `echo once >> log.txt; ${nap}` })] }, finish);
  const first = await serve(home, { OPENAI_BASE_URL: model.url });
  const { project, run } = await first.client.start("An app");
  await expect.poll(() => processesNaming(nap)).not.toEqual([]);
  first.child.kill("SIGTERM");
  expect(await first.ended).toMatchObject({ status: 0, stderr: "" });
  expect([...processesNaming(nap), ...processesNaming(home)]).toEqual([]);

  const second = await serve(home, { OPENAI_BASE_URL: model.url });
  const finished = await second.client.finished(run.id);
  const log = await second.client.file(project.id, "log.txt");
  second.child.kill("SIGTERM");
  await second.ended;
  expect([finished.status, log, script.requests.length]).toEqual(["succeeded", "once\n", 2]);
});

test("a run that another version of the pipeline began carries on from its last revision", async () => {
  const before = await startTestForge({ modelUrl: model.url });
  const thinking = gate();
  script.play(appendOnce, thinking.hold({}));
  const { project, run } = await before.start("An app");
  await thinking.reached;
  await before.stop({ keepHome: true });
  const database = await openDatabase({ directory: before.home, url: await databaseUrlFor(before.home) });
  await database.db.update(runs).set({ replayKey: "0/embedded" }).where(eq(runs.id, run.id));
  await database.db
    .update(engineSteps)
    .set({ outcome: { data: { some: "other shape" } } })
    .where(eq(engineSteps.kind, "run"));
  await database.close();

  script.play(finish);
  const after = await startTestForge({ modelUrl: model.url, home: before.home, env: { FORGE_LOG: "silent" } });
  onTestFinished(() => after.stop());
  expect(await after.finished(run.id)).toMatchObject({
    status: "succeeded",
    changedFiles: ["log.txt", "src/App.tsx"],
    findings: [{ check: "restart", severity: "warning" }],
  });
  expect(script.requests).toHaveLength(1);
  expect(script.told(0)).toMatch(/log.txt.*stopped before it was done/s);
  expect(await after.file(project.id, "log.txt")).toBe("once\n");
});

test("SIGKILL while a package is being installed leaves no process, and the package is there in the end", async () => {
  const home = newHome();
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const source = `import clsx from "clsx";\n${app('{clsx("Whole")}')}`;
  const install = `npm install clsx@2.1.1 && echo once >> log.txt # ${process.pid}`;
  script.play({ calls: [write({ "src/App.tsx": source }), call("terminal", { command: install })], text: done() });
  const first = await serve(home, { OPENAI_BASE_URL: model.url });
  const { project, run } = await first.client.start("An app");
  await expect.poll(() => processesNaming(install)).not.toEqual([]);
  await sleep(1500);
  first.child.kill("SIGKILL");
  await expect.poll(() => [...processesNaming(install), ...processesNaming(home)]).toEqual([]);

  const second = await serve(home, { OPENAI_BASE_URL: model.url });
  const finished = await second.client.finished(run.id);
  const log = await second.client.file(project.id, "log.txt");
  second.child.kill("SIGTERM");
  await second.ended;
  expect(finished).toMatchObject({
    status: "succeeded",
    changedFiles: ["log.txt", "package-lock.json", "package.json", "src/App.tsx"],
  });
  expect([log, script.requests.length]).toEqual(["once\n", 1]);
}, 400_000);
