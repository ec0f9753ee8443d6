import { bigint, integer, json, pgTable, primaryKey, text, timestamp } from "drizzle-orm/pg-core";

export interface StoredEvent {
  id: string;
  name: string;
  data: Record<string, unknown>;
  ts: number;
}

export interface StoredError {
  name: string;
  message: string;
  stack?: string;
}

/** How a step or a function ended, as the Inngest SDK expects to be reminded of it. */
export type Outcome = { data: unknown } | { error: StoredError };

const attempts = {
  /** The attempts that have failed in a row. */
  failures: integer().notNull().default(0),
  /** When the next attempt is due, or a sleep ends. */
  dueAt: timestamp({ withTimezone: true }),
};

/** The outbox: events that were committed and have not started their functions yet. */
export const engineEvents = pgTable("engine_events", {
  position: bigint({ mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  event: json().$type<StoredEvent>().notNull(),
});

/** Unfinished function runs. A finished one is deleted, and its steps with it. */
export const engineRuns = pgTable("engine_runs", {
  id: text().primaryKey(),
  position: bigint({ mode: "number" }).generatedAlwaysAsIdentity(),
  functionId: text().notNull(),
  event: json().$type<StoredEvent>().notNull(),
  ...attempts,
  finishedSteps: integer().notNull().default(0),
  /** The `step.invoke` that waits for this run. */
  parentRunId: text(),
  parentStepId: text(),
});
export type EngineRunRow = typeof engineRuns.$inferSelect;

export const engineSteps = pgTable(
  "engine_steps",
  {
    runId: text()
      .notNull()
      .references(() => engineRuns.id, { onDelete: "cascade" }),
    id: text().notNull(),
    kind: text({ enum: ["run", "sleep", "invoke"] }).notNull(),
    ...attempts,
    outcome: json().$type<Outcome>(),
    /** Steps are replayed in the order they finished, so that a race has the same winner each time. */
    finishOrder: integer(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.id] })],
);
export type EngineStepRow = typeof engineSteps.$inferSelect;
