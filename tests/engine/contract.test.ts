import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeAll, describe } from "vitest";
import type { Database } from "../../db/database.ts";
import { openDatabase } from "../../db/open.ts";
import { openTestDatabase } from "../support/database.ts";
import { inngestAvailable, startInngest } from "../support/inngest.ts";
import { postgresAvailable, startPostgres } from "../support/postgres.ts";
import { engineContract } from "./contract.ts";
import { embeddedSubject, expectNothingLeft, startWorkerHost, type WorkerHost } from "./subject.ts";

let database: Database;
afterEach(() => expectNothingLeft(database.db));

describe("the embedded engine on PGlite", () => {
  beforeAll(async () => {
    database = await openTestDatabase();
    return () => database.close();
  });
  describe("with checkpointing", () => engineContract(() => embeddedSubject(database, true)));
  describe("without checkpointing", () => engineContract(() => embeddedSubject(database, false)));
});

describe.runIf(postgresAvailable)("on Postgres", () => {
  beforeAll(async () => {
    const postgres = await startPostgres();
    const directory = await mkdtemp(join(tmpdir(), "forge-engine-"));
    database = await openDatabase({ directory, url: postgres.url });
    return async () => {
      await database.close();
      await postgres.stop();
      await rm(directory, { recursive: true });
    };
  });
  describe("the embedded engine", () => engineContract(() => embeddedSubject(database)));

  describe.runIf(inngestAvailable)("a real Inngest server", () => {
    let host: WorkerHost;
    beforeAll(async () => {
      const inngest = await startInngest();
      host = await startWorkerHost(database, inngest.settings);
      return async () => {
        host.close();
        await inngest.stop();
      };
    });
    describe("with checkpointing", () => engineContract(() => host.subject()));
    describe("without checkpointing", () => engineContract(() => host.subject({ checkpointing: false })));
  });
});
