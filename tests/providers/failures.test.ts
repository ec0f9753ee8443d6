import { expect, test } from "vitest";
import type { ProviderId } from "../../contracts/providers.ts";
import { HELLO, streaming, wired } from "./wire.ts";

async function refused(provider: ProviderId, status: number, body: unknown, headers = {}, apiKey?: string) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const { ask } = await wired(
    provider,
    (response) => response.writeHead(status, headers).end(text),
    apiKey ? { apiKey } : {},
  );
  return ask().catch((thrown) => thrown);
}

const said = (message: string, fields = {}) => ({ error: { message, ...fields } });
const OVER_QUOTA = "You exceeded your current quota, please check your plan and billing details.";
const quota = (violation: object) =>
  said("Quota exceeded.", { code: 429, details: [{ violations: [violation] }, { retryDelay: "48s" }] });

test.each<[ProviderId, number, unknown, string]>([
  ["openai", 429, said("No.", { type: "insufficient_quota" }), "out_of_credit"],
  ["openai", 429, said("No.", { code: "credit_balance_exhausted" }), "out_of_credit"],
  ["openai", 429, said("No.", { code: "organization_usage_limit_exceeded" }), "out_of_credit"],
  ["openai", 429, said("No.", { code: "api_key_spend_limit_exceeded" }), "out_of_credit"],
  ["openai", 429, said("Slow.", { code: "rate_limit_exceeded" }), "unavailable"],
  ["openai", 429, said("Request too large for gpt-5.2 on tokens per min (TPM): Limit 30000."), "rejected"],
  ["openai", 404, said("No.", { code: "model_not_found" }), "not_found"],
  ["openai", 404, said("Invalid URL (POST /v1/models/responses)"), "rejected"],
  ["openai", 403, said("Country not supported"), "rejected"],
  ["openai", 408, said("Late."), "unavailable"],
  ["openai", 409, said("Busy."), "unavailable"],
  ["anthropic", 402, said("Pay.", { type: "billing_error" }), "out_of_credit"],
  ["anthropic", 400, said("Your credit balance is too low to access the Anthropic API."), "out_of_credit"],
  ["anthropic", 400, said("You have reached your specified workspace API usage limits."), "out_of_credit"],
  ["anthropic", 429, said("Capped.", { type: "rate_limit_error" }), "out_of_credit"],
  ["anthropic", 429, said("Capped.", { details: { error_code: "enforced_spend_limit_reached" } }), "out_of_credit"],
  ["anthropic", 404, said("model: claude-9", { type: "not_found_error" }), "not_found"],
  ["anthropic", 413, said("Too large.", { type: "request_too_large" }), "context_full"],
  ["anthropic", 529, said("Overloaded", { type: "overloaded_error" }), "unavailable"],
  ["gemini", 400, said("No.", { details: [{ reason: "API_KEY_INVALID" }] }), "key_rejected"],
  ["gemini", 403, said("Your API key was reported as leaked."), "key_rejected"],
  ["gemini", 429, quota({ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }), "out_of_credit"],
  ["gemini", 429, quota({ quotaId: "RequestsPerMinute", quotaValue: "0" }), "out_of_credit"],
  ["gemini", 429, said("Quota exceeded for metric: requests, limit: 0, model: gemini-4-argon"), "out_of_credit"],
  ["gemini", 429, [quota({ quotaId: "RequestsPerMinute", quotaValue: "10" })], "unavailable"],
  ["gemini", 404, said("models/gemini-9 is not found for API version v1beta"), "not_found"],
  ["openrouter", 402, said("Insufficient credits", { code: 402 }), "out_of_credit"],
  ["openrouter", 403, said("Key limit exceeded (total limit).", { code: 403 }), "out_of_credit"],
  ["openrouter", 403, said("Flagged by moderation", { code: 403 }), "rejected"],
  ["openrouter", 400, said("a/b is not a valid model ID", { code: 400 }), "not_found"],
  ["openrouter", 404, said("No endpoints found that support tool use.", { code: 404 }), "rejected"],
  ["ollama", 404, { error: "model 'qwen3:8b' not found" }, "not_found"],
  ["ollama", 404, "404 page not found", "rejected"],
  ["ollama", 400, { error: "gemma:2b does not support tools" }, "rejected"],
  ["ollama", 500, { error: "model requires more system memory (9 GiB) than is available (4 GiB)" }, "rejected"],
  ["ollama", 500, { error: "error parsing tool call" }, "unavailable"],
  ["compatible", 429, said(OVER_QUOTA), "out_of_credit"],
  ["gemini", 429, said(OVER_QUOTA, { code: 429 }), "out_of_credit"],
  ["gemini", 429, said(OVER_QUOTA, { details: [{ violations: [{ quotaId: "RequestsPerMinute" }] }] }), "unavailable"],
  ["compatible", 400, said("No.", { type: "budget_exceeded", code: "400" }), "out_of_credit"],
  ["compatible", 403, said("Insufficient credits"), "out_of_credit"],
  ["compatible", 429, said("insufficient balance"), "out_of_credit"],
  ["compatible", 413, "<html>Request Entity Too Large</html>", "context_full"],
  ["compatible", 413, said("Request too large"), "context_full"],
  ["compatible", 413, said("Request too large for model `q` on tokens per minute (TPM): Limit 6000"), "rejected"],
  ["compatible", 500, said("image input is not supported - hint: you may need to provide the mmproj"), "rejected"],
  ["compatible", 500, said("q is not a multimodal model"), "rejected"],
  ["compatible", 404, said("This model does not support images."), "rejected"],
  ["compatible", 401, { detail: "Who are you?" }, "key_rejected"],
  ["compatible", 502, "<html>Bad Gateway</html>", "unavailable"],
])("%s's %i %j is model_%s", async (provider, status, body, code) => {
  expect(await refused(provider, status, body)).toMatchObject({ code: `model_${code}` });
});

