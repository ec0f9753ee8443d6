import { EventEmitter } from "node:events";
import { type SQL, sql } from "drizzle-orm";
import type { Database } from "../../db/database.ts";

const CHANNEL = "forge_runs";

type Signal = "event" | "cancel";

/** Selecting this tells every process on the database, once the transaction commits. */
export function announcement(runId: string, signal: Signal): SQL {
  return sql`pg_notify(${CHANNEL}, ${`${signal}:${runId}`})`;
}

/** Hears announcements. A signal only makes things sooner: the rows hold the truth. */
export class RunSignals {
  readonly #emitter = new EventEmitter().setMaxListeners(0);
  readonly #closing = new AbortController();

  static async listen(database: Database): Promise<RunSignals> {
    const signals = new RunSignals();
    await database.listen(CHANNEL, (payload) => signals.#emitter.emit(payload));
    return signals;
  }

  /** Aborted when this process is shutting down. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  /** Returns a function that stops listening. */
  on(runId: string, signal: Signal, listener: () => void): () => void {
    const names = [`${signal}:${runId}`, "close"];
    for (const name of names) this.#emitter.on(name, listener);
    return (): void => {
      for (const name of names) this.#emitter.off(name, listener);
    };
  }

  /** Wakes every listener a last time. */
  close(): void {
    this.#closing.abort();
    this.#emitter.emit("close");
  }
}
