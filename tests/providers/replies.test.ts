import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import type { Completion } from "../../adapters/providers/types.ts";
import type { ProviderId } from "../../contracts/providers.ts";
import {
  begin,
  block,
  candidate,
  chat,
  continued,
  frame,
  greeting,
  HELLO,
  KEY,
  messageEnd,
  messageStart,
  streaming,
  TOOL,
  wired,
} from "./wire.ts";

const ARGUMENTS = '{"path":"a.ts"}';
const chatCall = (written: string, fields = {}) => ({
  tool_calls: [
    { index: 0, id: "call_1", type: "function", function: { name: "write", arguments: written }, ...fields },
  ],
});
const toolUse = (index: number, partial_json: string) =>
  block(
    index,
    { type: "tool_use", id: "call_1", name: "write", input: {} },
    { type: "input_json_delta", partial_json },
  );
const callsIn = ({ parts }: Completion) => parts.filter((part) => part.type === "tool-call");

/** The reply, and the body of the request that sends it back. */
async function roundTrip(provider: ProviderId, events: unknown[]) {
  const { ask, seen } = await streaming(provider, events);
  const reply = await ask();
  await ask({ messages: continued(reply) });
  return { reply, body: seen[1]!.body };
}

describe("OpenAI", () => {
  const item = (output_index: number, added: object, done: object, ...between: object[]) => [
    { type: "response.output_item.added", output_index, item: added },
    ...between,
    { type: "response.output_item.done", output_index, item: { ...added, ...done } },
  ];

  test("nothing is stored, and encrypted reasoning and the phase go back", async () => {
    const usage = {
      input_tokens: 100,
      input_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 },
      output_tokens: 9,
    };
    const text = { type: "response.output_text.delta", output_index: 1, item_id: "m", delta: "Hi." };
    const { reply, body } = await roundTrip("openai", [
      ...item(0, { type: "reasoning", id: "r", encrypted_content: "early" }, { encrypted_content: "final" }),
      ...item(1, { type: "message", id: "m", phase: "commentary" }, {}, text),
      { type: "response.completed", response: { usage } },
    ]);
    expect(reply.usage).toEqual({ inputTokens: 100, cachedTokens: 60, cacheWriteTokens: 30, outputTokens: 9 });
    expect(body).toMatchObject({ store: false, include: ["reasoning.encrypted_content"], tools: [{ strict: false }] });
    expect(body.input.slice(2, 4)).toMatchObject([
      { type: "reasoning", encrypted_content: "final" },
      { role: "assistant", phase: "commentary" },
    ]);
  });
});

describe("Anthropic", () => {
  test("a request asks for caching, has an output limit and no sampling settings", async () => {
    const { ask, seen } = await greeting("anthropic");
    await ask({ maxOutputTokens: 9000 });
    await ask();
    expect(seen.map(({ body }) => body.max_tokens)).toEqual([9000, expect.any(Number)]);
    expect(seen[0]!.body.cache_control).toEqual({ type: "ephemeral" });
    expect(Object.keys(seen[0]!.body).filter((name) => /temperature|top_/.test(name))).toEqual([]);
  });

  test("thinking goes back block for block, and the cache counts as input", async () => {
    const thinking = { type: "thinking", thinking: "" };
    const signed = (signature: string) => ({ type: "signature_delta", signature });
    const { reply, body } = await roundTrip("anthropic", [
      messageStart({ input_tokens: 5, cache_read_input_tokens: 900, cache_creation_input_tokens: 95 }),
      ...block(0, thinking, { type: "thinking_delta", thinking: " Hm.\n" }, signed("one")),
      ...block(1, { type: "redacted_thinking", data: "opaque" }),
      ...block(2, thinking, signed("two")),
      ...toolUse(3, ARGUMENTS),
      ...messageEnd("tool_use"),
    ]);
    expect(reply.usage).toEqual({ inputTokens: 1000, cachedTokens: 900, cacheWriteTokens: 95, outputTokens: 7 });
    expect(body.messages[1].content).toEqual([
      { type: "thinking", thinking: " Hm.\n", signature: "one" },
      { type: "redacted_thinking", data: "opaque" },
      { type: "thinking", thinking: "", signature: "two" },
      { type: "tool_use", id: "call_1", name: "write", input: { path: "a.ts" } },
    ]);
  });
});

