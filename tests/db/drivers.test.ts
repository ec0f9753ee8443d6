import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { json, pgTable, timestamp } from "drizzle-orm/pg-core";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { bytes, freeText } from "../../db/columns.ts";
import type { Database } from "../../db/database.ts";
import { openDatabase } from "../../db/open.ts";
import { openTestDatabase } from "../support/database.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";

const samples = pgTable("samples", {
  document: json(),
  content: bytes(),
  words: freeText(),
  madeAt: timestamp({ withTimezone: true }),
});

async function openOnPostgres(): Promise<Database> {
  const postgres = await startPostgres();
  const directory = await mkdtemp(join(tmpdir(), "forge-db-"));
  const database = await openDatabase({ directory, url: postgres.url });
  async function close() {
    await database.close();
    await postgres.stop();
    await rm(directory, { recursive: true });
  }
  return { ...database, close };
}

function behavesLikeTheOther(open: () => Promise<Database>) {
  let database: Database;
  beforeAll(async () => {
    database = await open();
    await database.db.execute("create table samples (document json, content bytea, words text, made_at timestamptz)");
    return () => database.close();
  });
  const roundTrip = async (row: typeof samples.$inferInsert) =>
    (await database.db.insert(samples).values(row).returning())[0]!;

  it("returns documents, bytes and times as they were stored", async () => {
    const awkward = fc.string({ unit: fc.constantFrom("\0", "\ud800", "\udc00", "\\", '"', "'", "1", "é", "😀") });
    const row = fc.record({
      document: fc.array(fc.oneof(awkward, fc.jsonValue({ maxDepth: 2 }))),
      content: fc.uint8Array().map((array) => Buffer.from(array)),
      madeAt: fc.date({ min: new Date(0), max: new Date("2200-01-01"), noInvalidDate: true }),
    });
    const property = fc.asyncProperty(row, async (sent) => {
      const { document, content, madeAt } = await roundTrip(sent);
      expect(JSON.stringify(document)).toBe(JSON.stringify(sent.document));
      expect({ content, madeAt }).toEqual({ content: sent.content, madeAt: sent.madeAt });
    });
    await fc.assert(property, { seed: 1 });
  });

  it("stores a document as JSON, not as a string of JSON", async () => {
    const stored = await database.db
      .insert(samples)
      .values([{ document: { a: 1 } }, { document: ["a"] }])
      .returning({ type: sql`json_typeof(${samples.document})` });
    expect(stored).toEqual([{ type: "object" }, { type: "array" }]);
  });

  it("replaces what text cannot hold, and nothing else", async () => {
    expect((await roundTrip({ words: "\uFEFFa\0b\ud800c😀" })).words).toBe("\uFEFFa\uFFFDb\uFFFDc😀");
  });

  it("undoes a failed nested transaction and keeps the outer one", async () => {
    const kept = await database.db.transaction(async (tx) => {
      await tx.insert(samples).values({ words: "outer" });
      const nested = tx.transaction(async (inner) => {
        await inner.insert(samples).values({ words: "inner" });
        await inner.execute("select 1 / 0");
      });
      await expect(nested).rejects.toThrow();
      return tx.select({ words: samples.words }).from(samples).where(sql`words in ('outer', 'inner')`);
    });
    expect(kept).toEqual([{ words: "outer" }]);
  });

  it("passes on notifications once committed, until told to stop", async () => {
    const { db, listen } = database;
    const notify = (payload: string) => sql`select pg_notify('Run-events', ${payload})`;
    const early: string[] = [];
    const late: string[] = [];
    const stopEarly = await listen("Run-events", (payload) => early.push(payload));
    const stopLate = await listen("Run-events", (payload) => late.push(payload));
    await expect(db.transaction((tx) => tx.execute(notify("undone")).then(() => tx.rollback()))).rejects.toThrow();
    await db.transaction((tx) => tx.execute(notify("one")));
    await expect.poll(() => early).toEqual(["one"]);
    await stopEarly();
    await db.execute(notify("two"));
    await expect.poll(() => late).toEqual(["one", "two"]);
    await stopLate();
    expect(early).toEqual(["one"]);
  });
}

describe("PGlite", () => behavesLikeTheOther(openTestDatabase));
describe.runIf(postgresAvailable)("Postgres", () => behavesLikeTheOther(openOnPostgres));
