import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { complete } from "../../adapters/providers/completion.ts";
import { checkKey, listModels } from "../../adapters/providers/listing.ts";
import type { CompletionRequest } from "../../adapters/providers/types.ts";
import { ProviderId } from "../../contracts/providers.ts";
import { type Reply, startProvider } from "../support/model.ts";
import { continued, KEY, MODELS, PROMPT, REQUEST, TOOL } from "./wire.ts";

const WINDOW = 32_768;
const Input = z.object({
  path: z.string().min(1).regex(/^src/),
  edit: z.discriminatedUnion("kind", [z.object({ kind: z.literal("add") }), z.object({ kind: z.literal("cut") })]),
  links: z.record(z.string(), z.url()).optional(),
});
const tools = [
  { ...TOOL, parameters: z.toJSONSchema(Input) },
  { name: "look", description: "Looks.", parameters: z.toJSONSchema(z.object({})) },
];

describe.each(ProviderId.options)("a strict stand-in for %s", (provider) => {
  async function meet(answer: (turn: number) => Reply) {
    const models = [{ id: MODELS[provider], contextTokens: WINDOW, outputTokens: 8000 }];
    const server = await startProvider(provider, ({ turn }) => answer(turn), { apiKey: KEY, models });
    onTestFinished(() => server.close());
    const endpoint = { provider, baseUrl: server.url, apiKey: KEY, model: MODELS[provider] };
    const ask = (request: Partial<CompletionRequest> = {}, model = endpoint.model) =>
      complete({ ...endpoint, model }, { ...REQUEST, tools, maxOutputTokens: 4000, ...request });
    return { server, endpoint, ask };
  }

  test("accepts every turn of a conversation with its own replies in it", async () => {
    const calls = [
      { name: "write", arguments: { path: "src/é😀.ts", edit: { kind: "add" } } },
      { name: "look", arguments: {} },
    ];
    const script = [{ text: "First.", calls }, { calls }, { text: "Done." }, { text: "Still done." }];
    const { server, ask } = await meet((turn) => script[turn]!);
    const messages = [PROMPT];
    for (const { text = "", calls = [] } of script) {
      const reply = await ask({ messages });
      expect(reply.parts.map((part) => (part.type === "text" ? part.text : "")).join("")).toBe(text);
      const made = reply.parts.filter((part) => part.type === "tool-call");
      expect(made.map((call) => ({ name: call.toolName, arguments: JSON.parse(String(call.input)) }))).toEqual(calls);
      expect(reply.usage?.inputTokens).toBe(server.requests.at(-1)!.tokens);
      messages.push(...continued(reply).slice(1));
    }
    expect(server.refused).toEqual([]);
  });

  test("lists its model, and has its refusals understood", async () => {
    const { endpoint, ask } = await meet(() => ({ text: "Hi." }));
    await checkKey(endpoint);
    expect(await listModels(endpoint)).toMatchObject([{ id: endpoint.model }]);
    await expect(ask({}, "unheard-of")).rejects.toMatchObject({ code: "model_not_found" });
    const long = { role: "user", content: "word ".repeat(WINDOW) } as const;
    await expect(ask({ messages: [long] })).rejects.toMatchObject({ code: "model_context_full" });
  });

  test.skipIf(provider === "ollama")("has a wrong key and an empty account told apart", async () => {
    const { endpoint, ask } = await meet(() => ({ outOfCredit: true }));
    await expect(checkKey({ ...endpoint, apiKey: "sk-wrong" })).rejects.toMatchObject({ code: "model_key_rejected" });
    await expect(ask()).rejects.toMatchObject({ code: "model_out_of_credit" });
  });
});
