import { randomBytes } from "node:crypto";
import http from "node:http";
import https from "node:https";
import { type Duplex, Readable } from "node:stream";
import type { ReadableStream } from "node:stream/web";
import type { z } from "zod";
import { type Request, readReplies } from "../protocol.ts";
import { tunnel } from "./guest/frames.mjs";
import { RELAY_PORT } from "./layout.ts";
import type { Lease } from "./lease.ts";

export type RelayRequest =
  | Extract<Request, { type: "write" | "remove" | "read" | "scan" }>
  | { type: "takePort" }
  | { type: "awaitServer" | "releasePort"; port: number };

const ANSWER_TIMEOUT_MS = 60_000;

/** Forge's end of guest/relay.mjs. The traffic token is used here and nowhere else. */
export class Relay {
  readonly #lease: Lease;
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor(lease: Lease, sandboxUrl: string | undefined) {
    const { machine } = lease;
    this.#lease = lease;
    this.#url = sandboxUrl ?? `https://${machine.getHost(RELAY_PORT)}`;
    this.#headers = {
      "e2b-sandbox-id": machine.sandboxId,
      "e2b-sandbox-port": String(RELAY_PORT),
      "e2b-traffic-access-token": machine.trafficAccessToken ?? "",
    };
  }

  call<T>(request: RelayRequest, result: z.ZodType<T>, maxBytes = 0): Promise<T> {
    const lease = this.#lease;
    return lease.guard(async () => {
      const init = { method: "POST", headers: this.#headers, body: JSON.stringify(request), signal: lease.ended };
      const post = (): Promise<Response> => fetch(this.#url, { ...init, redirect: "error" });
      // The wait for a server has its caller's limit.
      const deadline =
        request.type === "awaitServer" ? undefined : setTimeout(() => lease.abandon(), ANSWER_TIMEOUT_MS);
      try {
        // A kept connection may have been closed meanwhile, and no request does harm when repeated.
        const response = await post().catch(post);
        if (!response.ok) throw new Error(`E2B answered ${response.status}`);
        const body = Readable.fromWeb(response.body as ReadableStream).on("error", () => {});
        const { value: reply } = await readReplies(body, maxBytes + 65_536).next();
        if (reply?.type !== "result") throw new Error("the relay gave no result");
        return result.parse(reply.value);
      } finally {
        clearTimeout(deadline);
      }
    });
  }

  /** A byte stream to a port inside. Like any socket, it reports failure as an event. */
  connectTo(port: number): Duplex {
    const { ended } = this.#lease;
    const stream = tunnel(ended.aborted ? Promise.reject(ended.reason) : this.#upgrade(port), "client");
    const cut = (): void => void stream.destroy(ended.reason);
    ended.addEventListener("abort", cut);
    return stream.on("error", () => {}).on("close", () => ended.removeEventListener("abort", cut));
  }

  #upgrade(port: number): Promise<Duplex> {
    const url = new URL(`/${port}`, this.#url);
    const headers = {
      ...this.#headers,
      connection: "Upgrade",
      upgrade: "websocket",
      "sec-websocket-version": "13",
      "sec-websocket-key": randomBytes(16).toString("base64"),
    };
    return new Promise((resolve, reject) => {
      const request = (url.protocol === "https:" ? https : http).get(url, { headers, timeout: ANSWER_TIMEOUT_MS });
      request.on("error", reject).on("timeout", () => request.destroy(new Error("E2B did not answer.")));
      request.on("upgrade", (_response, socket, head) => {
        socket.setTimeout(0).unshift(head);
        resolve(socket);
      });
      request.on("response", ({ statusCode }) => {
        request.destroy();
        // 502 is the proxy's word for a sandbox, or a relay, that is gone.
        reject(statusCode === 502 ? this.#lease.abandon() : new Error(`The tunnel was refused with ${statusCode}.`));
      });
    });
  }
}
