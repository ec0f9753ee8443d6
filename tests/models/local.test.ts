import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { runs } from "../../db/schema/runs.ts";
import { changeLocal, testLocal } from "../../features/models/local.ts";
import { changeSettings, describeSettings, listChoices } from "../../features/models/settings.ts";
import { NAMER } from "../../features/roles/roles.ts";
import { aimedAt, during, useGateway, user } from "../gateway/fixture.ts";
import { type StandInModel, startProvider } from "../support/model.ts";
import { serve } from "../support/model-server.ts";

const { open, openWithModel } = useGateway();
const startOllama = (models?: StandInModel[]) =>
  during(startProvider("ollama", () => ({ text: "Local." }), { models }));

test("a running Ollama is found with no settings, and lists only what runs there, the best first", async () => {
  const { models, ownerId } = await open({ urls: { ollama: (await startOllama()).url } });
  expect((await testLocal(models, ownerId, {})).models).toMatchObject([
    { ref: "ollama:qwen3-coder:30b", price: { input: 0, output: 0 }, contextTokens: 32_768 },
    { ref: "ollama:qwen2.5-coder:1.5b" },
  ]);
  expect((await describeSettings(models, ownerId)).model).toBeNull();
  expect((await changeLocal(models, ownerId, { on: true })).model).toBe("ollama:qwen3-coder:30b");
  expect((await changeLocal(models, ownerId, { on: false })).model).toBeNull();
});

test("OLLAMA_HOST alone is enough, as the address that Ollama was told to listen on", async () => {
  const { port } = new URL((await startOllama()).url);
  const { models, ownerId, ask } = await open({ environment: { OLLAMA_HOST: `0.0.0.0:${port}` } });
  expect((await ask()).text).toBe("Local.");
  await changeLocal(models, ownerId, { on: false, contextTokens: 65_536 });
  expect((await ask(1)).text).toBe("Local.");
});

test("while it is on, no other provider hears anything, whatever is chosen, and nothing is charged", async () => {
  const heard: unknown[] = [];
  const hosted = await during(serve(({ url }, response) => response.writeHead(500).end(String(heard.push(url)))));
  const { db, models, ownerId, runId, ask, ledger } = await open({ ...aimedAt("openai", hosted), capUsd: 0.000001 });
  await changeLocal(models, ownerId, { on: true, url: (await startOllama()).url });
  await changeSettings(models, ownerId, { defaultModel: "gpt-5.2", roles: { namer: "openai:gpt-6-luna" } });
  await db.update(runs).set({ model: "openai:gpt-5.2" }).where(eq(runs.id, runId));

  await ask(0);
  await ask(1);
  await ask(0, [user("Name it.")], { transcript: "namer", role: NAMER });
  expect(new Set((await listChoices(models, ownerId)).models.map(({ provider }) => provider))).toEqual(
    new Set(["ollama"]),
  );
  expect((await ledger()).map(({ costUsd }) => costUsd)).toEqual([0, 0, 0]);
  expect(heard).toEqual([]);
});

test("turning it on takes over even a call that is being retried", async () => {
  const { url } = await startOllama();
  const { models, ownerId, ask, requests } = await openWithModel("anthropic", async () => {
    await changeLocal(models, ownerId, { on: true, url });
    return { status: 529, error: { message: "Overloaded" } };
  });
  expect((await ask()).text).toBe("Local.");
  expect(requests).toHaveLength(1);
});

test("when Ollama goes away the call fails rather than go elsewhere, and it can still be turned off", async () => {
  const ollama = await startOllama();
  const { models, ownerId, ask, requests } = await openWithModel("openai", () => ({ text: "Hosted." }));
  await changeLocal(models, ownerId, { on: true, url: ollama.url });
  await ollama.close();
  await expect(ask()).rejects.toMatchObject({
    code: "model_unavailable",
    message: expect.stringContaining(ollama.url),
  });
  expect(requests).toEqual([]);
  await changeLocal(models, ownerId, { on: false });
  expect((await ask()).text).toBe("Hosted.");
});

test("it stays off when Ollama has no model, or the one named runs in Ollama's cloud", async () => {
  const { models, ownerId } = await open({});
  const turnOn = async (listed: StandInModel[], model?: string) =>
    changeLocal(models, ownerId, { on: true, url: (await startOllama(listed)).url, model });
  await expect(turnOn([])).rejects.toThrow("ollama pull");
  await expect(turnOn([{ id: "here" }, { id: "big:cloud", remote: true }], "big:cloud")).rejects.toThrow(
    "no local model",
  );
  expect((await describeSettings(models, ownerId)).local.on).toBe(false);
});

test("a tunnel's token is kept for its URL, and does not follow to another", async () => {
  const { models, ownerId } = await open({});
  const [tunnel, other] = [await startOllama(), await startOllama()];
  await changeLocal(models, ownerId, { on: true, url: tunnel.url, apiKey: "me:secret" });
  expect((await changeLocal(models, ownerId, { on: true, contextTokens: 8192 })).local).toMatchObject({ hasKey: true });
  expect((await changeLocal(models, ownerId, { on: true, url: other.url })).local).toMatchObject({ hasKey: false });
});

test.each([
  [undefined, 262_144, 32_768],
  [65_536, 262_144, 65_536],
  [65_536, 8192, 8192],
])("with a setting of %s, a model that takes %i is run at %i, and nothing is dropped", async (setting, most, sent) => {
  const { ask, requests, refused } = await openWithModel("ollama", () => ({ text: "Hi." }), {
    listed: [{ id: "coder", contextTokens: most }],
    environment: { FORGE_CONTEXT_TOKENS: setting },
  });
  await ask(0, [user("More than Ollama's default window holds. ".repeat(430))]);
  expect(requests[0]!.tokens).toBeGreaterThan(4096);
  expect(requests[0]!.body).toMatchObject({ options: { num_ctx: sent }, truncate: false });
  expect(refused).toEqual([]);
});
