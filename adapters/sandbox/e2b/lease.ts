import { setMaxListeners } from "node:events";
import { type Sandbox as Machine, SandboxNotFoundError } from "e2b";
import { ForgeError } from "../../../contracts/errors.ts";

const RENEWALS_PER_TERM = 4;

/** This process's hold on an E2B sandbox. Once nobody renews it, E2B ends the sandbox within one term. */
export class Lease {
  readonly machine: Machine;
  readonly #ending = new AbortController();
  readonly #renewals: NodeJS.Timeout;
  readonly #onGone: () => void;
  #released: Promise<unknown> | undefined;

  constructor(machine: Machine, termMs: number, onGone: () => void) {
    this.machine = machine;
    this.#onGone = onGone;
    setMaxListeners(0, this.ended);
    const renew = (): Promise<void> =>
      machine.setTimeout(termMs).catch((error: unknown) => {
        // After any other failure there is time to try again.
        if (error instanceof SandboxNotFoundError) this.abandon(error);
      });
    this.#renewals = setInterval(renew, termMs / RENEWALS_PER_TERM).unref();
  }

  /** Aborts, with `sandbox_lost`, when the sandbox can no longer be used. */
  get ended(): AbortSignal {
    return this.#ending.signal;
  }

  /** Runs a call to the sandbox. Any failure but a refusal leaves its state unknown, so it is given up. */
  async guard<T>(call: () => Promise<T>): Promise<T> {
    this.ended.throwIfAborted();
    try {
      return await call();
    } catch (error) {
      throw error instanceof ForgeError ? error : this.abandon(error);
    }
  }

  /** Ends a sandbox that no longer answers as it should, and returns the error to throw. */
  abandon(cause?: unknown): ForgeError {
    void this.kill(cause);
    return this.ended.reason;
  }

  async kill(cause?: unknown): Promise<void> {
    this.#end(cause);
    // If E2B cannot be told, the term runs out.
    this.#released ??= this.machine.kill().finally(this.#onGone);
    await this.#released.catch(() => {});
  }

  /** Calls under way fail as they would on a kill, and must not be taken as a reason for one. */
  async pause(): Promise<void> {
    this.ended.throwIfAborted();
    this.#end();
    const pausing = this.machine.pause();
    this.#released = pausing.catch(() => this.machine.kill()).finally(this.#onGone);
    await this.#released.catch(() => {});
    await pausing.catch(() => this.ended.throwIfAborted());
  }

  #end(cause?: unknown): void {
    clearInterval(this.#renewals);
    const message = "The sandbox has stopped. Try again, and Forge starts a new one.";
    this.#ending.abort(new ForgeError("sandbox_lost", message, { cause }));
  }
}
