import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Inngest } from "inngest";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { createEmbeddedEngine } from "../../adapters/engine/embedded.ts";
import { createInngestEngine } from "../../adapters/engine/inngest.ts";
import type { InngestSettings } from "../../adapters/engine/inngest-settings.ts";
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

/** Serves whichever worker was made last, at one address. */
export async function startWorkerHost(database: Database, settings: Omit<InngestSettings, "INNGEST_SERVE_ORIGIN">) {
  let serve: (request: Request) => Promise<Response>;
  const server = createServer(getRequestListener((request) => serve(request), { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url: `${origin}/api/inngest`,
    /** A worker that is stopped when the test ends. */
    subject({ checkpointing = true, id = randomUUID() as string } = {}): Subject {
      const engine = createInngestEngine({
        database,
        log: pino({ level: "silent" }),
        settings: { ...settings, INNGEST_SERVE_ORIGIN: origin },
        checkpointing,
      });
      serve = engine.serve;
      onTestFinished(async () => {
        await engine.stop();
        await database.db.delete(engineEvents);
      });
      return { engine, client: new Inngest({ id, ...engine.clientOptions }), db: database.db };
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type WorkerHost = Awaited<ReturnType<typeof startWorkerHost>>;

export async function expectNothingLeft(db: Db) {
  const counts = () => Promise.all([engineEvents, engineRuns, engineSteps].map((table) => db.$count(table)));
  await expect.poll(counts).toEqual([0, 0, 0]);
}
