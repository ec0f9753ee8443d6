import { Inngest } from "inngest";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { createEmbeddedEngine } from "../../adapters/engine/embedded.ts";
import type { Database, Db } from "../../db/database.ts";
import { engineEvents, engineRuns, engineSteps } from "../../db/schema/engine.ts";
import type { Subject } from "./contract.ts";

/** An embedded engine that is stopped, and whose tables are emptied, when the test ends. */
export function embeddedSubject(database: Database, checkpointing = true, log = pino({ level: "silent" })): Subject {
  const engine = createEmbeddedEngine({ database, log, checkpointing });
  onTestFinished(async () => {
    await engine.stop();
    await database.db.delete(engineRuns);
    await database.db.delete(engineEvents);
  });
  return { engine, client: new Inngest({ id: "test", ...engine.clientOptions }), db: database.db };
}

export async function expectNothingLeft(db: Db) {
  const counts = () => Promise.all([engineEvents, engineRuns, engineSteps].map((table) => db.$count(table)));
  await expect.poll(counts).toEqual([0, 0, 0]);
}