test.each<[ProviderId, unknown, number | undefined]>([
  ["openai", said("Too much.", { code: "context_length_exceeded" }), undefined],
  ["anthropic", said("prompt is too long: 250000 tokens > 200000 maximum"), 200_000],
  ["anthropic", said("input length and `max_tokens` exceed context limit: 190000 + 64000 > 200000, decrease"), 200_000],
  [
    "gemini",
    said("The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."),
    1_048_576,
  ],
  [
    "openrouter",
    said("This endpoint's maximum context length is 131072 tokens. However, you requested 140000"),
    131_072,
  ],
  [
    "openrouter",
    said("Provider returned error", {
      metadata: { raw: JSON.stringify(said("prompt is too long: 9 tokens > 8 maximum")) },
    }),
    8,
  ],
  ["compatible", said("context length exceeded"), undefined],
  ["compatible", said("Context window exceeded"), undefined],
  ["compatible", said("maximum context length is 99999999999 tokens", { n_ctx: -1 }), undefined],
  ["ollama", { error: "the input length exceeds the context length" }, undefined],
  ["ollama", { error: "prompt too long; exceeded max context length by 12 tokens" }, undefined],
  ["ollama", { error: JSON.stringify(said("Too much.", { type: "exceed_context_size_error", n_ctx: 4096 })) }, 4096],
  [
    "compatible",
    said("request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it"),
    8192,
  ],
  ["compatible", { object: "error", message: "This model's maximum context length is 32768 tokens." }, 32_768],
  ["compatible", said("The decoder prompt (length 5000) is longer than the maximum model length of 4096."), 4096],
  [
    "compatible",
    {
      error:
        "Trying to keep the first 9000 tokens. However, the model is loaded with context length of only 4096 tokens",
    },
    4096,
  ],
  [
    "compatible",
    { error: "The number of tokens to keep is greater than the context length (n_keep: 9000>= n_ctx: 4096)." },
    4096,
  ],
])("%s's %j is a full context, of %s tokens, as a status or in a stream", async (provider, body, contextTokens) => {
  const expected = { code: "model_context_full", contextTokens };
  expect(await refused(provider, 400, body)).toMatchObject(expected);
  if (!["compatible", "openrouter", "ollama"].includes(provider)) return;
  const { ask } = await streaming(provider, [body]);
  await expect(ask()).rejects.toMatchObject(expected);
});

test.each<[ProviderId, number, unknown, object, number]>([
  ["openai", 429, said("Slow."), { "retry-after": "2" }, 2000],
  ["openai", 429, said("Slow."), { "retry-after": "2", "retry-after-ms": "1500" }, 1500],
  ["openai", 503, said("Down."), { "retry-after": new Date(0).toUTCString() }, 0],
  ["anthropic", 429, said("Slow.", { type: "rate_limit_error" }), { "retry-after": "30" }, 30_000],
  ["gemini", 429, quota({ quotaId: "TokensPerMinute" }), {}, 48_000],
  ["gemini", 429, said(OVER_QUOTA, { details: [{ retryDelay: "7s" }] }), {}, 7000],
  ["compatible", 429, said(OVER_QUOTA), { "retry-after": "4" }, 4000],
  ["compatible", 429, said(`${OVER_QUOTA} Please retry in 2.5s.`), {}, 2500],
  ["compatible", 429, said(`${OVER_QUOTA} Please retry in 250ms.`), {}, 250],
  ["openrouter", 402, said("In flight.", { code: 402 }), { "retry-after": "1" }, 1000],
  ["ollama", 429, { error: "Slow." }, { "retry-after": "3" }, 3000],
])("%s's %i %j with %j asks for %i ms", async (provider, status, body, headers, retryAfterMs) => {
  expect(await refused(provider, status, body, headers)).toMatchObject({ code: "model_unavailable", retryAfterMs });
});

