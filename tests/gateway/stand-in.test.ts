import { describe, expect, onTestFinished, test } from "vitest";
import { ProviderId } from "../../contracts/providers.ts";
import { type ModelRequest, type Reply, type StandInModel, startProvider } from "../support/model.ts";
import { converse, KEY, keyHeaders, MODEL, post } from "../support/model-clients.ts";

// biome-ignore lint/suspicious/noExplicitAny: the tests bend requests out of every type
type Json = any;
type Case = [name: string, change: (body: Json) => unknown, refusal: RegExp | null, status?: number];

const TEXT = "I will write both. ".repeat(8);
const INPUTS = [{ path: "a".repeat(100) }, { path: "b" }];
const build = ({ turn }: ModelRequest): Reply =>
  turn === 0 ? { text: TEXT, calls: INPUTS.map((input) => ({ name: "write", arguments: input })) } : { text: "Done." };

async function start(provider: ProviderId, answer = build, models?: StandInModel[]) {
  const standIn = await startProvider(provider, answer, { apiKey: KEY, models });
  onTestFinished(() => standIn.close());
  const get = async (path: string, headers = keyHeaders(provider)): Promise<Json> =>
    (await fetch(standIn.url + path, { headers })).json();
  return { ...standIn, get };
}

/** A stand-in after a whole conversation, with a copy of the request in which the client library sent the results. */
async function underWay(provider: ProviderId, models?: StandInModel[]) {
  const standIn = await start(provider, build, models);
  await converse(provider, standIn.url);
  const { body, tokens } = standIn.requests[1]!;
  const send = (sent: Json, headers?: Record<string, string>) => post(provider, standIn.url, sent, headers);
  return { ...standIn, body: structuredClone(body), tokens, send };
}

async function failureOf(provider: ProviderId, reply: Reply) {
  const { body } = await underWay(provider);
  const standIn = await start(provider, () => reply);
  const response = await post(provider, standIn.url, body);
  expect(standIn.refused).toEqual([]);
  return { status: response.status, wait: response.headers.get("retry-after"), body: await response.json() };
}

describe.each(ProviderId.options)("%s", (provider) => {
  test("holds a conversation with its client library", async () => {
    const { url, requests, refused } = await start(provider);
    const heard = await converse(provider, url);
    expect(refused).toEqual([]);
    const common = { model: MODEL[provider], system: "Be brief.", toolNames: ["write"] };
    expect(requests).toMatchObject([
      { ...common, turn: 0, lastText: expect.stringContaining("Hello.") },
      { ...common, turn: 1, lastText: "Written.\nWritten." },
    ]);
    const [first, second] = requests.map(({ tokens }) => tokens);
    expect(heard).toMatchObject([
      { text: TEXT, inputs: INPUTS, inputTokens: first, cachedTokens: 0 },
      { text: "Done.", finish: "stop", inputTokens: second, cachedTokens: provider === "ollama" ? 0 : first },
    ]);
  });

  test("says that a reply was cut short", async () => {
    const { url } = await start(provider, () => ({ text: "Once upon", finish: "length" }));
    expect(await converse(provider, url)).toMatchObject([{ text: "Once upon", finish: "length" }]);
  });

  test.each([0, 70, 9999])("fails in the stream after at most %i characters", async (chars) => {
    const { body } = await underWay(provider);
    const { url } = await start(provider, () => ({ text: "§".repeat(150), errorAfter: { chars, message: "Melted." } }));
    const response = await post(provider, url, body);
    const wire = await response.text();
    expect(response.status).toBe(200);
    expect(wire).toMatch(/"error".*Melted\./);
    expect(wire.split("§".repeat(64)).length > 1).toBe(chars > 0);
    expect(wire.includes(`"${"§".repeat(22)}"`)).toBe(chars > 150);
  });

  test("hangs up in the stream", async () => {
    const { body } = await underWay(provider);
    const { url } = await start(provider, () => ({ text: TEXT, hangUpAfterChars: 70 }));
    await expect((await post(provider, url, body)).text()).rejects.toThrow("terminated");
  });

  test("refuses an unknown model", async () => {
    const { send, body, refused } = await underWay(provider);
    expect((await send({ ...body, model: "none" })).status).toBe(404);
    expect(refused).toEqual([expect.stringContaining("none")]);
  });

  test("takes a prompt that fills the window, and none longer", async () => {
    const { body, tokens } = await underWay(provider);
    const within = async (contextTokens: number) => {
      const { url } = await start(provider, build, [{ id: MODEL[provider], contextTokens }]);
      return post(provider, url, provider === "ollama" ? { ...body, truncate: false } : body);
    };
    expect((await within(tokens)).status).toBe(200);
    const over = await within(tokens - 1);
    expect(over.status).toBe(400);
    expect(await over.text()).toMatch(/context (length|window|size)|too long|exceeds the maximum number of tokens/);
  });
});

