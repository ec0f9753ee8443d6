import { setTimeout } from "node:timers/promises";
import { referenceFunction } from "inngest";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import type { Database } from "../../db/database.ts";
import { engineEvents, engineSteps } from "../../db/schema/engine.ts";
import { openTestDatabase } from "../support/database.ts";
import { gate, runFunction } from "./contract.ts";
import { embeddedSubject, expectNothingLeft } from "./subject.ts";

let database: Database;
beforeAll(async () => {
  database = await openTestDatabase();
  return () => database.close();
});

describe.each([true, false])("with checkpointing %s", (checkpointing) => {
  it.each(["succeeds", "fails"])("stops during a step, and ignores that it then %s", async (ending) => {
    const ran: string[] = [];
    async function start(slowStep: () => Promise<void>) {
      const { engine, client } = embeddedSubject(database, checkpointing);
      const main = client.createFunction({ id: "main", retries: 0, triggers: { event: "go" } }, async (context) => {
        await context.step.run("before", () => ran.push("before"));
        await context.step.run("slow", () => ran.push(`slow ${context.attempt}`) && slowStep());
        await context.step.run("after", () => ran.push("after"));
      });
      await engine.start(client, [main]);
      return engine;
    }
    const shutdown = gate();
    const first = await start(async () => {
      await shutdown.opened;
      if (ending === "fails") throw new Error("the sandbox is gone");
    });
    await first.send(database.db, { name: "go", data: {} });
    await expect.poll(() => ran).toEqual(["before", "slow 0"]);
    await first.stop();
    const stored = await database.db.select().from(engineSteps);
    shutdown.open();
    await setTimeout(100);
    expect(await database.db.select().from(engineSteps)).toEqual(stored);

    await start(async () => {});
    await expectNothingLeft(database.db);
    expect(ran).toEqual(["before", "slow 0", "slow 0", "after"]);
  });

  it("stores a step before the next begins, replaying the function only without checkpointing", async () => {
    let entries = 0;
    const { value } = await runFunction(embeddedSubject(database, checkpointing), async ({ step }) => {
      entries++;
      const stored = [];
      for (const id of ["a", "b", "c"]) stored.push(await step.run(id, () => database.db.$count(engineSteps)));
      return { stored, entries };
    });
    expect(value).toEqual({ stored: [0, 1, 2], entries: checkpointing ? 1 : 4 });
  });
});

it("hears of an event by notification, not by polling", async () => {
  const notified = gate();
  const listen: Database["listen"] = (channel, onMessage) =>
    database.listen(channel, (payload) => {
      onMessage(payload);
      notified.open();
    });
  const { engine, client, db } = embeddedSubject({ ...database, listen });
  await engine.start(client, []);
  await engine.send(db, { name: "nobody listens", data: {} });
  await notified.opened;
  expect(await db.$count(engineEvents)).toBe(0);
});

it("ignores INNGEST_* variables and makes no request", async () => {
  const fetch = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("no requests"));
  onTestFinished(() => {
    fetch.mockRestore();
    vi.unstubAllEnvs();
  });
  vi.stubEnv("INNGEST_DEV", "0");
  vi.stubEnv("INNGEST_STREAMING", "true");
  const names =
    "BASE_URL API_BASE_URL EVENT_API_BASE_URL SERVE_ORIGIN SERVE_PATH EVENT_KEY SIGNING_KEY SIGNING_KEY_FALLBACK ENV";
  for (const name of names.split(" ")) vi.stubEnv(`INNGEST_${name}`, "../not valid\n");
  const { value } = await runFunction(embeddedSubject(database), async ({ step }) => {
    await step.sendEvent("send", { name: "nobody listens" });
    return step.run("answer", () => 42);
  });
  expect(value).toBe(42);
  expect(fetch).not.toHaveBeenCalled();
});

it("fails a run that uses an operation it does not support, and says which", async () => {
  const { error } = await runFunction(embeddedSubject(database), ({ step }) =>
    step.waitForEvent("approval", { event: "approved", timeout: "1h" }),
  );
  expect(error?.message).toBe('Step "approval" uses WaitForEvent, which the embedded engine does not support.');
});

it("fails an invoke of a function that it was not given", async () => {
  const { error } = await runFunction(embeddedSubject(database), ({ step }) =>
    step.invoke("child", { function: referenceFunction({ functionId: "missing" }) }),
  );
  expect(error?.message).toContain('"test-missing" was not found');
});

it.each([
  [{ concurrency: 1 }, "concurrency"],
  [{ cancelOn: [{ event: "stop" }] }, "cancel"],
  [{ triggers: { cron: "0 * * * *" } }, "a trigger other than a plain event name"],
  [{ triggers: { event: "go", if: "event.data.n > 1" } }, "a trigger other than a plain event name"],
])("refuses to start with %j rather than ignore it", async (options, named) => {
  const { engine, client } = embeddedSubject(database);
  const main = client.createFunction({ id: "main", ...options }, () => {});
  await expect(engine.start(client, [main])).rejects.toThrow(`Function "test-main" uses ${named}, which`);
});
