import { randomBytes } from "node:crypto";
import type { Duplex } from "node:stream";
import type { Machine } from "./machine.ts";

/** One sandbox as E2B's control plane knows it. */
export class Hosted {
  readonly id = `i${randomBytes(10).toString("hex")}`;
  readonly envdToken = randomBytes(32).toString("hex");
  readonly machine: Machine;
  readonly connections = new Set<Duplex>();
  /** Null when its ports are public. */
  trafficToken: string | null;
  state: "running" | "paused" | "gone" = "running";
  renewals = 0;
  #expiry: NodeJS.Timeout | undefined;
  #destroyed: Promise<void> | undefined;

  constructor(machine: Machine, isPublic: boolean) {
    this.machine = machine;
    this.trafficToken = isPublic ? null : randomBytes(32).toString("hex");
  }

  expireIn(seconds: number) {
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.kill(), seconds * 1000);
  }

  /** Its processes are not frozen, but nothing reaches them. */
  pause() {
    this.#leave("paused");
  }

  resume() {
    this.state = "running";
    // E2B does not promise that a token outlasts a pause.
    this.trafficToken &&= randomBytes(32).toString("hex");
  }

  kill() {
    this.#leave("gone");
    this.#destroyed ??= this.machine.destroy();
    return this.#destroyed;
  }

  #leave(state: "paused" | "gone") {
    this.state = state;
    clearTimeout(this.#expiry);
    for (const connection of this.connections) connection.destroy();
  }
}