test.each([
  [
    "This request requires more credits, or fewer max_tokens. You requested up to 64000 tokens, but can only afford 2666.",
    2666,
  ],
  ["Insufficient credits", undefined],
])("OpenRouter's %j leaves %s tokens affordable, as a status or in a stream", async (message, affordableTokens) => {
  const [body, expected] = [said(message, { code: 402 }), { code: "model_out_of_credit", affordableTokens }];
  expect(await refused("openrouter", 402, body)).toMatchObject(expected);
  await expect((await streaming("openrouter", [body])).ask()).rejects.toMatchObject(expected);
});

test("x-should-retry overrules the status, but not an empty account", async () => {
  const code = async (status: number, advice: string, fields = {}) =>
    (await refused("openai", status, said("No.", fields), { "x-should-retry": advice })).code;
  expect(await code(500, "false")).toBe("model_rejected");
  expect(await code(400, "true")).toBe("model_unavailable");
  expect(await code(429, "true", { type: "insufficient_quota" })).toBe("model_out_of_credit");
});

test.each<[ProviderId, unknown, string]>([
  ["anthropic", { type: "error", ...said("Said.", { type: "rate_limit_error" }) }, "unavailable"],
  ["anthropic", { type: "error", ...said("Said.", { type: "invalid_request_error" }) }, "rejected"],
  ["anthropic", { type: "error", ...said("Said.", { type: "billing_error" }) }, "out_of_credit"],
  [
    "openai",
    { type: "response.failed", sequence_number: 1, response: said("Said.", { code: "server_error" }) },
    "unavailable",
  ],
  [
    "openai",
    { type: "error", sequence_number: 1, code: "insufficient_quota", message: "Said.", param: null },
    "out_of_credit",
  ],
  ["gemini", said("Said.", { code: 400, status: "INVALID_ARGUMENT" }), "rejected"],
  ["openrouter", said("Said.", { code: 402 }), "out_of_credit"],
  ["compatible", { error: "Said." }, "unavailable"],
])("%s's event %j is model_%s, first or later", async (provider, event, code) => {
  for (const before of [[], HELLO[provider].start]) {
    const { ask } = await streaming(provider, [...before, event]);
    await expect(ask()).rejects.toMatchObject({ code: `model_${code}`, detail: "Said." });
  }
});

test.each<[ProviderId, RegExp]>([
  ["openai", /^OpenAI rejected the API key: No\. .*Settings.*OPENAI_API_KEY/],
  ["anthropic", /^Anthropic .*ANTHROPIC_API_KEY/],
  ["gemini", /^Gemini .*GEMINI_API_KEY/],
  ["openrouter", /^OpenRouter .*OPENROUTER_API_KEY/],
  ["compatible", /^The model server at http:\/\/127.*OPENAI_API_KEY/],
  ["ollama", /^Ollama at http:\/\/127.*user:password/],
])("%s's refusal of a key names it and where the key goes", async (provider, message) => {
  expect((await refused(provider, 401, said("No"))).message).toMatch(message);
});

test("a model that Ollama lacks comes with the command that pulls it", async () => {
  expect((await refused("ollama", 404, { error: "model not found" })).message).toContain("ollama pull qwen3:8b");
});

test("a password is hidden in each of its forms, even where a long message is cut", async () => {
  const forms = `me:hunter22 hunter22 ${btoa("me:hunter22")}`;
  expect((await refused("ollama", 401, forms, {}, "me:hunter22")).detail).toBe("[key] [key] [key].");
  expect((await refused("ollama", 401, `${"x".repeat(594)}hunter22`, {}, "me:hunter22")).detail).not.toContain("hunt");
});

test.each<[ProviderId, unknown, string, RegExp]>([
  ["openrouter", said("It is down.", { code: 502 }), "unavailable", /^It is down/],
  ["compatible", { error: "Unexpected endpoint or method." }, "rejected", /^Unexpected endpoint/],
  ["compatible", { choices: [{ message: { content: "Hi." } }] }, "rejected", /does not stream/],
])("%s's 200 with the document %j is model_%s", async (provider, body, code, detail) => {
  const thrown = await refused(provider, 200, body, { "content-type": "application/json" });
  expect(thrown).toMatchObject({ code: `model_${code}`, detail: expect.stringMatching(detail) });
});
