import { randomBytes } from "node:crypto";
import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { providerKeys } from "../../db/schema/users.ts";
import { Gateway } from "../../features/gateway/gateway.ts";
import { startModel } from "../support/model.ts";
import { startResponsesModel } from "../support/model-responses.ts";
import { sendJson, serve } from "../support/model-server.ts";
import { during, KEY, useGateway } from "./fixture.ts";

const { open } = useGateway();
const NONE = { source: null, model: "gpt-5.2", baseUrl: null };
const guarded = (text = "Hi.", apiKey = KEY) => during(startModel(() => ({ text }), { apiKey }));
const failure = (code: string, words: string) => ({ code, message: expect.stringContaining(words) });

test("with no key, a call says how to set one up", async () => {
  const { gateway, ownerId, ask } = await open({ environment: { apiKey: "", baseUrl: "", model: "" } });
  expect(await gateway.status(ownerId)).toEqual(NONE);
  await expect(ask()).rejects.toMatchObject(failure("model_not_configured", "OPENAI_API_KEY"));
});

test("a base URL that names OpenAI is OpenAI, and any other needs no key", async () => {
  const { settings, ownerId } = await open({});
  const status = (baseUrl: string) =>
    new Gateway({ ...settings, openAiUrl: undefined, environment: { baseUrl } }).status(ownerId);
  expect(await status("https://api.openai.com/v1/")).toEqual(NONE);
  const lookalike = "https://api.openai.com.example/v1";
  expect(await status(lookalike)).toEqual({ source: "environment", model: "gpt-5.2", baseUrl: lookalike });
});

test.each([
  "localhost:11434",
  "ftp://example.com",
  "https://me:secret@example.com/v1",
  "https://example.com?key=secret",
])("the base URL %s is refused without being repeated", async (baseUrl) => {
  const thrown = await open({ environment: { baseUrl } }).catch((error) => error);
  expect(thrown).toMatchObject(failure("invalid_config", "OPENAI_BASE_URL"));
  expect(thrown.message).not.toContain("secret");
});

test("a stored key wins over the environment's, and each key goes only to its own URL", async () => {
  const [theirs, mine] = [await guarded("Environment", "sk-environment"), await guarded("Stored")];
  const openAi = await during(startResponsesModel(() => ({ text: "OpenAI" }), { apiKey: "sk-openai" }));
  const environment = { apiKey: "sk-environment", baseUrl: theirs.url, model: "gpt-6-luna" };
  const { gateway, ownerId, ask } = await open({ environment, openAiUrl: openAi.url });
  expect((await ask(0)).text).toBe("Environment");

  const status = await gateway.saveCredentials(ownerId, { apiKey: KEY, baseUrl: mine.url });
  expect(status).toEqual({ source: "stored", model: "gpt-5.2", baseUrl: mine.url });
  expect((await ask(1)).text).toBe("Stored");

  expect(await gateway.saveCredentials(ownerId, { apiKey: "sk-openai" })).toEqual({ ...NONE, source: "stored" });
  expect((await ask(2)).text).toBe("OpenAI");
  expect([theirs, mine, openAi].map(({ requests }) => requests.length)).toEqual([1, 1, 1]);
});

test("the environment's model applies to a key entered for the same server", async () => {
  const { gateway, ownerId } = await open({ environment: { model: "gpt-6-luna" }, openAiUrl: (await guarded()).url });
  expect((await gateway.saveCredentials(ownerId, { apiKey: KEY })).model).toBe("gpt-6-luna");
  expect((await gateway.saveCredentials(ownerId, { apiKey: KEY, model: "gpt-6.2-sol" })).model).toBe("gpt-6.2-sol");
});

test("a stored key opens only for its master key, its owner and its URL", async () => {
  const { db, settings, gateway, ownerId } = await open({});
  const other = await open({ masterKey: settings.masterKey });
  await gateway.saveCredentials(ownerId, { apiKey: KEY, baseUrl: (await guarded()).url });
  const mine = eq(providerKeys.ownerId, ownerId);
  const [row] = await db.select().from(providerKeys).where(mine);
  expect(row!.encryptedKey.includes(KEY)).toBe(false);

  expect(await new Gateway({ ...settings, masterKey: randomBytes(32) }).status(ownerId)).toEqual(NONE);
  await db.insert(providerKeys).values({ ...row!, ownerId: other.ownerId });
  expect(await other.gateway.status(other.ownerId)).toEqual(NONE);
  for (const change of [{ baseUrl: (await guarded()).url }, { encryptedKey: Buffer.alloc(3) }]) {
    await db
      .update(providerKeys)
      .set({ ...row, ...change })
      .where(mine);
    expect(await gateway.status(ownerId)).toEqual(NONE);
  }
});

describe("testing a key", () => {
  async function save(baseUrl: string, apiKey = KEY, model?: string) {
    const { gateway, ownerId } = await open({});
    const outcome = await gateway.saveCredentials(ownerId, { apiKey, baseUrl, model }).catch((error) => error);
    expect((await gateway.status(ownerId)).source).toBe(outcome instanceof Error ? null : "stored");
    return outcome;
  }

  test("a wrong key is named as the cause, and not repeated", async () => {
    expect(await save((await guarded()).url, "sk-wrong")).toMatchObject(failure("model_key_rejected", "[key]"));
  });

  test("an unknown model is named, with those on offer", async () => {
    const outcome = await save((await guarded()).url, KEY, "gpt-9");
    expect(outcome).toMatchObject(failure("model_rejected", 'no model "gpt-9". It offers gpt-5.2'));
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
  ])("where the model list is %s, a completion decides", async (_name, status) => {
    const server = await during(
      serve(({ url, headers }, response) => {
        if (url === "/v1/models")
          return sendJson(response, status, status === 200 ? { data: [{ id: "q:latest" }] } : {});
        if (headers.authorization !== `Bearer ${KEY}`) return sendJson(response, 401, { error: "Who are you?" });
        response.end(`data: ${JSON.stringify({ choices: [{ delta: { content: "OK" }, finish_reason: "stop" }] })}\n\n`);
      }),
    );
    expect(await save(server.url, "sk-wrong", "q")).toMatchObject(failure("model_key_rejected", "Who are you?"));
    expect(await save(server.url, KEY, "q")).toEqual({ source: "stored", model: "q", baseUrl: server.url });
  });
});
