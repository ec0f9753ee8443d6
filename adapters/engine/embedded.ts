import type { ClientOptions, Inngest, InngestFunction } from "inngest";
import type { Logger } from "pino";
import type { Database, Db } from "../../db/database.ts";
import { App, ORIGIN } from "./embedded-app.ts";
import type { Operation } from "./embedded-replies.ts";
import { RunDriver } from "./embedded-run.ts";
import { finishStep, takeEvents } from "./embedded-store.ts";
import type { Engine, EngineEvent } from "./engine.ts";
import { Lifetime } from "./lifetime.ts";
import { EVENTS_CHANNEL, SWEEP_INTERVAL_MS, storeEvents } from "./outbox.ts";
import { WellFormedMiddleware } from "./well-formed.ts";

interface EmbeddedEngineOptions {
  database: Database;
  log: Logger;
  /** Whether a function goes straight on after a step (the default), rather than being replayed from the top. */
  checkpointing?: boolean;
}

export interface EmbeddedEngine extends Engine {
  /** Spread these into `new Inngest()`: they point the client at this engine, whatever the environment says. */
  readonly clientOptions: Omit<ClientOptions, "id">;
}

/** Plays the Inngest server for the real SDK, inside this process. One engine may run on a database at a time. */
export function createEmbeddedEngine({ database, log, checkpointing = true }: EmbeddedEngineOptions): EmbeddedEngine {
  const lifetime = new Lifetime(database.db, log);
  const drivers = new Map<string, RunDriver>();
  let started: App | undefined;
  let unlisten: (() => Promise<void>) | undefined;

  async function takeUpRuns(app: App): Promise<void> {
    const sweep = (): void => lifetime.spawn(takeUpRuns(app));
    const wake = (runId: string): void => drivers.get(runId)?.wake();
    for (const runId of await lifetime.transact((tx) => takeEvents(tx, (name) => app.triggeredBy(name)))) {
      if (drivers.has(runId)) continue;
      const driver = new RunDriver({ app, lifetime, log, sweep, wake }, runId);
      drivers.set(runId, driver);
      lifetime.spawn(driver.drive().finally(() => drivers.delete(runId)));
    }
  }

  async function keepSweeping(app: App): Promise<void> {
    while (true) {
      await takeUpRuns(app);
      await lifetime.waitUntil(new Date(Date.now() + SWEEP_INTERVAL_MS));
    }
  }

  async function checkpoint(runId: string, steps: Operation[]): Promise<void> {
    for (const { id, op, data } of steps) {
      if (op === "StepRun") await lifetime.transact((tx) => finishStep(tx, runId, id, { data }));
    }
  }

  /** The part of the Inngest server's API that the SDK calls. */
  async function answer(path: string, body: string): Promise<Response> {
    if (path === "/fn/register") {
      started?.register(JSON.parse(body).functions);
      return Response.json({});
    }
    if (path.startsWith("/e/")) {
      const ids = await lifetime.transact((tx) => storeEvents(tx, JSON.parse(body)));
      return Response.json({ status: 200, ids });
    }
    if (/^\/v1\/checkpoint\/[^/]+\/async$/.test(path)) {
      const { run_id, steps } = JSON.parse(body);
      await checkpoint(run_id, steps);
      return Response.json({});
    }
    return Response.json({ status: 404, error: `The embedded engine does not serve ${path}.` }, { status: 404 });
  }

  async function fetchInProcess(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
    try {
      return await answer(new URL(String(url)).pathname, String(init?.body));
    } catch (error) {
      if (!lifetime.signal.aborted) throw error;
      // A 409 halts the function before its next step.
      return Response.json({ status: 409, error: "The engine has stopped." }, { status: 409 });
    }
  }

  return {
    clientOptions: {
      fetch: fetchInProcess,
      baseUrl: ORIGIN,
      eventKey: "embedded",
      isDev: true,
      logger: log,
      middleware: [WellFormedMiddleware],
      aiMetadata: false,
      sessionPropagation: false,
      // Store each step before the next begins, and put no limit on how long a call goes on.
      checkpointing: checkpointing && { bufferedSteps: 1, maxRuntime: 0 },
    },

    async send(transaction: Db, event: EngineEvent): Promise<void> {
      await storeEvents(transaction, [event]);
    },

    async start(client: Inngest.Like, functions: InngestFunction.Like[]): Promise<void> {
      if (started || lifetime.signal.aborted) throw new Error("An engine starts once. Create another.");
      const app = new App(client, functions);
      started = app;
      await app.sync();
      unlisten = await database.listen(EVENTS_CHANNEL, () => lifetime.spawn(takeUpRuns(app)));
      lifetime.spawn(keepSweeping(app));
    },

    async stop(): Promise<void> {
      await lifetime.end();
      await unlisten?.();
      unlisten = undefined;
    },
  };
}
