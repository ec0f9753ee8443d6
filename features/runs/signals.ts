import { EventEmitter } from "node:events";
import { sql } from "drizzle-orm";
import type { Database, Db } from "../../db/database.ts";

const CHANNEL = "forge_runs";

type Signal = "event" | "cancel";

/** Tells every process on this database, once the transaction commits. */
export async function announce(tx: Db, runId: string, signal: Signal): Promise<void> {
  await tx.execute(sql`select pg_notify(${CHANNEL}, ${`${signal}:${runId}`})`);
}

/** Hears what `announce` says. A signal only makes things sooner: the rows hold the truth. */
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
