import { inspect } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { openDatabase } from "../../db/open.ts";
import { users } from "../../db/schema/users.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";
import { scratchFolder } from "./child.ts";

it.each([
  "s3cret",
  "mysql://me:s3cret@127.0.0.1/db",
  "postgres://me:s3cret%zz@127.0.0.1/db",
  "postgres://me:1/s3cret@127.0.0.1/db",
])("refuses %s without quoting it", async (url) => {
  const error = await openDatabase({ directory: await scratchFolder(), url }).catch((thrown) => thrown);
  expect(error.code).toBe("invalid_config");
  expect(inspect(error)).not.toContain("s3cret");
});

describe.runIf(postgresAvailable)("on a Postgres server", () => {
  it("migrates once when two servers start together, and still locks each one's folder", async () => {
    const { url, stop } = await startPostgres();
    onTestFinished(stop);
    const directories = [await scratchFolder(), await scratchFolder()];
    const [first, second] = await Promise.all(directories.map((directory) => openDatabase({ directory, url })));
    onTestFinished(first!.close);
    onTestFinished(second!.close);
    await first!.db.insert(users).values({ id: "shared" });
    expect(await second!.db.$count(users)).toBe(1);
    await expect(openDatabase({ directory: directories[0]!, url })).rejects.toMatchObject({ code: "data_in_use" });
  });

  it("fails a transaction whose connection is cut, keeps none of it, and goes on", async () => {
    const { url, stop } = await startPostgres();
    onTestFinished(stop);
    const { db, close } = await openDatabase({ directory: await scratchFolder(), url });
    onTestFinished(close);
    const cut = "select pg_terminate_backend(pg_backend_pid())";

    await expect(db.transaction((tx) => tx.transaction((nested) => nested.execute(cut)))).rejects.toThrow();
    const goesOn = db.transaction(async (tx) => {
      await tx.insert(users).values({ id: "before" });
      await tx.execute(cut).catch(() => {});
      await tx.insert(users).values({ id: "after" });
    });
    await expect(goesOn).rejects.toThrow();

    await expect.poll(() => db.transaction((tx) => tx.insert(users).values({ id: "later" }))).toBeDefined();
    expect(await db.select({ id: users.id }).from(users)).toEqual([{ id: "later" }]);
  });

  it("says why it cannot connect, keeps the password to itself, and frees the folder", async () => {
    const postgres = await startPostgres();
    const directory = await scratchFolder();
    const url = Object.assign(new URL(postgres.url), { password: "s3cret" });
    const open = () => openDatabase({ directory, url: url.href }).catch((thrown) => thrown);
    const rejected = await open();
    await postgres.stop();
    const unreachable = await open();

    expect(rejected.message).toContain("password authentication failed");
    expect(unreachable.message).toContain("ECONNREFUSED");
    for (const error of [rejected, unreachable]) {
      expect(error).toMatchObject({ code: "database_unavailable", message: expect.stringContaining(url.host) });
      expect(inspect(error)).not.toContain("s3cret");
    }
  });
});
