import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { KeyedProvider, type ProviderCredentials } from "../../contracts/models.ts";
import { ledgerEntries } from "../../db/schema/gateway.ts";
import { providerAccounts } from "../../db/schema/users.ts";
import { removeProvider, saveProvider, testProvider } from "../../features/models/keys.ts";
import { openModels } from "../../features/models/models.ts";
import { changeSettings, describeSettings } from "../../features/models/settings.ts";
import { during, KEY, useGateway } from "../gateway/fixture.ts";
import { startProvider } from "../support/model.ts";
import { sendJson, serve } from "../support/model-server.ts";

const { open } = useGateway();
const guarded = (provider: KeyedProvider = "compatible", text = "Hi.", apiKey = KEY) =>
  during(startProvider(provider, () => ({ text }), { apiKey }));
const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

test("with no key, a call says how to set one up", async () => {
  const { models, ownerId, ask } = await open({});
  expect((await describeSettings(models, ownerId)).model).toBeNull();
  await expect(ask()).rejects.toMatchObject(failure("model_not_configured", "ANTHROPIC_API_KEY"));
});

describe.each(KeyedProvider.options)("a key for %s", (provider) => {
  async function setUp() {
    const server = await guarded(provider);
    const opened = await open(provider === "compatible" ? {} : { urls: { [provider]: server.url } });
    const address = provider === "compatible" ? { baseUrl: server.url } : {};
    const save = (apiKey: string) => saveProvider(opened.models, opened.ownerId, provider, { apiKey, ...address });
    return { ...opened, server, save };
  }

  test("is tested for free, serves every role, and is never shown again", async () => {
    const { db, models, ownerId, server, save, ask } = await setUp();
    const settings = await save(KEY);
    await testProvider(models, ownerId, provider);
    expect(server.requests).toEqual([]);
    expect(new Set(settings.roles.map(({ model }) => model?.split(":")[0]))).toEqual(new Set([provider]));
    expect(JSON.stringify(settings)).not.toContain(KEY);
    const [row] = await db.select().from(providerAccounts).where(eq(providerAccounts.ownerId, ownerId));
    expect(row!.encryptedKey!.includes(KEY)).toBe(false);
    expect((await ask()).text).toBe("Hi.");
  });

  test("is refused when it is wrong, and the one before it stays", async () => {
    const { save, ask } = await setUp();
    await save(KEY);
    const refusal = await save("sk-wrong-key").catch((error) => error);
    expect(refusal.code).toBe("model_key_rejected");
    expect(refusal.message).not.toContain("sk-wrong-key");
    expect((await ask()).text).toBe("Hi.");
  });
});

test("a base URL that names OpenAI is OpenAI, and any other gets the key for itself alone", async () => {
  const { settings } = await open({});
  const providers = (OPENAI_BASE_URL: string) =>
    openModels({ ...settings, urls: {}, environment: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL } }).shared.accounts.map(
      ({ provider, baseUrl }) => `${provider} ${baseUrl}`,
    );
  expect(providers("https://api.openai.com/v1/")).toEqual(["openai https://api.openai.com/v1"]);
  expect(providers("https://api.openai.com.example/v1/chat/completions")).toEqual([
    "compatible https://api.openai.com.example/v1",
  ]);
});

test.each([
  "localhost:11434",
  "ftp://example.com",
  "https://me:secret@example.com/v1",
  "https://example.com?key=secret",
])("the base URL %s is refused without being repeated", async (OPENAI_BASE_URL) => {
  const thrown = await open({ environment: { OPENAI_BASE_URL } }).catch((error) => error);
  expect(thrown).toMatchObject(failure("invalid_config", "OPENAI_BASE_URL"));
  expect(thrown.message).not.toContain("secret");
});

test("an entered key wins over the environment's, a second changes nothing, and removing one takes its choices", async () => {
  const shared = await guarded("compatible", "Environment", "sk-environment");
  const [claude, openAi] = [await guarded("anthropic", "Claude"), await guarded("openai", "OpenAI", "sk-openai")];
  const environment = { OPENAI_API_KEY: "sk-environment", OPENAI_BASE_URL: shared.url };
  const { models, ownerId, ask } = await open({ environment, urls: { anthropic: claude.url, openai: openAi.url } });
  expect((await ask(0)).text).toBe("Environment");

  await saveProvider(models, ownerId, "anthropic", { apiKey: KEY });
  await saveProvider(models, ownerId, "openai", { apiKey: "sk-openai" });
  expect((await ask(1)).text).toBe("Claude");

  await changeSettings(models, ownerId, { defaultModel: "claude-haiku-5-5", roles: { coder: "claude-opus-5-6" } });
  expect(await removeProvider(models, ownerId, "anthropic")).toMatchObject({ defaultModel: null });
  expect((await ask(2)).text).toBe("OpenAI");
  expect([shared, claude, openAi].flatMap(({ refused }) => refused.filter((why) => /sk-/.test(why)))).toEqual([]);
});

