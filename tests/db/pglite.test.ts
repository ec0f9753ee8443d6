import fs from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { expect, it, onTestFinished, vi } from "vitest";
import { openDatabase } from "../../db/open.ts";
import { users } from "../../db/schema/users.ts";
import { openTestDatabase } from "../support/database.ts";
import { scratchFolder, startChild } from "./child.ts";

it("flushes each commit to disk, keeps it across a restart, and admits one opener", async () => {
  const directory = await scratchFolder();
  const first = await openDatabase({ directory });
  await expect(openDatabase({ directory })).rejects.toMatchObject({ code: "data_in_use" });
  await first.db.insert(users).values({ id: "first" });
  await first.close();

  const { db, close } = await openDatabase({ directory });
  onTestFinished(close);
  const fsync = vi.spyOn(fs, "fsyncSync");
  onTestFinished(() => fsync.mockRestore());
  for (let n = 0; n < 20; n++) await db.insert(users).values({ id: `user ${n}` });
  expect(fsync.mock.calls.length).toBeGreaterThanOrEqual(20);
  expect(await db.$count(users)).toBe(21);
});

it("opens a folder whose first boot was killed half way", async () => {
  const directory = await scratchFolder();
  const child = startChild(new URL("fixtures/hold-database.ts", import.meta.url), directory);
  await expect.poll(() => fs.existsSync(join(directory, "pglite/PG_VERSION")), { interval: 1 }).toBe(true);
  await child.kill();
  expect(fs.readdirSync(directory)).toContain("pglite.unfinished");
  // Whichever moment the kill hit, leave what an earlier one would: a version file, but no cluster.
  fs.rmSync(join(directory, "pglite/global"), { recursive: true, force: true });

  const { db, close } = await openDatabase({ directory });
  onTestFinished(close);
  expect(await db.$count(users)).toBe(0);
});

it("lets timers fire during a loop of queries, in a transaction too", async () => {
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  async function timerFiresDuring(query: () => Promise<unknown>) {
    let fired = false;
    setTimeout(() => {
      fired = true;
    }, 1);
    for (let n = 0; n < 1000 && !fired; n++) await query();
    return fired;
  }
  expect(await timerFiresDuring(() => db.execute("select 1"))).toBe(true);
  expect(await db.transaction((tx) => timerFiresDuring(() => tx.execute("select 1")))).toBe(true);
});

it("vacuums and checkpoints by itself", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { db, close } = await openTestDatabase();
  onTestFinished(close);
  const read = async () => {
    const fields = { rows: sql<number>`reltuples`, checkpoint: sql<string>`checkpoint_lsn` };
    return (await db.select(fields).from(sql`pg_class, pg_control_checkpoint()`).where(sql`relname = 'users'`))[0]!;
  };
  await db.insert(users).values({ id: "one" });
  const before = await read();
  vi.advanceTimersToNextTimer();
  await expect.poll(async () => (await read()).checkpoint).not.toBe(before.checkpoint);
  expect((await read()).rows).toBe(1);
});
