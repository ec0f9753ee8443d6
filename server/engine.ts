import type { ClientOptions } from "inngest";
import type { Logger } from "pino";
import { createEmbeddedEngine } from "../adapters/engine/embedded.ts";
import type { Engine } from "../adapters/engine/engine.ts";
import type { Database } from "../db/database.ts";
import type { Config } from "./config.ts";

export interface ConfiguredEngine extends Engine {
  /** Whose stored steps a run has. A run cannot be replayed on another kind. */
  kind: string;
  clientOptions: Partial<ClientOptions>;
  /** Answers the engine's own signed requests at /api/inngest, if it makes any. */
  serve?: (request: Request) => Promise<Response>;
}

export async function configuredEngine(
  _config: Config,
  parts: { database: Database; log: Logger; checkpointing?: boolean },
): Promise<ConfiguredEngine> {
  return { ...createEmbeddedEngine(parts), kind: "embedded" };
}
