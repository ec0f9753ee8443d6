import { addAbortListener, setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import type { Db } from "../../db/database.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The moment to try again after so many failures in a row. */
export function backOff(failures: number): Date {
  return new Date(Date.now() + Math.min(125 * 2 ** failures, 10_000));
}

/** Everything the engine stores or waits for passes through here, and rejects once the engine has stopped. */
export class Lifetime {
  readonly #db: Db;
  readonly #log: Logger;
  readonly #controller = new AbortController();
  readonly #transactions = new Set<Promise<unknown>>();

  constructor(db: Db, log: Logger) {
    this.#db = db;
    this.#log = log;
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  async waitUntil(moment: Date | null): Promise<void> {
    while (moment && moment.getTime() > Date.now()) {
      await setTimeout(Math.min(moment.getTime() - Date.now(), LONGEST_TIMER_MS), null, { signal: this.signal });
    }
    this.signal.throwIfAborted();
  }

  /** Settles as `work` does, unless the engine stops first. */
  async race<T>(work: Promise<T>): Promise<T> {
    let listener: Disposable | undefined;
    const stopped = new Promise<never>((_, reject) => {
      listener = addAbortListener(this.signal, () => reject(this.signal.reason));
    });
    try {
      return await Promise.race([work, stopped]);
    } finally {
      listener?.[Symbol.dispose]();
    }
  }

  /** Repeats the transaction until it commits, so that an outage delays a run and costs it no finished work. */
  async transact<T>(work: (tx: Db) => Promise<T>): Promise<T> {
    for (let failures = 1; ; failures++) {
      this.signal.throwIfAborted();
      const transaction = this.#db.transaction(work);
      this.#transactions.add(transaction);
      try {
        return await transaction;
      } catch (error) {
        // Drizzle's wrapper quotes the query's parameters, which hold what steps returned.
        const { message } = ((error as Error).cause ?? error) as Error;
        this.#log.warn({ reason: message, failures }, "The engine could not use the database and will try again");
      } finally {
        this.#transactions.delete(transaction);
      }
      await this.waitUntil(backOff(failures));
    }
  }

  /** Lets work go on in the background. Being cut short by `end` is not an error. */
  spawn(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (!this.signal.aborted) this.#log.error({ err: error }, "The engine failed unexpectedly");
    });
  }

  async end(): Promise<void> {
    this.#controller.abort();
    await Promise.allSettled(this.#transactions);
  }
}
