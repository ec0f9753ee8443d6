import { eq } from "drizzle-orm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { KEY_VARIABLES } from "../../contracts/providers.ts";
import { runs } from "../../db/schema/runs.ts";
import { cutToTokens, estimateTokens } from "../../features/gateway/tokens.ts";
import type { InputMessage, ModelReply } from "../../features/gateway/types.ts";
import { startProvider } from "../support/model.ts";
import { serve } from "../support/model-server.ts";
import { extendsRequest } from "../support/prefix.ts";
import { aimedAt, during, KEY, PROVIDERS, results, useGateway, user } from "./fixture.ts";

const { open, openWithModel } = useGateway();
const RULE = "Never use the colour purple.";
const reading = (...paths: string[]) => ({ calls: paths.map((path) => ({ name: "write", arguments: { path } })) });
const answers = ({ calls }: ModelReply, text: string): InputMessage[] =>
  calls.map(({ id }) => ({ role: "tool", callId: id, text }));
const named = (id: string, contextTokens: number, outputTokens = contextTokens) => ({
  listed: [{ id, contextTokens, outputTokens }],
  environment: { FORGE_MODEL: id },
});

describe.each(PROVIDERS)("through %s", (provider) => {
  test("a long history is compacted into a fresh one that keeps the instructions, and then grows again", async () => {
    const { ask, requests, refused, progress, stored } = await openWithModel(
      provider,
      () => reading(`file-${requests.length}.ts`),
      named("narrow", 32_000),
    );
    let reply = await ask(0, [user(`Build a shop. ${RULE}`)]);
    for (let turn = 1; turn < 12; turn += 1) {
      reply = await ask(turn, answers(reply, `Result ${turn}\n${"const value = compute(input);\n".repeat(600)}`));
    }

    const digests = (await stored()).map(({ digest }) => digest);
    const breaks = requests.map((request, turn) => turn > 0 && !extendsRequest(request, requests[turn - 1]!));
    expect(breaks).toEqual(digests.map((digest) => digest !== null));
    expect(breaks.filter(Boolean).length).toBeGreaterThanOrEqual(1);
    expect(breaks.filter(Boolean).length).toBeLessThanOrEqual(4);
    const fresh = requests[breaks.lastIndexOf(true)]!;
    expect(fresh.turn).toBe(0);
    for (const kept of [RULE, "file-1.ts", `Result ${breaks.lastIndexOf(true)}\n`])
      expect(fresh.lastText).toContain(kept);
    expect(progress).toContainEqual({ type: "compacted", reason: "length" });
    // OpenAI's form of list has no windows, so a first refusal is how Forge learns of this one.
    expect(refused).toHaveLength(provider === "openai" || provider === "compatible" ? 1 : 0);
  });
});

test("with a window of 32k and an output limit of 32k, the output cap is lowered to fit", async () => {
  const { ask, requests, refused } = await openWithModel(
    "openrouter",
    () => ({ text: "Hi." }),
    named("acme/m", 32_768),
  );
  await ask(0, [user("word ".repeat(8000))]);
  const [{ tokens, body }] = requests as [(typeof requests)[0]];
  const cap = body.max_tokens ?? body.max_completion_tokens;
  expect([cap > 8000, tokens + cap <= 32_768, refused]).toEqual([true, true, []]);
});

test("a server that refuses without naming its window is sent less until it accepts", async () => {
  const sizes: number[] = [];
  const reply = `data: ${JSON.stringify({ choices: [{ delta: { content: "Hi." }, finish_reason: "stop" }] })}\n\n`;
  const server = await during(
    serve(async (request, response) => {
      const size = Buffer.concat(await request.toArray()).length;
      if (size > 0) sizes.push(size);
      if (size <= 30_000) return response.end(reply);
      response.writeHead(400).end(JSON.stringify({ error: { message: "Too long", code: "context_length_exceeded" } }));
    }),
  );
  const { ask, ledger } = await open(aimedAt("compatible", server));
  await ask(0, [user(RULE)]);
  await ask(1, [user("word ".repeat(10_000))]);
  const refusedOnce = sizes.length;
  await ask(2, [user("word ".repeat(10_000))]);
  expect([refusedOnce > 2, sizes.length - refusedOnce, (await ledger()).length]).toEqual([true, 1, 3]);
});

test("a server that reports the same usage every time does not switch the window off", async () => {
  const usage = { prompt_tokens: 3000, completion_tokens: 5 };
  const reply = `data: ${JSON.stringify({ choices: [{ delta: { content: "Hi." }, finish_reason: "stop" }], usage })}\n\n`;
  const server = await during(serve((_request, response) => response.end(reply)));
  const { ask, stored } = await open({ environment: { OPENAI_BASE_URL: server.url, FORGE_CONTEXT_TOKENS: 32_000 } });
  for (let turn = 0; turn < 10; turn += 1) await ask(turn, [user("word ".repeat(3000))]);
  expect((await stored()).some(({ digest }) => digest !== null)).toBe(true);
});

