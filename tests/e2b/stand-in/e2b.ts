import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { Sandbox } from "e2b";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { buildRoutes } from "./builds.ts";
import { Hosted } from "./hosted.ts";
import { bootMachine, type Image, type Machine } from "./machine.ts";
import { createProxy } from "./proxy.ts";

const ENVD_VERSION = "0.5.2";
/** In seconds, up to the smallest plan's hour. */
const Timeout = z.int().min(0).max(3600);
const NewSandbox = z.strictObject({
  templateID: z.string(),
  timeout: Timeout.default(300),
  autoPause: z.literal(false).optional(),
  metadata: z.record(z.string(), z.string()).optional(),
  network: z.strictObject({ allowPublicTraffic: z.boolean().optional() }).optional(),
});

export type StandIn = Awaited<ReturnType<typeof startE2b>>;

function refuse(code: 400 | 401 | 404 | 409 | 429, message: string): never {
  throw new HTTPException(code, { res: Response.json({ code, message }, { status: code }) });
}

function valid<T>(schema: z.ZodType<T>, body: unknown): T {
  const { data, error } = schema.safeParse(body);
  return error ? refuse(400, error.message) : data;
}

async function listen(server: Server) {
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A local E2B: its API on one port, and on another the proxy that leads into sandboxes. */
export async function startE2b(images: Record<string, Image> = { forge: {} }) {
  const apiKey = `e2b_${randomBytes(20).toString("hex")}`;
  const folder = mkdtempSync(join(tmpdir(), "forge-e2b-"));
  const templates = new Map(Object.entries(images));
  const sandboxes = new Map<string, Hosted>();
  /** What a test may change about the service. */
  const plan = { maxRunning: 20, privateTraffic: true, answersRenewals: true };

  const inState = (state: Hosted["state"]) => [...sandboxes.values()].filter((sandbox) => sandbox.state === state);
  function find(id: string) {
    const sandbox = sandboxes.get(id);
    return sandbox && sandbox.state !== "gone" ? sandbox : refuse(404, `Sandbox "${id}" does not exist`);
  }
  function host(machine: Machine, isPublic: boolean) {
    const sandbox = new Hosted(machine, isPublic);
    sandboxes.set(sandbox.id, sandbox);
    return sandbox;
  }
  const view = ({ id, envdToken, trafficToken }: Hosted) => ({
    sandboxID: id,
    envdVersion: ENVD_VERSION,
    envdAccessToken: envdToken,
    trafficAccessToken: trafficToken,
  });

  async function runAsRoot(machine: Machine, line: string) {
    const { id, envdToken } = host(machine, false);
    const client = new Sandbox({ sandboxId: id, envdVersion: ENVD_VERSION, envdAccessToken: envdToken, sandboxUrl });
    return client.commands
      .run(line, { user: "root", timeoutMs: 0 })
      .then(
        () => null,
        (error) => String(error.stderr),
      )
      .finally(() => sandboxes.delete(id));
  }

  const app = new Hono()
    .use(async (c, next) => {
      // An upload's address is its own permission.
      const allowed = c.req.path.startsWith("/storage/") || c.req.header("x-api-key") === apiKey;
      return allowed ? next() : refuse(401, "Invalid API key");
    })
    .post("/v2/sandboxes", async (c) => {
      const { templateID, timeout, network } = valid(NewSandbox, await c.req.json());
      const image = templates.get(templateID) ?? refuse(404, `template '${templateID}' not found`);
      if (inState("running").length >= plan.maxRunning) refuse(429, "You have reached the maximum of sandboxes");
      const sandbox = host(await bootMachine(image), network?.allowPublicTraffic !== false || !plan.privateTraffic);
      sandbox.expireIn(timeout);
      return c.json(view(sandbox), 201);
    })
    .post("/v2/sandboxes/:id/connect", async (c) => {
      const { timeout } = valid(z.strictObject({ timeout: Timeout.default(300) }), await c.req.json());
      const sandbox = find(c.req.param("id"));
      const wasPaused = sandbox.state === "paused";
      if (wasPaused) sandbox.resume();
      sandbox.expireIn(timeout);
      return c.json(view(sandbox), wasPaused ? 201 : 200);
    })
    .post("/sandboxes/:id/timeout", async (c) => {
      if (!plan.answersRenewals) return c.json({ code: 500, message: "Error setting the timeout" }, 500);
      const { timeout } = valid(z.strictObject({ timeout: Timeout }), await c.req.json());
      const sandbox = find(c.req.param("id"));
      if (sandbox.state === "paused") refuse(404, "The sandbox is not running");
      sandbox.renewals += 1;
      sandbox.expireIn(timeout);
      return c.body(null, 204);
    })
    .post("/sandboxes/:id/pause", (c) => {
      const sandbox = find(c.req.param("id"));
      if (sandbox.state === "paused") refuse(409, "The sandbox is already paused");
      sandbox.pause();
      return c.body(null, 204);
    })
    .delete("/sandboxes/:id", async (c) => {
      await find(c.req.param("id")).kill();
      return c.body(null, 204);
    })
    .route("/", buildRoutes(folder, templates, runAsRoot));

  const api = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const proxy = createProxy(sandboxes);
  const [apiUrl, sandboxUrl] = await Promise.all([listen(api), listen(proxy)]);

  return {
    account: { apiKey, apiUrl, sandboxUrl, template: "forge" },
    env: { E2B_API_KEY: apiKey, E2B_API_URL: apiUrl, E2B_SANDBOX_URL: sandboxUrl },
    plan,
    inState,
    async close() {
      await Promise.all([...sandboxes.values()].map((sandbox) => sandbox.kill()));
      for (const server of [api, proxy]) server.close().closeAllConnections();
      rmSync(folder, { recursive: true });
    },
  };
}