const OPENAI_KEY = { error: { code: "invalid_api_key" } };
test.each([
  ["compatible", 401, OPENAI_KEY],
  ["openai", 401, OPENAI_KEY],
  ["anthropic", 401, { type: "error", error: { type: "authentication_error" } }],
  ["gemini", 400, { error: { status: "INVALID_ARGUMENT", details: [{ reason: "API_KEY_INVALID" }] } }],
  ["openrouter", 401, { error: { code: 401 } }],
] as const)("%s answers %i to a wrong key, and takes no key in another's header", async (provider, status, error) => {
  const { send, body } = await underWay(provider);
  const response = await send(body, keyHeaders(provider, "wrong"));
  expect([response.status, await response.json()]).toMatchObject([status, error]);
  const misplaced = await send(body, keyHeaders(provider === "anthropic" ? "openai" : "anthropic"));
  expect(misplaced.status).toBe(provider === "gemini" ? 403 : 401);
});

const message = "Slow down.";
test.each([
  ["compatible", { wait: "2", body: { error: { message } } }],
  ["openai", { wait: "2", body: { error: { message } } }],
  ["anthropic", { wait: "2", body: { type: "error", error: { type: "rate_limit_error", message } } }],
  [
    "gemini",
    { wait: null, body: { error: { message, status: "RESOURCE_EXHAUSTED", details: [{ retryDelay: "2s" }] } } },
  ],
  ["openrouter", { wait: "2", body: { error: { code: 429, message } } }],
  ["ollama", { wait: "2", body: { error: message } }],
] as const)("%s puts a scripted refusal in its own shape", async (provider, shape) => {
  const refusal = { status: 429, error: { message }, headers: { "retry-after": "2" } };
  expect(await failureOf(provider, refusal)).toMatchObject({ status: 429, ...shape });
});

test.each([
  ["compatible", 429, { type: "insufficient_quota" }],
  ["openai", 429, { type: "insufficient_quota" }],
  ["anthropic", 402, { type: "billing_error" }],
  ["gemini", 429, { details: [{ violations: [{ quotaId: expect.stringContaining("PerDay") }] }, {}] }],
  ["openrouter", 402, { code: 402 }],
  ["ollama", 402, expect.stringContaining("usage limit")],
] as const)("%s runs out of credit with a %i", async (provider, status, error) => {
  expect(await failureOf(provider, { outOfCredit: true })).toMatchObject({ status, wait: null, body: { error } });
});

const set = (fields: object) => (body: Json) => Object.assign(body, fields);
const closed = (path: object) => ({
  type: "object",
  properties: { path },
  required: ["path"],
  additionalProperties: false,
});
const SOUND = closed({ type: "string" });
const hello = { role: "user", content: "Hello." };

function strictCases(use: (body: Json, schema: object) => unknown, kind: string, claude = false): Case[] {
  const schemas: [string, object, RegExp | null][] = [
    ["within the subset", SOUND, null],
    ["with an open object", { ...SOUND, additionalProperties: undefined }, /additionalProperties/],
    ["with oneOf", closed({ oneOf: [SOUND] }), /oneOf/],
    ["with an untyped value", closed({}), /'type'/],
    ["with an optional property", { ...SOUND, required: [] }, claude ? null : /required/],
    ["with a URI", closed({ type: "string", format: "uri" }), claude ? null : /format/],
    ["with a bound", closed({ type: "number", minimum: 1 }), claude ? /minimum/ : null],
    ["with recursion", closed({ type: "array", items: { $ref: "#" } }), claude ? /recursion/ : null],
  ];
  return schemas.map(([name, schema, refusal]) => [`a strict ${kind} ${name}`, (body) => use(body, schema), refusal]);
}

