import { createHash, createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { MAX_CALL_BYTES } from "../../adapters/engine/inngest-app.ts";
import type { Database } from "../../db/database.ts";
import { engineEvents } from "../../db/schema/engine.ts";
import { openTestDatabase } from "../support/database.ts";
import { gate } from "./contract.ts";
import { startWorkerHost, type WorkerHost } from "./subject.ts";

// A worker's own conduct, against a stand-in that only takes registrations and events. The contract suite has the rest.

const SIGNING_KEY = "ab".repeat(32);
const BEARER = `Bearer ${createHash("sha256").update(SIGNING_KEY, "hex").digest("hex")}`;

let database: Database;
let host: WorkerHost;
let upstream: {
  refusing: RegExp | null;
  refused: string[];
  urls: string[];
  events: { id: string }[];
  offered: string[];
};
let baseUrl: string;

beforeEach(() => {
  upstream = { refusing: null, refused: [], urls: [], events: [], offered: [] };
});

beforeAll(async () => {
  const server = createServer(async (request, response) => {
    const path = request.url ?? "";
    const body = (await json(request)) as { url: string } & { id: string }[];
    if (path === "/e/events") upstream.offered.push(...body.map(({ id }) => id));
    if (upstream.refusing?.test(path)) {
      upstream.refused.push(path);
      return response.writeHead(500).end('{"error":"down"}');
    }
    if (path === "/e/events") upstream.events.push(...body);
    else if (path === "/fn/register" && request.headers.authorization === BEARER) upstream.urls.push(body.url);
    else return response.writeHead(401).end("{}");
    response.end('{"status":200,"ids":[]}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  database = await openTestDatabase();
  host = await startWorkerHost(database, keys(SIGNING_KEY));
  return async () => {
    host.close();
    server.close();
    await database.close();
  };
});

function keys(INNGEST_SIGNING_KEY: string) {
  return { INNGEST_SIGNING_KEY, INNGEST_EVENT_KEY: "events", INNGEST_BASE_URL: baseUrl };
}

function worker(work: () => unknown = () => {}) {
  const { engine, client, db } = host.subject({ id: "app" });
  const handler = vi.fn(work);
  const main = client.createFunction({ id: "main" }, handler);
  return { engine, db, handler, start: () => engine.start(client, [main]) };
}

/** Its keys are in order, as the signature requires. */
const CALL = JSON.stringify({
  ctx: { attempt: 0, run_id: "run" },
  event: { data: {}, name: "go" },
  events: [],
  steps: {},
});

function signature(body: string, key = SIGNING_KEY, ageSeconds = 0) {
  const time = Math.round(Date.now() / 1000) - ageSeconds;
  return { "x-inngest-signature": `t=${time}&s=${createHmac("sha256", key).update(`${body}${time}`).digest("hex")}` };
}

function post(headers: Record<string, string> = signature(CALL), body: BodyInit = CALL) {
  return fetch(`${host.url}?fnId=app-main&stepId=step`, {
    method: "POST",
    headers,
    body,
    duplex: "half",
  } as RequestInit);
}

describe("calls", () => {
  it("runs a function for a signed call alone, even with INNGEST_DEV in the environment", async () => {
    vi.stubEnv("INNGEST_DEV", "1");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { start, handler } = worker();
    await start();
    const refused = await Promise.all([
      post({}),
      post({ "x-inngest-signature": "nonsense" }),
      post(signature(CALL, "cd".repeat(32))),
      post(signature(CALL, SIGNING_KEY, 600)),
      post(signature(CALL), CALL.replace("go", "stop")),
      post(signature(CALL), "{not json"),
    ]);
    expect(refused.map(({ status }) => status)).toEqual([401, 401, 401, 401, 401, 401]);
    expect(handler).not.toHaveBeenCalled();
    expect((await post()).status).toBe(200);
    expect(handler).toHaveBeenCalledOnce();
  });

  it.each(["GET", "PUT", "DELETE"])("tells an unsigned %s nothing, and registers nothing for it", async (method) => {
    await worker().start();
    for (const headers of [{}, signature("", "cd".repeat(32))]) {
      const response = await fetch(host.url, { method, headers });
      expect([response.status, await response.json()]).toEqual([401, { message: "Unauthorized" }]);
      expect(response.headers.has("x-inngest-sdk")).toBe(false);
    }
    expect(upstream.urls).toEqual([host.url]);
  });

  it("registers its own address, whatever address a signed PUT came to", async () => {
    await worker().start();
    await fetch(host.url.replace("/api/inngest", "/elsewhere"), { method: "PUT", headers: signature("") });
    expect(upstream.urls).toEqual([host.url, host.url]);
  });

  it("refuses a body past the limit, whether or not its length is declared", async () => {
    await worker().start();
    const body = new Blob([Buffer.alloc(MAX_CALL_BYTES + 1, " ")]);
    expect((await post(signature(CALL), body)).status).toBe(413);
    expect((await post(signature(CALL), body.stream())).status).toBe(413);
  });

  it("answers 503 before the start, to a call that a stop cuts short, and after it", async () => {
    const shutdown = gate();
    const { engine, start, handler } = worker(() => shutdown.opened);
    expect((await post()).status).toBe(503);
    await start();
    const underWay = post();
    await expect.poll(() => handler).toHaveBeenCalled();
    await engine.stop();
    shutdown.open();
    expect([(await underWay).status, (await post()).status]).toEqual([503, 503]);
  });
});

describe("the server", () => {
  it("is sent no event until it has taken the registration", async () => {
    upstream.refusing = /register/;
    const { engine, db, start } = worker();
    await engine.send(db, { name: "go", data: { n: 1 } });
    await start();
    await expect.poll(() => upstream.refused.length).toBeGreaterThan(1);
    expect(upstream.offered).toEqual([]);
    upstream.refusing = null;
    await expect.poll(() => upstream.events).toMatchObject([{ name: "go", data: { n: 1 } }]);
  });

  it("is offered an event under one id until it takes it", async () => {
    const { engine, db, start } = worker();
    await start();
    upstream.refusing = /^\/e\//;
    await engine.send(db, { name: "go", data: {} });
    // More often than the SDK tries by itself.
    await expect.poll(() => upstream.refused.length).toBeGreaterThan(5);
    upstream.refusing = null;
    await expect.poll(() => db.$count(engineEvents)).toBe(0);
    expect(upstream.events).toMatchObject([...new Set(upstream.offered)].map((id) => ({ id })));
  });

  it("stops the start by refusing the signing key", async () => {
    const other = await startWorkerHost(database, keys("cd".repeat(32)));
    onTestFinished(other.close);
    const { engine, client } = other.subject();
    await expect(engine.start(client, [])).rejects.toThrow("refused INNGEST_SIGNING_KEY");
  });
});
