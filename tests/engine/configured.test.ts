import { sql } from "drizzle-orm";
import { pino } from "pino";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import type { Database } from "../../db/database.ts";
import { openPostgres } from "../../db/postgres.ts";
import type { Config } from "../../server/config.ts";
import { configuredEngine } from "../../server/engine.ts";
import { scratchFolder } from "../db/child.ts";
import { serve } from "../support/cli.ts";
import { openTestDatabase } from "../support/database.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";

const INNGEST = {
  INNGEST_SIGNING_KEY: "ab".repeat(32),
  INNGEST_EVENT_KEY: "events",
  INNGEST_SERVE_ORIGIN: "http://forge.invalid",
  INNGEST_BASE_URL: "http://inngest.invalid",
};

let database: Database;
let url: string;

async function configure(inngest: Record<string, string>, DATABASE_URL?: string, log = pino({ level: "silent" })) {
  const engine = await configuredEngine({ inngest, DATABASE_URL } as Config, { database, log });
  onTestFinished(engine.release);
  return engine;
}

describe("settings", () => {
  it.each(["INNGEST_SIGNING_KEY", "INNGEST_EVENT_KEY", "INNGEST_SERVE_ORIGIN"])("must include %s", async (missing) => {
    const rest = Object.fromEntries(Object.entries(INNGEST).filter(([name]) => name !== missing));
    await expect(configure(rest)).rejects.toThrow(`${missing} is not set`);
  });

  it.each([
    [{}, "DATABASE_URL is not"],
    [{ INNGEST_DEV: "1" }, "INNGEST_DEV would let anyone"],
    [{ INNGEST_SIGNING_KEY: "secret" }, "INNGEST_SIGNING_KEY must be pairs of hexadecimal digits"],
    [{ INNGEST_BASE_URL: "inngest:8288" }, "INNGEST_BASE_URL must be a URL"],
  ])("with %j and no Postgres are refused", async (change, message) => {
    await expect(configure({ ...INNGEST, ...change })).rejects.toThrow(message);
  });

  it("that are not the SDK's leave the engine embedded", async () => {
    database = await openTestDatabase();
    onTestFinished(database.close);
    expect((await configure({ INNGEST_BIN: "inngest" })).kind).toBe("embedded");
  });
});

describe.runIf(postgresAvailable)("on one Postgres", () => {
  beforeAll(async () => {
    const postgres = await startPostgres();
    url = postgres.url;
    database = await openPostgres(url);
    return async () => {
      await database.close();
      await postgres.stop();
    };
  });

  const seats = async (granted = true) =>
    (await database.db.execute(
      sql`select pid from pg_locks where locktype = 'advisory' and granted = ${granted}`,
    )) as unknown as { pid: number }[];
  const cut = (pid: number | undefined) => database.db.execute(sql`select pg_terminate_backend(${pid}, 5000)`);

  it("admits nothing beside an embedded engine, even after its connection was cut", async () => {
    await configure({}, url);
    await cut((await seats())[0]?.pid);
    await expect.poll(seats).toHaveLength(1);
    await Promise.all([
      expect(configure({}, url)).rejects.toThrow("set INNGEST_* on both"),
      expect(configure(INNGEST, url)).rejects.toThrow("with the embedded engine"),
    ]);
  });

  it("admits many workers of an Inngest server", async () => {
    const engines = await Promise.all([configure(INNGEST, url), configure(INNGEST, url)]);
    expect(engines.map(({ kind }) => kind)).toEqual(["inngest", "inngest"]);
  });

  it("stops an engine whose seat was taken while it was cut off", async () => {
    const logged: string[] = [];
    await configure({}, url, pino({}, { write: (line) => void logged.push(line) }));
    const [holder] = await seats();
    const second = configure({}, url);
    await expect.poll(() => seats(false)).toHaveLength(1);
    await cut(holder?.pid);
    await second;
    await expect.poll(() => logged.join()).toContain("will run no more steps");
  });

  it("admits an engine straight after the last was killed", async () => {
    const { child } = await serve(await scratchFolder(), { DATABASE_URL: url });
    const held = await seats();
    child.kill("SIGKILL");
    expect(held).toHaveLength(1);
    expect((await configure({}, url)).kind).toBe("embedded");
  });
});
