import type { ModelMessage } from "ai";
import { describe, expect, onTestFinished, test } from "vitest";
import { complete } from "../../adapters/providers/completion.ts";
import { listModels } from "../../adapters/providers/listing.ts";
import { ProviderId } from "../../contracts/providers.ts";
import { startProvider } from "../support/model.ts";
import { post } from "../support/model-clients.ts";
import { continued, greeting, KEY, MODELS, PROMPT, REQUEST } from "./wire.ts";

const jpeg = (fill: number) => Buffer.concat([Buffer.from([0xff, 0xd8, 0xff, 0xe0]), Buffer.alloc(60_000, fill)]);
const SHOTS = [jpeg(1), jpeg(2)];
const SHOWN: ModelMessage = {
  role: "user",
  content: SHOTS.map((image) => ({ type: "image", image, mediaType: "image/jpeg" })),
};
const calls = [{ name: "write", arguments: { path: "a.ts" } }];

async function meet(provider: ProviderId, sees?: boolean) {
  const server = await startProvider(provider, () => ({ calls }), { models: [{ id: MODELS[provider], sees }] });
  onTestFinished(() => server.close());
  const endpoint = { provider, baseUrl: server.url, apiKey: KEY, model: MODELS[provider] };
  const ask = (messages: ModelMessage[]) => complete(endpoint, { ...REQUEST, messages, maxOutputTokens: 4000 });
  return { ...server, endpoint, ask };
}

describe.each(ProviderId.options)("%s", (provider) => {
  test("takes screenshots straight after a tool's result, and in the history", async () => {
    const { ask, requests, refused } = await meet(provider);
    const answered = continued(await ask([PROMPT]));
    await ask(answered);
    const reply = await ask([...answered, SHOWN]);
    await ask([...answered, SHOWN, ...continued(reply).slice(1)]);
    expect(refused).toEqual([]);
    const [, plain, shown, later] = requests;
    expect(shown!.images.map((image, n) => image.equals(SHOTS[n]!))).toEqual([true, true]);
    expect([shown!.lastText, later!.images]).toEqual(["Done.", []]);
    expect((shown!.tokens - plain!.tokens) / 2400).toBeCloseTo(1, 1);
  });

  test("rejects them for a model that cannot see", async () => {
    const { ask, refused } = await meet(provider, false);
    const answered = continued(await ask([PROMPT]));
    await expect(ask([...answered, SHOWN])).rejects.toMatchObject({ code: "model_rejected" });
    expect(refused).toEqual([expect.stringMatching(/image/i)]);
  });

  test("has a stand-in that refuses bad base64 and a wrong media type", async () => {
    const { ask, requests, refused, url } = await meet(provider);
    await ask([SHOWN]);
    const sent = JSON.stringify(requests[0]!.body);
    await post(provider, url, JSON.parse(sent.replace("/9j/", "!9j/")));
    expect(refused).toEqual([expect.stringContaining("base64")]);
    if (provider === "ollama") return;
    await post(provider, url, JSON.parse(sent.replace("image/jpeg", "image/*")));
    expect(refused[1]).toContain("media type");
  });
});

test.each(["openrouter", "ollama"] as const)("%s's list says whether a model sees", async (provider) => {
  for (const sees of [true, false]) {
    expect(await listModels((await meet(provider, sees)).endpoint)).toMatchObject([{ sees }]);
  }
});

test.each([
  ["devstral-medium", ["tool", "assistant", "user"]],
  ["gpt-5.2", ["assistant", "tool", "user"]],
])("%s gets screenshots after a result as %j", async (model, roles) => {
  const { ask, seen } = await greeting("compatible", { model });
  const parts = [{ type: "tool-call", toolCallId: "call_1", toolName: "write", input: "{}" } as const];
  await ask({ messages: [...continued({ parts, finish: "tool-calls", usage: null }), SHOWN] });
  expect(seen[0]!.body.messages.slice(-3)).toMatchObject(roles.map((role) => ({ role })));
});
