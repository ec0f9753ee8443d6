import type { Inngest, InngestFunction } from "inngest";
import type { Db } from "../../db/database.ts";

export interface EngineEvent {
  name: string;
  data: Record<string, unknown>;
}

/** Stores an event with the caller's transaction: it is delivered if, and only if, that transaction commits. */
export interface Outbox {
  send(transaction: Db, event: EngineEvent): Promise<void>;
}

/** What runs Inngest functions durably. */
export interface Engine extends Outbox {
  /** Takes up stored events and unfinished runs, then new ones as they come. An engine starts once. */
  start(client: Inngest.Like, functions: InngestFunction.Like[]): Promise<void>;
  /** Starts nothing more and stores nothing more. Unfinished runs go on at the next start. */
  stop(): Promise<void>;
}
