import { sql } from "drizzle-orm";
import { pino } from "pino";
import { describe, expect, it, onTestFinished } from "vitest";
import { openDatabase } from "../../db/open.ts";
import { scratchFolder, startChild } from "../db/child.ts";
import { openTestDatabase } from "../support/database.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";
import { gate, runFunction } from "./contract.ts";
import { embeddedSubject, expectNothingLeft } from "./subject.ts";

const WORKER = new URL("fixtures/worker.ts", import.meta.url);

it("goes on after SIGKILL, repeating only the step in flight", async () => {
  const directory = await scratchFolder();
  const first = startChild(WORKER, directory, "first");
  await expect
    .poll(() => first.lines)
    .toEqual(["parent in first life", "child in first life", "slow, attempt 0", "slow, attempt 1"]);
  await first.kill();

  const second = startChild(WORKER, directory, "second");
  await expect.poll(() => second.lines).toEqual(["slow, attempt 1", "done: parent in first life, child in first life"]);
});

it("waits out a database that refuses writes, and repeats no step", async () => {
  const database = await openTestDatabase();
  onTestFinished(database.close);
  const warned = gate();
  const log = pino({ level: "warn" }, { write: () => warned.open() });
  const ran: string[] = [];
  const finished = runFunction(embeddedSubject(database, true, log), async ({ step }) => {
    await step.run("first", async () => {
      ran.push("first");
      await database.db.execute("set default_transaction_read_only = on");
    });
    await step.run("second", () => ran.push("second"));
  });
  await warned.opened;
  expect(ran).toEqual(["first"]);
  await database.db.execute("set default_transaction_read_only = off");
  await finished;
  expect(ran).toEqual(["first", "second"]);
  await expectNothingLeft(database.db);
});

describe.runIf(postgresAvailable)("on Postgres", () => {
  it("finishes a run whose connections are cut again and again", async () => {
    const { url, stop } = await startPostgres();
    onTestFinished(stop);
    const database = await openDatabase({ directory: await scratchFolder(), url });
    onTestFinished(database.close);
    const saboteur = await openDatabase({ directory: await scratchFolder(), url });
    onTestFinished(saboteur.close);
    const cutConnections = () =>
      saboteur.db.execute(sql`select pg_terminate_backend(pid) from pg_stat_activity
        where backend_type = 'client backend' and pid <> pg_backend_pid()`);

    const subject = embeddedSubject(database);
    const numbers = [0, 1, 2, 3, 4, 5, 6, 7];
    const ran: number[] = [];
    const cuts: Promise<unknown>[] = [];
    const child = subject.client.createFunction({ id: "child" }, ({ event, step }) =>
      step.run("cut", () => {
        // Not awaited, so that the cut lands while the engine is storing this step.
        cuts.push(cutConnections().catch(() => {}));
        ran.push(event.data.n);
        return event.data.n;
      }),
    );
    const { value } = await runFunction(
      subject,
      async ({ step }) => {
        const results = [];
        for (const n of numbers) results.push(await step.invoke("child", { function: child, data: { n } }));
        return results;
      },
      { others: [child] },
    );
    await Promise.all(cuts);
    expect({ value, ran }).toEqual({ value: numbers, ran: numbers });
    await expectNothingLeft(database.db);
  });
});
