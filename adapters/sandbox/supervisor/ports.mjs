import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("node:net").Socket} Socket */

const POLL_MS = 15;
/** A dev server closes its port for a moment when it restarts. */
const RESTART_MS = 3000;

/** The loopback ports that servers are given. */
export class Ports {
  #free;
  /** @type {Set<number>} */
  #taken = new Set();

  /** @param {number[]} ports */
  constructor(ports) {
    this.#free = [...ports];
  }

  /** @returns {Promise<number>} */
  async take() {
    for (let tries = this.#free.length; tries > 0; tries--) {
      const port = this.#free.shift();
      if (port === undefined) break;
      this.#taken.add(port);
      if (await canListen(port)) return port;
      this.release(port);
    }
    throw new Error("every port for servers is in use");
  }

  /** @type {(port: number) => void} */
  release(port) {
    if (this.#taken.delete(port)) this.#free.push(port);
  }

  /**
   * One connection proves little: Vite listens and closes again, just to learn whether the port is free.
   * @type {(port: number) => Promise<boolean>}
   */
  async waitForServer(port) {
    for (let streak = 0; this.#taken.has(port); await sleep(POLL_MS)) {
      streak = (await dialOnce(port))?.destroy() ? streak + 1 : 0;
      if (streak === 2) return true;
    }
    return false;
  }

  /** @type {(port: number) => Promise<Socket | null>} */
  async dial(port) {
    for (
      const deadline = Date.now() + RESTART_MS;
      this.#taken.has(port) && Date.now() < deadline;
      await sleep(POLL_MS)
    ) {
      const socket = await dialOnce(port);
      if (socket) return socket;
    }
    return null;
  }
}

/**
 * A server told to listen on `localhost` may have taken either address.
 * @type {(port: number) => Promise<Socket | null>}
 */
async function dialOnce(port) {
  for (const host of ["127.0.0.1", "::1"]) {
    const socket = connect({ host, port, noDelay: true, allowHalfOpen: true });
    if (await succeeds(once(socket, "connect"))) return socket;
  }
  return null;
}

/** @type {(port: number) => Promise<boolean>} */
async function canListen(port) {
  const server = createServer().listen(port, "127.0.0.1");
  return (await succeeds(once(server, "listening"))) && succeeds(once(server.close(), "close"));
}

/** @type {(attempt: Promise<unknown>) => Promise<boolean>} */
function succeeds(attempt) {
  return attempt.then(
    () => true,
    () => false,
  );
}
