import type { AssistantModelMessage } from "ai";
import { bigint, integer, json, numeric, pgTable, primaryKey, text, timestamp, unique } from "drizzle-orm/pg-core";
import { freeText } from "../columns.ts";
import { inRun } from "./runs.ts";
import { users } from "./users.ts";

/** One model call and its answer. Rows are only added, so each request extends the one before it unchanged. */
export const turns = pgTable(
  "turns",
  {
    ...inRun,
    transcript: text().notNull(),
    turn: integer().notNull(),
    /** The messages that were new in this turn's request. */
    input: json().notNull(),
    /** The answer as it goes back to the provider, with its reasoning and signatures. */
    message: json().$type<AssistantModelMessage>().notNull(),
    /** The answer as the caller reads it. */
    reply: json().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.transcript, table.turn] })],
);

/** What each model call cost. Append-only. */
export const ledgerEntries = pgTable(
  "ledger_entries",
  {
    id: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
    ownerId: text()
      .notNull()
      .references(() => users.id),
    /** Not a foreign key: the record of what was spent outlives its run. */
    runId: text().notNull(),
    transcript: text().notNull(),
    turn: integer().notNull(),
    role: text().notNull(),
    model: freeText().notNull(),
    /** Includes the cached tokens. */
    inputTokens: integer().notNull(),
    cachedTokens: integer().notNull(),
    outputTokens: integer().notNull(),
    /** Null when the price is unknown, which is not the same as free. */
    costUsd: numeric({ precision: 20, scale: 10, mode: "number" }),
    createdAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
  },
  (table) => [unique().on(table.runId, table.transcript, table.turn)],
);
