import { randomBytes, randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import type { Database } from "../../db/database.ts";
import { ledgerEntries, turns } from "../../db/schema/gateway.ts";
import { projects } from "../../db/schema/projects.ts";
import { runs } from "../../db/schema/runs.ts";
import { users } from "../../db/schema/users.ts";
import { Gateway } from "../../features/gateway/gateway.ts";
import type { CallProgress, InputMessage, ModelCall, ModelReply } from "../../features/gateway/types.ts";
import { openTestDatabase } from "../support/database.ts";
import { startModel } from "../support/model.ts";
import { startResponsesModel } from "../support/model-responses.ts";
import { type ModelRequest, type Reply, type Server, serve } from "../support/model-server.ts";

export const KEY = "sk-test-0123456789";
const WRITE = {
  name: "write",
  writes: true,
  description: "Writes files.",
  parameters: { type: "object", properties: {} },
};

type Options = Partial<ConstructorParameters<typeof Gateway>[0]>;
export type Api = "chat" | "responses";
export const APIS: Api[] = ["chat", "responses"];

export const user = (text: string): InputMessage => ({ role: "user", text });
export const results = ({ calls }: ModelReply): InputMessage[] =>
  calls.length > 0 ? calls.map(({ id }) => ({ role: "tool", callId: id, text: "ok" })) : [user("Go on.")];

/** Closes the server when the test ends. */
export async function during<S extends Server>(starting: Promise<S>) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** The options that aim one of the two protocols at a loopback server. */
export const aimedAt = (api: Api, { url }: Server): Options =>
  api === "chat" ? { environment: { apiKey: KEY, baseUrl: url } } : { environment: { apiKey: KEY }, openAiUrl: url };

/** One database for the file, and for each test an owner, a run and a gateway of its own. */
export function useGateway() {
  let database: Database;
  beforeAll(async () => {
    database = await openTestDatabase();
  });
  afterAll(() => database.close());

  async function open(options: Options) {
    const { db } = database;
    const [ownerId, projectId, runId] = [randomUUID(), randomUUID(), randomUUID()];
    const project = { name: "App", stack: "react", previewKey: projectId, firstRevisionId: "r", headRevisionId: "r" };
    await db.insert(users).values({ id: ownerId });
    await db.insert(projects).values({ id: projectId, ownerId, ...project });
    await db.insert(runs).values({ id: runId, ownerId, projectId, prompt: "Build it.", requestHash: "" });

    const printed = (["log", "info", "warn", "error"] as const).map((level) => vi.spyOn(console, level));
    onTestFinished(() => {
      const lines = printed.flatMap((spy) => spy.mock.calls);
      vi.restoreAllMocks();
      expect(lines).toEqual([]);
    });

    const patience = { firstWaitMs: 1, ...options.patience };
    // A test that leaves a URL out reaches this server, not the real OpenAI.
    const nowhere = await during(serve((_request, response) => response.writeHead(404).end()));
    const defaults = { db, masterKey: randomBytes(32), environment: {}, openAiUrl: nowhere.url };
    const settings = { ...defaults, ...options, patience };
    const gateway = new Gateway(settings);
    const progress: CallProgress[] = [];
    const onProgress = async (event: CallProgress) => void progress.push(event);
    const base = {
      ownerId,
      runId,
      transcript: "build",
      role: "coder",
      system: "Be brief.",
      tools: [WRITE],
      onProgress,
    };

    async function ask(turn = 0, input = [user("Hello.")], extra: Partial<ModelCall> = {}) {
      const call = { ...base, turn, input, ...extra };
      await gateway.call(call);
      return gateway.reply(call);
    }
    const ledger = () =>
      db.select().from(ledgerEntries).where(eq(ledgerEntries.runId, runId)).orderBy(ledgerEntries.id);
    const stored = () => db.select().from(turns).where(eq(turns.runId, runId));
    return { db, settings, gateway, ownerId, projectId, runId, progress, ask, ledger, stored };
  }

  async function openWithModel(api: Api, answer: (request: ModelRequest<unknown>) => Reply | Promise<Reply>) {
    const start = api === "chat" ? startModel : startResponsesModel;
    const model = await during<Server & { requests: ModelRequest<unknown>[] }>(start(answer, { apiKey: KEY }));
    return { ...(await open(aimedAt(api, model))), requests: model.requests };
  }

  return { open, openWithModel };
}
