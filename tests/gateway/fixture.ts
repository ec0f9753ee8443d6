import { randomBytes, randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { KEY_VARIABLES, ProviderId } from "../../contracts/providers.ts";
import type { Database } from "../../db/database.ts";
import { ledgerEntries, turns } from "../../db/schema/gateway.ts";
import { projects } from "../../db/schema/projects.ts";
import { runs } from "../../db/schema/runs.ts";
import { users } from "../../db/schema/users.ts";
import { Gateway } from "../../features/gateway/gateway.ts";
import type { Patience } from "../../features/gateway/retry.ts";
import type { CallProgress, InputMessage, ModelCall, ModelReply } from "../../features/gateway/types.ts";
import { type ModelOptions, openModels } from "../../features/models/models.ts";
import { CODER } from "../../features/roles/roles.ts";
import { openTestDatabase } from "../support/database.ts";
import { NO_PROVIDERS } from "../support/forge.ts";
import { type StandInModel, startProvider } from "../support/model.ts";
import type { Server } from "../support/model-server.ts";

export const KEY = "sk-test-0123456789";
const WRITE = {
  name: "write",
  writes: true,
  description: "Writes files.",
  parameters: { type: "object", properties: {} },
};

type Options = Partial<ModelOptions> & { patience?: Partial<Patience>; capUsd?: number };
export const PROVIDERS = ProviderId.options;

export const user = (text: string): InputMessage => ({ role: "user", text });
export const results = ({ calls }: ModelReply): InputMessage[] =>
  calls.length > 0 ? calls.map(({ id }) => ({ role: "tool", callId: id, text: "ok" })) : [user("Go on.")];

/** Closes the server when the test ends. */
export async function during<S extends Server>(starting: Promise<S>) {
  const server = await starting;
  onTestFinished(() => server.close());
  return server;
}

/** The options that make a loopback server the only provider. */
export function aimedAt(provider: ProviderId, { url }: Pick<Server, "url">): Options {
  if (provider === "ollama") return { environment: { OLLAMA_HOST: url } };
  if (provider === "compatible") return { environment: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: url } };
  return { environment: { [KEY_VARIABLES[provider]]: KEY }, urls: { [provider]: url } };
}

/** One database for the file, and for each test an owner, a run and a gateway of its own. */
export function useGateway() {
  let database: Database;
  beforeAll(async () => {
    database = await openTestDatabase();
  });
  afterAll(() => database.close());

  async function open({ patience, capUsd = 5, ...options }: Options) {
    const { db } = database;
    const [ownerId, projectId, runId] = [randomUUID(), randomUUID(), randomUUID()];
    const project = { name: "App", stack: "react", previewKey: projectId, firstRevisionId: "r", headRevisionId: "r" };
    await db.insert(users).values({ id: ownerId });
    await db.insert(projects).values({ id: projectId, ownerId, ...project });
    await db
      .insert(runs)
      .values({ id: runId, ownerId, projectId, prompt: "Build it.", requestHash: "", capUsd, allowanceUsd: capUsd });

    const printed = (["log", "info", "warn", "error"] as const).map((level) => vi.spyOn(console, level));
    onTestFinished(() => {
      const lines = printed.flatMap((spy) => spy.mock.calls);
      vi.restoreAllMocks();
      expect(lines).toEqual([]);
    });

    const settings = {
      db,
      masterKey: randomBytes(32),
      environment: {},
      ...options,
      urls: { ...NO_PROVIDERS, ...options.urls },
    };
    const models = openModels(settings);
    const gateway = new Gateway(models, { firstWaitMs: 1, ...patience });
    const progress: CallProgress[] = [];
    const onProgress = async (event: CallProgress) => void progress.push(event);
    const base = {
      ownerId,
      runId,
      transcript: "build",
      role: CODER,
      system: "Be brief.",
      tools: [WRITE],
      onProgress,
    };

    async function ask(turn = 0, input = [user("Hello.")], extra: Partial<ModelCall> = {}) {
      const call = { ...base, turn, input, ...extra };
      await gateway.call(call);
      return (await gateway.reply(call)).reply;
    }
    const ledger = () =>
      db.select().from(ledgerEntries).where(eq(ledgerEntries.runId, runId)).orderBy(ledgerEntries.id);
    const stored = () => db.select().from(turns).where(eq(turns.runId, runId)).orderBy(turns.turn);
    return { db, settings, models, gateway, ownerId, projectId, runId, progress, ask, ledger, stored };
  }

  async function openWithModel(
    provider: ProviderId,
    answer: Parameters<typeof startProvider>[1],
    { listed, ...options }: Options & { listed?: StandInModel[] } = {},
  ) {
    const apiKey = provider === "ollama" ? undefined : KEY;
    const server = await during(startProvider(provider, answer, { apiKey, models: listed }));
    const aimed = aimedAt(provider, server);
    const opened = await open({ ...options, ...aimed, environment: { ...aimed.environment, ...options.environment } });
    return { ...opened, server, requests: server.requests, refused: server.refused };
  }

  return { open, openWithModel };
}