/** Chat Completions' messages are: system, user, assistant, and two results. */
const CHAT: Case[] = [
  ["a call with no result", (b) => b.messages.pop(), /No tool message/],
  ["a message before the results", (b) => b.messages.splice(3, 0, hello), /No tool message/],
  ["a result with no call", (b) => b.messages.splice(2, 1), /no preceding call/],
  ["a repeated id", (b) => b.messages.push(...b.messages.slice(2)), /repeated/],
  ["an illegal tool name", (b) => (b.tools[0].function.name = "a.b"), /tool name/],
  ["an illegal name in a call", (b) => (b.messages[2].tool_calls[0].function.name = "a.b"), /tool name/],
  ["arguments that are not JSON", (b) => (b.messages[2].tool_calls[0].function.arguments = "{"), /JSON object/],
  ["an empty assistant message", (b) => b.messages.push({ role: "assistant", content: "" }, hello), /needs content/],
  ["half of a surrogate pair", (b) => (b.messages[4].content = "\ud83d"), /surrogate/],
  ["an empty list of tools", set({ tools: [] }), /empty array/],
  ["an output cap above the limit", set({ max_completion_tokens: 128_001 }), /too large/],
  [
    "an output cap that the window has no room for",
    (b) => Object.assign(b, { max_completion_tokens: 128_000 }).messages.push({ ...hello, content: "x".repeat(3.6e6) }),
    /maximum context length/,
  ],
];

