import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ProviderId } from "../../contracts/providers.ts";
import { begin, block, candidate, chat, frame, HELLO, messageStart, streaming, wired } from "./wire.ts";

const HI = [{ type: "text", text: "Hi." }];

/** A reply of "Hi." that reports these counts, or `whole` in place of the report. */
function reporting(provider: ProviderId, input: unknown, output: unknown, cached?: unknown, whole?: { is: unknown }) {
  const { start, end } = HELLO[provider];
  const report = (usage: object) => (whole ? whole.is : usage);
  switch (provider) {
    case "openai": {
      const usage = report({
        input_tokens: input,
        output_tokens: output,
        input_tokens_details: { cached_tokens: cached },
      });
      return [...start, { type: "response.completed", response: { usage } }];
    }
    case "anthropic":
      return [
        { ...messageStart(), message: { usage: report({ input_tokens: input, cache_read_input_tokens: cached }) } },
        ...block(0, { type: "text", text: "" }, { type: "text_delta", text: "Hi." }),
        { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: report({ output_tokens: output }) },
        { type: "message_stop" },
      ];
    case "gemini": {
      const counts = { promptTokenCount: input, candidatesTokenCount: output, cachedContentTokenCount: cached };
      return [{ ...candidate([{ text: "Hi." }], "STOP"), usageMetadata: report(counts) }];
    }
    case "ollama":
      return [...start, { done: true, prompt_eval_count: input, eval_count: output }];
    default: {
      const prompt_tokens_details = { cached_tokens: cached, cache_write_tokens: cached };
      const usage = report({ prompt_tokens: input, completion_tokens: output, prompt_tokens_details });
      return [...start, ...end, { choices: [], usage }];
    }
  }
}

describe.each(ProviderId.options)("%s", (provider) => {
  test.each([
    [120.25, 3.5, { inputTokens: 121, outputTokens: 4 }],
    ["120", "3", { inputTokens: 120, outputTokens: 3 }],
    [2 ** 31 - 1, 0, { inputTokens: 2 ** 31 - 1, outputTokens: 0 }],
    [-1, -1, null],
    [120, -1, null],
    [2 ** 31, 3, null],
    ["many", 3, null],
    [null, null, null],
  ])("counts of %j and %j are %j", async (input, output, usage) => {
    const { ask } = await streaming(provider, reporting(provider, input, output));
    expect(await ask()).toMatchObject({ parts: HI, finish: "stop", usage });
  });

  test("no report of usage costs the reply, or gives a count out of range", async () => {
    let events: unknown[] = [];
    const { ask } = await wired(provider, (response) => begin(provider, response).end(frame(provider, events)));
    const count = fc.oneof(fc.nat(), fc.nat(999).map(String), fc.double(), fc.jsonValue({ maxDepth: 1 }));
    const whole = fc.option(fc.record({ is: fc.option(count, { nil: undefined }) }), { nil: undefined, freq: 2 });
    const property = fc.asyncProperty(count, count, count, whole, async (...reported) => {
      events = reporting(provider, ...reported);
      const { parts, usage } = await ask();
      expect(parts).toMatchObject(HI);
      if (!usage) return;
      const { inputTokens, outputTokens, cachedTokens, cacheWriteTokens } = usage;
      for (const each of [inputTokens, outputTokens, cachedTokens, cacheWriteTokens])
        expect(each & 0x7fffffff).toBe(each);
      expect(cachedTokens + cacheWriteTokens).toBeLessThanOrEqual(inputTokens);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe.each(["compatible", "openrouter"] as const)("a stream from %s", (provider) => {
  const usage = { prompt_tokens: 120, completion_tokens: 3 };
  const call = { tool_calls: [{ index: 0, id: "call_1", function: { name: "write", arguments: "{}" } }] };
  const done = async (events: unknown[], ending = "data: [DONE]\n\n") =>
    (await wired(provider, (response) => begin(provider, response).end(frame(provider, events) + ending))).ask();

  test.each([{ usage }, { choices: null, usage }])("may end in %j", async (last) => {
    const reply = await done([chat({ content: "Hi." }, "stop"), last]);
    expect(reply).toMatchObject({ parts: HI, usage: { inputTokens: 120, outputTokens: 3 } });
  });

  test.each(["data: [DONE]\n\n", "data:[DONE]\r\n\r\n", "data: [DONE]"])("is finished by %j", async (ending) => {
    expect(await done([chat({ content: "Hi." }, "")], ending)).toMatchObject({ parts: HI, finish: "stop" });
    expect(await done([chat(call)], ending)).toMatchObject({ parts: [{ input: "{}" }], finish: "tool-calls" });
  });

  test("keeps the reason that it gives", async () => {
    expect((await done([chat({ content: "Hi." }, "length"), chat({}, "")])).finish).toBe("length");
  });

  test.each([{ content: "" }, { reasoning: "Hm." }])("is no reply with only %j and no reason", async (delta) => {
    await expect(done([chat(delta)])).rejects.toMatchObject({ code: "model_unavailable" });
  });
});
