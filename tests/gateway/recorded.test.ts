import { describe, expect, test } from "vitest";
import { play, providerOf, RECORDINGS, signaturesIn } from "../providers/recordings.ts";
import { serve } from "../support/model-server.ts";
import { aimedAt, during, useGateway } from "./fixture.ts";

const FAILURES: Record<string, string> = {
  "openai/chat-404-model.json": "model_not_found",
  "openai/responses-midstream-quota-error.sse": "model_out_of_credit",
  "openai/responses-401.json": "model_key_rejected",
  "openai/responses-400-context.json": "model_context_full",
  "anthropic/401.json": "model_key_rejected",
  "anthropic/400-context.json": "model_context_full",
  "gemini/400-bad-key.json": "model_key_rejected",
  "gemini/429-quota.json": "model_unavailable",
  "openrouter/midstream-error.sse": "model_rejected",
  "openrouter/429-upstream.json": "model_unavailable",
  "deepseek/400-context-octet-stream.json": "model_context_full",
  "groq/midstream-event-error.sse": "model_unavailable",
};
const FINISHES: Record<string, string> = {
  length: "length",
  MAX_TOKENS: "length",
  refusal: "refused",
  SAFETY: "refused",
};

const { open } = useGateway();

describe.each([
  ["whole", false],
  ["in single bytes", true],
])("%s", (_name, byteByByte) => {
  // A suite with no tests in it would count as a failure.
  if (RECORDINGS.length === 0) test.skip("recorded replies, which are not on this machine");

  test.each(RECORDINGS)("$file", async (recording) => {
    const { file, expected } = recording;
    const provider = providerOf(recording);
    const server = await during(
      serve((request, response) =>
        // The gateway also asks for the list of models, which was not recorded.
        request.method === "GET" ? response.writeHead(404).end() : play(recording, response, byteByByte),
      ),
    );
    const { ask, ledger, stored } = await open({ ...aimedAt(provider, server), patience: { retries: 0 } });

    if (expected.error) {
      const message = expect.stringContaining(expected.error.message);
      await expect(ask()).rejects.toMatchObject({ code: FAILURES[file], message });
      expect([await ledger(), await stored()]).toEqual([[], []]);
      return;
    }
    expect(await ask()).toMatchObject({
      text: expected.refusal ?? expected.text,
      calls: expected.toolCalls.map(({ id, name, arguments: input }) => ({
        id: id ?? expect.any(String),
        name,
        input,
        problem: null,
      })),
      finish: expected.refusal ? "refused" : (FINISHES[expected.finishReason ?? ""] ?? "stop"),
    });

    const { input, output, reasoning, cachedInput, costUsd } = expected.usage;
    const cachedTokens = cachedInput ?? 0;
    expect(await ledger()).toMatchObject([
      {
        inputTokens: input + (provider === "anthropic" ? cachedTokens : 0),
        outputTokens: (output ?? 0) + (provider === "gemini" ? (reasoning ?? 0) : 0),
        cachedTokens,
        ...(costUsd === null ? {} : { costUsd }),
      },
    ]);
    const kept = JSON.stringify(await stored());
    expect(signaturesIn(recording).filter((signature) => kept.includes(signature))).toHaveLength(expected.signatures);
  });
});