const CASES: Record<ProviderId, Case[]> = {
  compatible: [
    ...CHAT,
    ["a temperature", set({ temperature: 0 }), /Unsupported parameter/],
    ["max_tokens", set({ max_tokens: 9 }), /Unsupported parameter/],
    ...strictCases((b, parameters) => Object.assign(b.tools[0].function, { parameters, strict: true }), "tool"),
    ...strictCases((b, schema) => {
      b.response_format = { type: "json_schema", json_schema: { name: "plan", strict: true, schema } };
    }, "format"),
  ],

  // The input is: system, user, reasoning, message, two calls and two outputs.
  openai: [
    ["a temperature", set({ temperature: 0 }), /Unsupported parameter/],
    ["an output cap above the limit", set({ max_output_tokens: 128_001 }), /too large/],
    ["an output cap below 16", set({ max_output_tokens: 15 }), />= 16/],
    ["altered reasoning", (b) => (b.input[2].encrypted_content += "x"), /could not be verified/],
    ["another model's reasoning", set({ model: "gpt-6-luna" }), /could not be verified/],
    ["an item without its reasoning", (b) => b.input.splice(2, 2, { ...b.input[3], id: "msg_1" }), /'reasoning' item/],
    ["reasoning with nothing after it", (b) => b.input.splice(3), /following item/],
    ["a stored item", (b) => b.input.push({ type: "item_reference", id: "rs_1" }), /nothing is stored/],
    ["a call with no result", (b) => b.input.pop(), /No tool output/],
    ["a result with no call", (b) => b.input.splice(4, 1), /No tool call/],
    ["a long id", (b) => (b.input[4].call_id = "c".repeat(65)), /call_id/],
    ["an illegal tool name", (b) => (b.tools[0].name = "a.b"), /tool name/],
    ["a chat with an image model", set({ model: "gpt-image-2.6-flare" }), /does not support chat/],
    ...strictCases((b, parameters) => Object.assign(b.tools[0], { parameters, strict: true }), "tool"),
    ...strictCases((b, schema) => {
      b.text = { format: { type: "json_schema", name: "plan", strict: true, schema } };
    }, "format"),
  ],

  // The messages are: user, assistant (thinking, text, two calls), and user (two results).
  anthropic: [
    ["no max_tokens", set({ max_tokens: undefined }), /max_tokens/],
    ["an output cap above the limit", set({ max_tokens: 128_001 }), /max_tokens/],
    ["a temperature", set({ temperature: 0 }), /temperature/],
    ["a forced tool", set({ tool_choice: { type: "any" } }), /forced/],
    ["thinking switched off", set({ thinking: { type: "disabled" } }), /disabled/],
    ["a prefilled reply", (b) => b.messages.push({ role: "assistant", content: "{" }), /prefill/],
    ["altered thinking", (b) => (b.messages[1].content[0].thinking += "x"), /Invalid `signature`/],
    ["an altered signature", (b) => (b.messages[1].content[0].signature = "x"), /Invalid `signature`/],
    ["a reply without its thinking", (b) => b.messages[1].content.shift(), /cannot be modified/],
    ["another system prompt", set({ system: "Be long." }), /different conversation/],
    ["other tools", (b) => (b.tools[0].description = "Writes."), /different conversation/],
    ["an edited earlier message", (b) => (b.messages[0].content = "Bye."), /different conversation/],
    ["the same earlier message, spelt as a string", (b) => (b.messages[0].content = "Hello."), null],
    ["a cache mark that moved", (b) => (b.messages[0].content[0].cache_control = b.cache_control), null],
    ["a fresh history with no thinking", (b) => Object.assign(b, { system: "." }).messages[1].content.shift(), null],
    ["a call with no result", (b) => b.messages[2].content.pop(), /without `tool_result`/],
    ["text before the results", (b) => b.messages[2].content.unshift({ type: "text", text: "." }), /without `tool_/],
    ["text after the results", (b) => b.messages[2].content.push({ type: "text", text: "." }), null],
    ["a result with no call", (b) => b.messages[1].content.pop(), /unexpected `tool_use_id`/],
    ["a blank text block", (b) => (b.messages[1].content[1].text = " \n"), /non-whitespace/],
    ["an empty message", (b) => b.messages.push({ role: "user", content: [] }), /messages\.3\.content/],
    ["half of a surrogate pair", (b) => (b.messages[2].content[0].content = "\ud83d"), /messages\.2\.content\.0/],
    ["an illegal id", (b) => (b.messages[1].content[2].id = "functions.write:0"), /content\.2\.id/],
    ["a repeated id", (b) => (b.messages[1].content[3].id = b.messages[1].content[2].id), /unique/],
    ["input that is a string", (b) => (b.messages[1].content[2].input = "{}"), /content\.2\.input/],
    ["an illegal tool name", (b) => (b.tools[0].name = "a.b"), /tools\.0\.name/],
    ...strictCases(
      (b, input_schema) => Object.assign(b, { messages: [hello], tools: [{ name: "a", input_schema, strict: true }] }),
      "tool",
      true,
    ),
    ...strictCases((b, schema) => (b.output_config = { format: { type: "json_schema", schema } }), "format", true),
  ],

  // The contents are: user, model (text, two calls), and user (two responses).
  gemini: [
    ["an unknown field", set({ stream: true }), /stream/],
    ["an output cap above the limit", set({ generationConfig: { maxOutputTokens: 65_537 } }), /maxOutputTokens/],
    ["a missing signature", (b) => delete b.contents[1].parts[1].thoughtSignature, /missing a thought_signature/],
    [
      "a missing signature in an earlier turn",
      (b) => delete b.contents[1].parts[1].thoughtSignature && b.contents.push(b.contents[0]),
      null,
    ],
    ["an altered signature", (b) => (b.contents[1].parts[1].thoughtSignature += "x"), /Corrupted/],
    ["another model's signature", set({ model: "gemini-4-argon" }), /Corrupted/],
    [
      "the mark of a foreign call",
      (b) => (b.contents[1].parts[1].thoughtSignature = "skip_thought_signature_validator"),
      null,
    ],
    ["a call with no result", (b) => b.contents[2].parts.pop(), /must match/],
    ["a result with no call", (b) => b.contents.splice(1, 1), /must match/],
    ["a call that opens the history", (b) => b.contents.shift(), /immediately after/],
    ["an empty text", (b) => (b.contents[0].parts[0].text = ""), /non-empty/],
    ["a message with no parts", (b) => (b.contents[0].parts = []), /must not be empty/],
    ["an illegal tool name", (b) => (b.tools[0].functionDeclarations[0].name = "1 a"), /function name/],
    ["a schema with no JSON mime type", set({ generationConfig: { responseJsonSchema: SOUND } }), /mime type/],
    ...(
      [
        ["parameters", SOUND, /additionalProperties/],
        ["parameters", { type: "object", properties: { a: { type: ["string", "null"] } } }, /list/],
        ["parameters", { type: "object", properties: { a: { type: "array" } } }, /items/],
        ["parametersJsonSchema", SOUND, null],
        ["parametersJsonSchema", closed({ const: "a" }), /const/],
        ["parametersJsonSchema", closed({ type: "string", pattern: "a" }), /pattern/],
      ] as const
    ).map(
      ([field, schema, refusal]): Case => [
        `${field} of ${JSON.stringify(schema.properties)}`,
        set({ tools: [{ functionDeclarations: [{ name: "write", [field]: schema }] }] }),
        refusal,
      ],
    ),
  ],

  openrouter: [
    ...CHAT,
    ["a parameter that it can drop", set({ temperature: 0 }), null],
    ["one that it may not drop", set({ temperature: 0, provider: { require_parameters: true } }), /No endpoints/, 404],
    ["missing reasoning", (b) => delete b.messages[2].reasoning_details, /must be sent back/],
    ["altered reasoning", (b) => (b.messages[2].reasoning_details[0].text += "x"), /Invalid `signature`/],
    ["an edited earlier message", (b) => (b.messages[1].content = "Bye."), /different conversation/],
    ["another maker's reasoning", set({ model: "openai/gpt-5.2" }), /could not be verified/],
  ],

  ollama: [
    ["arguments that are a string", (b) => (b.messages[2].tool_calls[0].function.arguments = "{}"), /arguments/],
    ["content that is a list", (b) => (b.messages[1].content = [{ type: "text", text: "Hello." }]), /content/],
    ["an image as a URL", (b) => (b.messages[1].images = ["data:image/png;base64,AAAA"]), /images/],
    ["a chat with an embedding model", set({ model: "nomic-embed-text:latest" }), /does not support chat/],
    ["an unknown field", set({ tool_choice: "auto" }), null],
  ],
};

describe.each(ProviderId.options)("%s", (provider) => {
  for (const [name, change, refusal, status = 400] of CASES[provider]) {
    test(`${refusal ? "refuses" : "takes"} ${name}`, async () => {
      const { send, body, refused, requests } = await underWay(provider);
      change(body);
      const response = await send(body);
      expect(refused).toEqual(refusal ? [expect.stringMatching(refusal)] : []);
      expect([response.status, requests.length]).toEqual(refusal ? [status, 2] : [200, 3]);
    });
  }
});

test("OpenAI lists models of every kind, with their shutdown dates", async () => {
  const { data } = await (await start("openai")).get("/models");
  expect(data).toContainEqual(expect.objectContaining({ id: "gpt-4.1", shutdown_date: "2027-01-14" }));
  expect(data).toContainEqual(expect.objectContaining({ id: "text-embedding-3-small", shutdown_date: null }));
});

test("Anthropic lists its models in pages, to a client that names the version", async () => {
  const { get } = await start("anthropic");
  const first = await get("/models?limit=1000");
  expect(first).toMatchObject({ has_more: true, data: [{ id: MODEL.anthropic, max_tokens: 128_000 }, {}] });
  const second = await get(`/models?after_id=${first.last_id}`);
  expect(second).toMatchObject({ has_more: false, data: [{ id: "claude-opus-5-6" }] });
  expect((await get("/models", { "x-api-key": KEY })).error.message).toContain("anthropic-version");
});

test("Anthropic drops another model's thinking in silence, and a misplaced block when asked to", async () => {
  const { send, body, refused } = await underWay("anthropic");
  expect((await send({ ...body, model: "claude-opus-5-6" })).status).toBe(200);
  expect(refused).toEqual([expect.stringContaining("silently dropped")]);
  const edited = { ...body, system: ".", thinking: { block_binding: { prefix_mismatch_behavior: "drop_block" } } };
  const beta = { ...keyHeaders("anthropic"), "anthropic-beta": "thinking-binding-controls-2026-08-01" };
  expect([(await send(edited)).status, (await send(edited, beta)).status]).toEqual([400, 200]);
});

/** The usage in the last event that has one. */
async function usageOf(response: Response) {
  const lines = (await response.text()).split("\n").filter((line) => line.includes('"usage"'));
  return JSON.parse(lines.at(-1)!.replace("data: ", "")).usage;
}

test("Anthropic caches only as far as a mark, and counts what it writes apart", async () => {
  const { body, tokens } = await underWay("anthropic");
  const { url } = await start("anthropic");
  const counts = async (sent: Json) => {
    const usage = await usageOf(await post("anthropic", url, sent));
    return [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
  };
  const unmarked = { ...body, cache_control: undefined };
  expect(await counts(unmarked)).toEqual([tokens, 0, 0]);
  const [fresh, head] = await counts({
    ...unmarked,
    system: [{ ...body.system[0], cache_control: body.cache_control }],
  });
  expect([fresh + head, fresh > 0, head > 0]).toEqual([tokens, true, true]);
  expect(await counts(body)).toEqual([0, fresh, head]);
  expect(await counts(unmarked)).toEqual([tokens, 0, 0]);
});

test("Gemini lists its models in pages", async () => {
  const { get } = await start("gemini");
  const pages = [await get("/models?pageSize=1000")];
  while (pages.at(-1).nextPageToken) {
    pages.push(await get(`/models?pageToken=${encodeURIComponent(pages.at(-1).nextPageToken)}`));
  }
  expect(pages.map(({ models }) => models.length)).toEqual([2, 2, 1]);
  expect(pages[2].models[0].name).toBe("models/gemini-nano-banana-3");
});

test.each([
  ["gemini", "MALFORMED_FUNCTION_CALL"],
  ["ollama", "error parsing tool call"],
] as const)("%s reports malformed arguments in place of the call", async (provider, report) => {
  const { body } = await underWay(provider);
  const { url } = await start(provider, () => ({ calls: [{ name: "write", arguments: '{"path":' }] }));
  const wire = await (await post(provider, url, body)).text();
  expect(wire).toContain(report);
  expect(wire).not.toContain('"write"');
});

test("OpenRouter lists text models to anyone, others when asked, and checks a key apart", async () => {
  const { get } = await start("openrouter");
  const { data } = await get("/models", {});
  expect(data.map(({ pricing }: Json) => pricing.prompt)).toEqual(["0.000002", "0.000001", "0.00000175", "-1"]);
  expect((await get("/models?output_modalities=speech")).data).toHaveLength(1);
  const page = await get("/models?output_modalities=all&limit=4");
  expect(page).toMatchObject({ total_count: 6, links: { next: expect.stringContaining("offset=4") } });
  expect((await get("/key", {})).error.code).toBe(401);
  expect((await get("/key")).data).toMatchObject({ limit: null });
});

test("OpenRouter charges the model's price", async () => {
  const price = { input: 3, output: 20, cachedInput: 0.5, cacheWrite: 4 };
  const { send, body, tokens } = await underWay("openrouter", [{ id: MODEL.openrouter, price }]);
  const [cached, plain] = [
    await usageOf(await send(body)),
    await usageOf(await send({ ...body, cache_control: undefined })),
  ];
  expect(cached.cost * 1e6).toBeCloseTo(tokens * 0.5 + cached.completion_tokens * 20);
  expect(plain.cost * 1e6).toBeCloseTo(tokens * 3 + plain.completion_tokens * 20);
});

test("Ollama lists and shows its models", async () => {
  const { url, get } = await start("ollama");
  const show = (model: string) => fetch(`${url}/api/show`, { method: "POST", body: JSON.stringify({ model }) });
  expect((await get("/api/tags")).models).toMatchObject([
    { name: MODEL.ollama, details: { parameter_size: "30.5B" } },
    { details: { parameter_size: "1.5B" } },
    { details: { parameter_size: "137M" } },
    { remote_host: expect.any(String) },
  ]);
  expect(await (await show(MODEL.ollama)).json()).toMatchObject({
    capabilities: expect.arrayContaining(["tools"]),
    model_info: { "general.architecture": "qwen", "qwen.context_length": 262_144 },
  });
  expect((await show("none")).status).toBe(404);
  expect((await get("/api/version")).version).toMatch(/^\d+\.\d+/);
});

test.each(["ollama", "openrouter"] as const)("%s refuses tools to a model that takes none", async (provider) => {
  const { url } = await start(provider, build, [{ id: MODEL[provider], tools: false }]);
  await expect(converse(provider, url)).rejects.toThrow(/support tool/);
});

test("Ollama's window is 4,096 tokens unless set, and overflows in silence unless told not to", async () => {
  const { send, body, refused } = await underWay("ollama");
  body.messages.push({ ...hello, content: "x".repeat(20_000) });
  expect((await send({ ...body, options: { num_ctx: 8192 } })).status).toBe(200);
  expect(refused).toEqual([]);
  expect(await (await send(body)).text()).toContain('"prompt_eval_count":4096');
  expect(refused).toEqual([expect.stringContaining("silently dropped")]);
  const over = await send({ ...body, truncate: false });
  expect([over.status, await over.json()]).toEqual([400, { error: "the input length exceeds the context length" }]);
});