test("a key is put to use even when FORGE_MODEL names another provider's model", async () => {
  const urls = { gemini: (await guarded("gemini")).url };
  const { models, ownerId, ask } = await open({ environment: { FORGE_MODEL: "gpt-5.2" }, urls });
  await expect(ask()).rejects.toMatchObject(failure("model_not_configured", "gpt-5.2 needs OpenAI"));
  expect((await saveProvider(models, ownerId, "gemini", { apiKey: KEY })).model).toBe("gemini:gemini-3.8-flash");
});

test("a server's key stays while its model is changed, and does not follow to another URL", async () => {
  const [first, second] = [await guarded(), await guarded()];
  const { models, ownerId } = await open({});
  const save = (credentials: ProviderCredentials) => saveProvider(models, ownerId, "compatible", credentials);
  await save({ baseUrl: first.url, apiKey: KEY });
  expect((await save({ baseUrl: first.url, model: "gpt-6-luna" })).model).toBe("compatible:gpt-6-luna");
  await expect(save({ baseUrl: second.url })).rejects.toMatchObject({ code: "model_key_rejected" });
});

test("a provider's key cannot be pointed at another address", async () => {
  const { models, ownerId } = await open({});
  const saving = saveProvider(models, ownerId, "anthropic", { apiKey: KEY, baseUrl: (await guarded()).url });
  await expect(saving).rejects.toMatchObject({ code: "invalid_request" });
});

test("a stored key opens only for its master key, its owner, its provider and its URL", async () => {
  const { db, settings, models, ownerId } = await open({});
  const other = await open({ masterKey: settings.masterKey });
  const modelOf = async (given = models, owner = ownerId) => (await describeSettings(given, owner)).model;
  await saveProvider(models, ownerId, "compatible", { apiKey: KEY, baseUrl: (await guarded()).url });
  const mine = eq(providerAccounts.ownerId, ownerId);
  const [row] = await db.select().from(providerAccounts).where(mine);
  expect(await modelOf()).toBe("compatible:gpt-5.2");

  expect(await modelOf(openModels({ ...settings, masterKey: randomBytes(32) }))).toBeNull();
  await db.insert(providerAccounts).values({ ...row!, ownerId: other.ownerId });
  expect(await modelOf(other.models, other.ownerId)).toBeNull();
  const changes = [
    { baseUrl: (await guarded()).url },
    { provider: "openai" as const },
    { encryptedKey: Buffer.alloc(3) },
  ];
  for (const change of changes) {
    await db
      .update(providerAccounts)
      .set({ ...row, ...change })
      .where(mine);
    expect(await modelOf()).toBeNull();
  }
});

describe("testing a compatible server", () => {
  async function save(baseUrl: string, apiKey = KEY, model?: string) {
    const { db, models, ownerId } = await open({});
    const outcome = await saveProvider(models, ownerId, "compatible", { apiKey, baseUrl, model }).catch(
      (error) => error,
    );
    expect((await describeSettings(models, ownerId)).model === null).toBe(outcome instanceof Error);
    const entries = await db.select().from(ledgerEntries).where(eq(ledgerEntries.ownerId, ownerId));
    return Object.assign(outcome, { entries });
  }

  test("an unknown model is named, with those on offer", async () => {
    const outcome = await save((await guarded()).url, KEY, "gpt-9");
    expect(outcome).toMatchObject(failure("model_not_found", 'no model "gpt-9". It offers gpt-5.2'));
  });

  test("its only model needs no naming, but one of several does", async () => {
    const offering = (...ids: string[]) =>
      during(startProvider("compatible", () => ({ text: "OK" }), { apiKey: KEY, models: ids.map((id) => ({ id })) }));
    expect((await save((await offering("mistral")).url)).model).toBe("compatible:mistral");
    expect(await save((await offering("cheap", "dear")).url)).toMatchObject(failure("model_not_found", "cheap, dear"));
  });

  test("a URL that nothing answers is named", async () => {
    const server = await guarded();
    await server.close();
    expect(await save(server.url)).toMatchObject(failure("model_unavailable", `${server.url} is unavailable`));
  });

  test("a web page is not taken for an API", async () => {
    const site = await during(serve((_, response) => response.writeHead(200, { "content-type": "text/html" }).end()));
    expect(await save(site.url)).toMatchObject(failure("model_rejected", "web page"));
  });

  test.each([
    ["open to anyone", 200],
    ["missing", 404],
  ])("where the model list is %s, a completion decides, and is in the ledger", async (_name, status) => {
    const server = await during(
      serve(({ url, headers }, response) => {
        if (url === "/v1/models")
          return sendJson(response, status, status === 200 ? { data: [{ id: "q:latest" }] } : {});
        if (headers.authorization !== `Bearer ${KEY}`) return sendJson(response, 401, { error: "Who are you?" });
        response.end(`data: ${JSON.stringify({ choices: [{ delta: { content: "OK" }, finish_reason: "stop" }] })}\n\n`);
      }),
    );
    expect(await save(server.url, "sk-wrong", "q")).toMatchObject(failure("model_key_rejected", "Who are you?"));
    expect(await save(server.url, KEY, "q")).toMatchObject({
      model: "compatible:q",
      entries: [{ role: "key-check", costUsd: null }],
    });
  });
});
