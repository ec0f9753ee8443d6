import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { destination, pino } from "pino";
import { createEmbeddedEngine } from "../adapters/engine/embedded.ts";
import { openDatabase } from "../db/open.ts";
import type { Forge } from "../features/forge.ts";
import { Gateway } from "../features/gateway/gateway.ts";
import { ensureOwner } from "../features/projects/owner.ts";
import { RunSignals } from "../features/runs/signals.ts";
import { DEFAULT_STACK } from "../features/stacks/stacks.ts";
import { Workspaces } from "../features/workspaces/workspaces.ts";
import { createFunctions } from "../functions/functions.ts";
import { createApp } from "./app.ts";
import type { Config } from "./config.ts";
import { type Address, publishAddress, storedSecret } from "./home.ts";
import { type Handlers, listen } from "./listen.ts";
import { machineBrowser, machineSandboxes } from "./machine.ts";
import { previewKeyOf } from "./origins.ts";
import { forwardRequest, forwardUpgrade } from "./preview.ts";

const STANDARD_ERROR = 2;

export interface RunningForge extends Address {
  /** Settles once a first build would have nothing to wait for, or with the reason why no code can run. */
  prepared: Promise<void>;
  stop(): Promise<void>;
}

export interface StartOptions {
  /** Off, every step replays its function from the top, as a real Inngest server may. */
  checkpointing?: boolean;
}

/** The composition root: makes every part, and takes them down again in reverse. */
export async function startForge(config: Config, options: StartOptions = {}): Promise<RunningForge> {
  const undo: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    return { ...(await assemble(config, options, (step) => undo.push(step))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function assemble(
  config: Config,
  { checkpointing }: StartOptions,
  onStop: (step: () => unknown) => void,
): Promise<Omit<RunningForge, "stop">> {
  const { home } = config;
  const log = pino({ level: config.FORGE_LOG, base: null }, destination({ dest: STANDARD_ERROR, sync: true }));
  const [database, sandboxes] = await Promise.all([
    openDatabase({ directory: home, url: config.DATABASE_URL }),
    machineSandboxes(config),
  ]);
  onStop(() => database.close());
  onStop(() => sandboxes.close());
  const browser = machineBrowser(config);
  onStop(() => browser.close());

  const { db } = database;
  await ensureOwner(db);
  const token = config.FORGE_TOKEN ?? (await storedSecret(home, "token"));
  const masterKey = Buffer.from(await storedSecret(home, "master.key"), "hex");
  const environment = { apiKey: config.OPENAI_API_KEY, baseUrl: config.OPENAI_BASE_URL, model: config.FORGE_MODEL };
  const engine = createEmbeddedEngine({ database, log, checkpointing });
  const forge: Forge = {
    db,
    log,
    browser,
    outbox: engine,
    signals: await RunSignals.listen(database),
    gateway: new Gateway({ db, masterKey, environment }),
    workspaces: new Workspaces({ db, sandboxes, log, cacheDirectory: config.FORGE_CACHE ?? join(home, "cache") }),
  };
  onStop(() => forge.signals.close());

  const listener = await listen(config.HOST, config.PORT, handlers(forge, token, config.HOST));
  onStop(() => listener.close());
  const { client, functions } = createFunctions(forge, engine.clientOptions);
  await engine.start(client, functions);
  onStop(() => engine.stop());
  const address = { url: listener.url, token };
  await publishAddress(home, address);
  onStop(() => publishAddress(home, null));

  const prepared = Promise.all([sandboxes.probe(), forge.workspaces.prepare(DEFAULT_STACK), browser.start()]).then(
    () => {},
  );
  // A run that needs a missing part fails with the same error.
  prepared.catch(() => {});
  return { ...address, prepared };
}

/** A request's host name decides whether it is for a preview or for Forge itself. */
function handlers(forge: Forge, token: string, host: string | undefined): Handlers {
  const app = getRequestListener(createApp(forge, { token, host }).fetch, { overrideGlobalObjects: false });
  return {
    request(incoming, response): void {
      const previewKey = previewKeyOf(incoming.headers.host);
      void (previewKey ? forwardRequest(forge, previewKey, incoming, response) : app(incoming, response));
    },
    upgrade(incoming, socket, head): void {
      const previewKey = previewKeyOf(incoming.headers.host);
      socket.on("error", () => socket.destroy());
      if (previewKey) void forwardUpgrade(forge, previewKey, incoming, socket, head);
      else socket.destroy();
    },
  };
}
