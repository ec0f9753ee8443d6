import type { Command, Sandbox, Service } from "../../adapters/sandbox/sandbox.ts";
import { ForgeError } from "../../contracts/errors.ts";
import { endOf } from "../checks/check.ts";

const START_TIMEOUT_MS = 60_000;

/** A sandbox's dev server. Starting one takes a while, during which the sandbox is free for other work. */
export class DevServer {
  readonly #sandbox: Sandbox;
  readonly #command: Command;
  #current: { config: string; started: Promise<Service>; service?: Service } | undefined;

  constructor(sandbox: Sandbox, command: Command) {
    this.#sandbox = sandbox;
    this.#command = command;
  }

  get running(): Service | undefined {
    return this.#current?.service?.running ? this.#current.service : undefined;
  }

  /** The server that is up or on its way, unless that has exited or was started for another `config`. Throws `preview_failed`. */
  start(config: string): Promise<Service> {
    if (this.#current?.config === config && this.#current.service?.running !== false) return this.#current.started;

    const started = this.stop().then(async () => {
      const service = await this.#sandbox.serve(this.#command, { timeoutMs: START_TIMEOUT_MS });
      if (this.#current?.started === started) this.#current.service = service;
      if (service.running) return service;
      throw new ForgeError("preview_failed", `The dev server did not start:\n${endOf(service.output())}`);
    });
    this.#current = { config, started };
    started.catch(() => {
      if (this.#current?.started === started) this.#current = undefined;
    });
    return started;
  }

  async stop(): Promise<void> {
    const started = this.#current?.started;
    this.#current = undefined;
    await (await started?.catch(() => undefined))?.stop();
  }
}