test("when OpenRouter can afford only a shorter reply, that is asked for", async () => {
  const message =
    "This request requires more credits, or fewer max_tokens. You requested up to 64000 tokens, but can only afford 9000.";
  const { ask, requests } = await openWithModel("openrouter", ({ body }) =>
    body.max_tokens > 9000 ? { status: 402, error: { message } } : { text: "Hi." },
  );
  expect((await ask()).text).toBe("Hi.");
  expect(requests.map(({ body }) => body.max_tokens)).toEqual([64_000, 9000]);
});

test("an opening that is too long gives way to the instructions, and those are never cut", async () => {
  const { ask, requests } = await openWithModel("ollama", () => ({ text: "Hi." }), named("tiny", 4096));
  await ask(0, [user(`${"A map of the project. ".repeat(2000)}${RULE}`)], { essentials: RULE });
  expect(requests[0]!.lastText).toContain(RULE);

  await expect(ask(0, [user(RULE.repeat(2000))], { transcript: "other" })).rejects.toMatchObject({
    code: "model_context_full",
    message: expect.stringMatching(/4,096 tokens .* raise the context size/),
  });
  expect(requests).toHaveLength(1);
});

test("any provider can take over a conversation from any other", async () => {
  const servers = Object.fromEntries(
    await Promise.all(
      PROVIDERS.map(async (id) => [id, await during(startProvider(id, () => reading("a.ts")))] as const),
    ),
  );
  const { compatible, ...hosted } = servers;
  const keys = Object.fromEntries(Object.values(KEY_VARIABLES).map((name) => [name, KEY]));
  const { db, runId, ask, progress } = await open({
    environment: { ...keys, OLLAMA_HOST: hosted.ollama!.url },
    urls: Object.fromEntries(Object.entries(hosted).map(([id, { url }]) => [id, url])),
  });
  const route = [
    "claude-sonnet-5-5",
    "claude-haiku-5-5",
    "gemini-4-argon",
    "gpt-5.2",
    "gpt-6-luna",
    "anthropic/claude-sonnet-5.5",
    "qwen3-coder:30b",
    "claude-sonnet-5-5",
  ];
  let [turn, input] = [0, [user(RULE)]];
  for (const model of route) {
    await db.update(runs).set({ model }).where(eq(runs.id, runId));
    for (const _ of [1, 2]) input = results(await ask(turn++, input));
  }

  const all = Object.values(hosted).flatMap(({ requests }) => requests);
  expect(all.map(({ model }) => model).sort()).toEqual([...route, ...route].sort());
  for (const { body } of all) expect(JSON.stringify(body)).toContain(RULE);
  expect(progress.filter(({ type }) => type === "compacted")).toEqual(
    Array(7).fill({ type: "compacted", reason: "model" }),
  );
  expect(Object.values(servers).flatMap(({ refused }) => refused)).toEqual([]);
});

test("whatever the results' sizes and the window, every request fits at the first try", async () => {
  const text = fc.tuple(fc.constantFrom("word ", "sha512-Zx9Qw1+/", "漢字", '"\\\n', "🙂"), fc.nat(9000));
  const turns = fc.array(fc.array(text, { minLength: 1, maxLength: 5 }), { minLength: 2, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(4096, 8192, 32_768), turns, async (window, plan) => {
      const { ask, requests, refused } = await openWithModel(
        "ollama",
        () => reading(...(plan[requests.length - 1] ?? []).map((_, index) => `${index}.ts`)),
        named("m", window),
      );
      let { calls } = await ask(0, [user(RULE)]);
      for (const [turn, texts] of plan.entries()) {
        const input = texts.map(([piece, times], index) => ({
          role: "tool" as const,
          callId: calls[index]!.id,
          text: piece.repeat(times),
        }));
        ({ calls } = await ask(turn + 1, input));
      }
      expect(refused).toEqual([]);
      for (const { body } of requests) expect(JSON.stringify(body.messages)).toContain(RULE);
    }),
    { seed: 4, numRuns: 15 },
  );
});

test("text that is cut to a number of tokens is within it, and whole if it was already", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", size: "large" }), fc.integer({ min: -5, max: 300 }), (text, most) => {
      const cut = cutToTokens(text, most);
      expect(estimateTokens(cut)).toBeLessThanOrEqual(Math.max(0, most));
      expect(cut === text).toBe(text === "" || estimateTokens(text) <= most);
    }),
    { seed: 4 },
  );
});