describe("Gemini", () => {
  const functionCall = { id: "call_1", name: "write", args: { path: "a.ts" } };

  test("each signature goes back on its own part, even an empty one", async () => {
    const parts = [
      { text: "Hm.", thought: true, thoughtSignature: "a" },
      { text: "Hi.", thoughtSignature: "b" },
      { functionCall, thoughtSignature: "c" },
      { functionCall: { ...functionCall, id: "call_2" } },
      { text: "", thoughtSignature: "d" },
    ];
    const { body } = await roundTrip("gemini", [...parts.map((part) => candidate([part])), candidate([], "STOP")]);
    expect(body.contents[1]).toEqual({ role: "model", parts });
  });

  test("however text and signatures are spread over parts, all go back in order", async () => {
    let events: unknown[] = [];
    const { ask, seen } = await wired("gemini", (response) => begin("gemini", response).end(frame("gemini", events)));
    const piece = fc.record({ text: fc.string({ maxLength: 3 }), thought: fc.boolean(), signed: fc.boolean() });
    const gist = (parts: { text: string; thought?: boolean; thoughtSignature?: string }[]) => ({
      text: parts.map(({ text, thought }) => (thought ? "" : text)).join(""),
      signatures: parts.flatMap(({ thoughtSignature }) => thoughtSignature ?? []),
    });
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 6 }), async (pieces) => {
      const parts = pieces.map(({ signed, ...part }, n) => ({
        ...part,
        thoughtSignature: signed ? `s${n}` : undefined,
      }));
      events = [...parts.map((part) => candidate([part])), candidate([{ functionCall }], "STOP")];
      await ask({ messages: continued(await ask()) });
      expect(gist(seen.at(-1)!.body.contents[1].parts.slice(0, -1))).toEqual(gist(parts));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test("a tool's schema keeps only the keywords that Gemini accepts, and every property", async () => {
    const { ask, seen } = await greeting("gemini");
    const shape = z.object({
      pattern: z.string().min(1).regex(/a/),
      const: z.array(z.literal("x")).max(3).default([]),
    });
    await ask({ tools: [{ ...TOOL, parameters: z.toJSONSchema(shape, { io: "input" }) }] });
    const properties = {
      pattern: { type: "string" },
      const: { type: "array", maxItems: 3, items: { type: "string", enum: ["x"] } },
    };
    const parametersJsonSchema = { type: "object", properties, required: ["pattern"] };
    expect(seen[0]!.body.tools).toEqual([
      { functionDeclarations: [{ name: "write", description: TOOL.description, parametersJsonSchema }] },
    ]);
  });

  test.each(["MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "OTHER"])("%s is worth another try", async (reason) => {
    const { ask } = await streaming("gemini", [{ candidates: [{ finishReason: reason }] }]);
    await expect(ask()).rejects.toMatchObject({ code: "model_unavailable", detail: expect.stringContaining(reason) });
  });

  test.each([
    ...["SAFETY", "RECITATION", "PROHIBITED_CONTENT", "LANGUAGE"].map((reason) => candidate([], reason)),
    { promptFeedback: { blockReason: "OTHER" } },
  ])("%j is a refusal", async (event) => {
    const { ask } = await streaming("gemini", [event]);
    expect(await ask()).toEqual({ parts: [], finish: "content-filter", usage: null });
  });

  test("a model's name stays one segment of the URL", async () => {
    const { ask, seen } = await greeting("gemini", { model: "models/../a?b" });
    await ask();
    expect(seen[0]!.url).toBe("/models/..%2Fa%3Fb:streamGenerateContent?alt=sse");
  });

  test("thoughts count as output", async () => {
    const usageMetadata = {
      promptTokenCount: 50,
      cachedContentTokenCount: 20,
      candidatesTokenCount: 3,
      thoughtsTokenCount: 4,
    };
    const { ask } = await streaming("gemini", [{ ...candidate([{ text: "Hi." }], "STOP"), usageMetadata }]);
    expect((await ask()).usage).toEqual({ inputTokens: 50, cachedTokens: 20, cacheWriteTokens: 0, outputTokens: 7 });
  });
});

describe("OpenRouter", () => {
  const thought = (fields: object) => ({ type: "reasoning.text", format: "anthropic-claude-v1", index: 0, ...fields });

  test("tools are required of the host, and Claude is asked to cache", async () => {
    const [claude, other] = [await greeting("openrouter"), await greeting("openrouter", { model: "openai/gpt-5.2" })];
    await claude.ask();
    await other.ask({ tools: [] });
    const extras = [claude, other].map(({ seen }) => [seen[0]!.body.provider, seen[0]!.body.cache_control]);
    expect(extras).toEqual([
      [{ require_parameters: true }, { type: "ephemeral" }],
      [undefined, undefined],
    ]);
  });

  test("reasoning details go back whole, whatever their kind and whenever they came", async () => {
    const late = { type: "reasoning.encrypted", format: "unheard-of-v9", id: "call_1", data: "opaque", index: 2 };
    const pieces = [
      thought({ text: "One ", signature: "" }),
      thought({ text: "thought." }),
      thought({ signature: "first" }),
      thought({ text: "Another.", signature: "second" }),
    ];
    const { body } = await roundTrip("openrouter", [
      ...pieces.map((piece) => chat({ reasoning: "Hm.", reasoning_details: [piece] })),
      chat(chatCall(ARGUMENTS)),
      chat({ reasoning_details: [late] }, "tool_calls"),
    ]);
    expect(body.messages[2]).toEqual({
      role: "assistant",
      content: null,
      tool_calls: [{ id: "call_1", type: "function", function: { name: "write", arguments: ARGUMENTS } }],
      reasoning_details: [thought({ text: "One thought.", signature: "first" }), pieces[3], late],
    });
  });

  test("Claude's thinking that was cut off before its signature does not go back", async () => {
    const { body } = await roundTrip("openrouter", [
      chat({ reasoning: "Hm", reasoning_details: [thought({ text: "Hm" })] }, "length"),
    ]);
    expect(JSON.stringify(body)).not.toContain("Hm");
  });

  test.each([
    [{ cost: 0.5, is_byok: false, cost_details: { upstream_inference_cost: 0.5 } }, 0.5],
    [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
    [{ cost: 0.25, is_byok: true }, undefined],
    [{ cost: 0 }, 0],
    [{ cost: null }, undefined],
  ])("%j costs %s", async (fields, costUsd) => {
    const prompt_tokens_details = { cached_tokens: 6, cache_write_tokens: 3 };
    const usage = { prompt_tokens: 10, completion_tokens: 2, prompt_tokens_details, ...fields };
    const { ask } = await streaming("openrouter", [chat({ content: "Hi." }, "stop"), { choices: [], usage }]);
    expect((await ask()).usage).toEqual({
      inputTokens: 10,
      cachedTokens: 6,
      cacheWriteTokens: 3,
      outputTokens: 2,
      costUsd,
    });
  });

  test("a finish reason of error is no reply", async () => {
    const { ask } = await streaming("openrouter", [chat({ content: "Hi" }, "error")]);
    await expect(ask()).rejects.toMatchObject({ code: "model_unavailable" });
  });
});

describe("a compatible server", () => {
  test.each(["reasoning", "reasoning_content"])("gets its %s back under that name alone", async (field) => {
    const { reply, body } = await roundTrip("compatible", [chat({ [field]: "Hm." }), chat({ content: "Hi." }, "stop")]);
    expect(body.messages[2]).toEqual({ role: "assistant", content: "Hi.", [field]: "Hm." });
    expect(reply.usage).toBeNull();
  });

  test.each([
    ["gpt-5.2", "max_completion_tokens"],
    ["gpt-oss-120b", "max_tokens"],
  ])("is given %s's output limit as %s", async (model, field) => {
    const { ask, seen } = await greeting("compatible", { model });
    await ask({ maxOutputTokens: 4000 });
    expect(Object.entries(seen[0]!.body).filter(([name]) => name.startsWith("max_"))).toEqual([[field, 4000]]);
  });

  test("gets Gemini's signature back", async () => {
    const extra_content = { google: { thought_signature: "opaque" } };
    const { body } = await roundTrip("compatible", [chat(chatCall(ARGUMENTS, { extra_content }), "stop")]);
    expect(body.messages[2].tool_calls).toMatchObject([{ extra_content }]);
  });
});

describe("Ollama", () => {
  test("the window is set, and nothing may be dropped to fit it", async () => {
    const { ask, seen } = await greeting("ollama");
    await ask({ maxOutputTokens: 4000 });
    const options = { num_ctx: 32_768, num_predict: 4000 };
    const tools = [{ type: "function", function: TOOL }];
    expect(seen).toMatchObject([{ url: "/api/chat", body: { options, truncate: false, shift: false, tools } }]);
  });

  test.each([
    [undefined, undefined],
    [KEY, `Bearer ${KEY}`],
    ["me:pä:ss", `Basic ${Buffer.from("me:pä:ss").toString("base64")}`],
  ])("the key %s is sent as %s", async (apiKey, authorization) => {
    const { ask, seen } = await greeting("ollama", { apiKey });
    await ask();
    expect(seen[0]!.headers.authorization).toBe(authorization);
  });

  test("calls with no ids get their own, and go back with the thinking and their results", async () => {
    const call = { function: { name: "write", arguments: { path: "a.ts" } } };
    const { reply, body } = await roundTrip("ollama", [
      { message: { content: "", thinking: "Hm." } },
      { message: { content: "", tool_calls: [call, call] } },
      { done: true, done_reason: "stop", prompt_eval_count: 12, eval_count: 3 },
    ]);
    const ids = [...new Set(callsIn(reply).map(({ toolCallId }) => toolCallId))];
    expect(reply).toMatchObject({ finish: "tool-calls", usage: { inputTokens: 12, outputTokens: 3 } });
    expect(ids).toHaveLength(2);
    expect(body.messages.slice(2)).toEqual([
      { role: "assistant", content: "", thinking: "Hm.", tool_calls: ids.map((id) => ({ id, ...call })) },
      ...ids.map((id) => ({ role: "tool", tool_name: "write", tool_call_id: id, content: "Done." })),
    ]);
  });

  test("pictures are bare base64", async () => {
    const { ask, seen } = await greeting("ollama");
    const images = [Buffer.from("png"), "cG5n", "data:image/png;base64,cG5n"];
    await ask({ messages: [{ role: "user", content: images.map((image) => ({ type: "image", image })) }] });
    expect(seen[0]!.body.messages[1].images).toEqual(["cG5n", "cG5n", "cG5n"]);
  });

  test("a full window is the output limit", async () => {
    const { ask } = await streaming("ollama", [...HELLO.ollama.start, { done: true, done_reason: "length" }]);
    expect((await ask()).finish).toBe("length");
  });
});

const HALF = '{"path":"a';
const openCall = { type: "function_call", id: "f", call_id: "call_1", name: "write", arguments: "" };

test.each<[ProviderId, unknown[]]>([
  ["compatible", [chat(chatCall(HALF), "length")]],
  ["openrouter", [chat(chatCall(HALF), "length")]],
  ["anthropic", [messageStart(), ...toolUse(0, HALF), ...messageEnd("max_tokens")]],
  ["anthropic", [messageStart(), ...toolUse(0, HALF).slice(0, -1), ...messageEnd("max_tokens")]],
  [
    "openai",
    [
      { type: "response.output_item.added", output_index: 0, item: openCall },
      { type: "response.function_call_arguments.delta", output_index: 0, item_id: "f", delta: HALF },
      {
        type: "response.incomplete",
        response: { incomplete_details: { reason: "max_output_tokens" }, usage: { input_tokens: 1, output_tokens: 1 } },
      },
    ],
  ],
])("a call that %s cut off is heard as it streams, and kept as it was written", async (provider, events) => {
  const onArguments = vi.fn(async () => {});
  const reply = await (await streaming(provider, events)).ask({ onArguments });
  expect(reply.finish).toBe("length");
  expect(callsIn(reply)).toMatchObject([{ toolCallId: "call_1", toolName: "write", input: HALF }]);
  expect(onArguments).toHaveBeenCalledWith({ id: "call_1", tool: "write" }, HALF);
});
