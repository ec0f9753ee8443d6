import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { engineEvents, type StoredEvent } from "../../db/schema/engine.ts";
import type { EngineEvent } from "./engine.ts";
import { wellFormed } from "./well-formed.ts";

export const EVENTS_CHANNEL = "forge_engine_events";

/** Notifications wake an engine. It also looks this often, for events whose notification was lost with a connection. */
export const SWEEP_INTERVAL_MS = 5000;

export function stamp({ name, data }: EngineEvent): StoredEvent {
  return { id: randomUUID(), name, data: wellFormed(data), ts: Date.now() };
}

export async function storeEvents(tx: Db, events: EngineEvent[]): Promise<string[]> {
  const rows = events.map((event) => ({ event: stamp(event) }));
  await tx.insert(engineEvents).values(rows);
  await tx.execute(sql`select pg_notify(${EVENTS_CHANNEL}, '')`);
  return rows.map(({ event }) => event.id);
}
