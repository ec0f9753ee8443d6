import type { Logger } from "pino";
import type { Browser } from "../adapters/browser/browser.ts";
import type { Outbox } from "../adapters/engine/engine.ts";
import type { Db } from "../db/database.ts";
import type { Gateway } from "./gateway/gateway.ts";
import type { RunSignals } from "./runs/signals.ts";
import type { Workspaces } from "./workspaces/workspaces.ts";

/** The running parts that features work with. The composition root makes one. */
export interface Forge {
  db: Db;
  outbox: Outbox;
  gateway: Gateway;
  workspaces: Workspaces;
  browser: Browser;
  signals: RunSignals;
  log: Logger;
}
