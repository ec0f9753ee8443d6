import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible, type OpenAICompatibleProvider } from "@ai-sdk/openai-compatible";
import { jsonSchema, type LanguageModel, stepCountIs, streamText } from "ai";
import { type Message, Ollama } from "ollama";
import type { ProviderId } from "../../contracts/providers.ts";

export const KEY = "sk-test-0123456789";
export const MODEL: Record<ProviderId, string> = {
  compatible: "gpt-5.2",
  openai: "gpt-5.2",
  anthropic: "claude-sonnet-5-5",
  gemini: "gemini-3.8-flash",
  openrouter: "anthropic/claude-sonnet-5.5",
  ollama: "qwen3-coder:30b",
};

const SYSTEM = "Be brief.";
const PARAMETERS = { type: "object" as const, properties: { path: { type: "string" as const } }, required: ["path"] };

/** One reply, as a client library understood it. */
interface Heard {
  text: string;
  inputs: unknown[];
  finish: string;
  inputTokens: number | undefined;
  cachedTokens: number | undefined;
}

/** Chat Completions with a cache mark, and with each reply's `reasoning_details` joined and sent back. */
function createOpenRouter(settings: { baseURL: string; apiKey: string }): OpenAICompatibleProvider {
  const details: object[] = [];
  return createOpenAICompatible({
    ...settings,
    name: "openrouter",
    metadataExtractor: {
      extractMetadata: async () => undefined,
      createStreamExtractor() {
        const joined = {};
        details.push(joined);
        type Chunk = { choices: { delta: { reasoning_details?: object[] } }[] };
        return {
          processChunk: (chunk) => Object.assign(joined, (chunk as Chunk).choices[0]?.delta.reasoning_details?.[0]),
          buildMetadata: () => undefined,
        };
      },
    },
    transformRequestBody(body) {
      const replies = body.messages.filter(({ role }: Message) => role === "assistant");
      for (const [turn, reply] of replies.entries()) reply.reasoning_details = [details[turn]];
      return { ...body, cache_control: { type: "ephemeral" } };
    },
  });
}

function languageModel(provider: Exclude<ProviderId, "ollama">, baseURL: string): LanguageModel {
  const settings = { baseURL, apiKey: KEY };
  const create = {
    compatible: createOpenAICompatible({ ...settings, name: "compatible", includeUsage: true }),
    openai: createOpenAI(settings),
    anthropic: createAnthropic(settings),
    gemini: createGoogleGenerativeAI(settings),
    openrouter: createOpenRouter(settings),
  };
  return create[provider].languageModel(MODEL[provider]);
}

async function converseWithOllama(host: string): Promise<Heard[]> {
  const tools = [{ type: "function", function: { name: "write", parameters: PARAMETERS } }];
  const messages: Message[] = [
    { role: "system", content: SYSTEM },
    { role: "user", content: "Hello." },
  ];
  const heard: Heard[] = [];
  do {
    const lines = [];
    for await (const line of await new Ollama({ host }).chat({ model: MODEL.ollama, messages, tools, stream: true })) {
      lines.push(line);
    }
    const text = lines.map(({ message }) => message.content).join("");
    const calls = lines.flatMap(({ message }) => message.tool_calls ?? []);
    const { done_reason: finish, prompt_eval_count: inputTokens } = lines.at(-1)!;
    heard.push({ text, inputs: calls.map((call) => call.function.arguments), finish, inputTokens, cachedTokens: 0 });
    messages.push({ role: "assistant", content: text, tool_calls: calls });
    messages.push(...calls.map(() => ({ role: "tool", tool_name: "write", content: "Written." })));
  } while (heard.at(-1)!.inputs.length > 0);
  return heard;
}

/** Says hello through the provider's client library, and answers each `write` until the model stops calling it. */
export async function converse(provider: ProviderId, url: string): Promise<Heard[]> {
  if (provider === "ollama") return converseWithOllama(url);
  const result = streamText({
    model: languageModel(provider, url),
    system: SYSTEM,
    prompt: "Hello.",
    tools: { write: { inputSchema: jsonSchema(PARAMETERS), execute: () => "Written." } },
    providerOptions: { openai: { store: false }, anthropic: { cacheControl: { type: "ephemeral" } } },
    stopWhen: stepCountIs(5),
    maxRetries: 0,
    onError: () => {},
  });
  for await (const part of result.fullStream) if (part.type === "error") throw part.error;
  return (await result.steps).map(({ text, toolCalls, finishReason, usage }) => ({
    text,
    inputs: toolCalls.map(({ input }) => input),
    finish: finishReason,
    inputTokens: usage.inputTokens,
    cachedTokens: usage.inputTokenDetails.cacheReadTokens,
  }));
}

export function keyHeaders(provider: ProviderId, key = KEY): Record<string, string> {
  if (provider === "anthropic") return { "x-api-key": key, "anthropic-version": "2023-06-01" };
  return provider === "gemini" ? { "x-goog-api-key": key } : { authorization: `Bearer ${key}` };
}

/** Sends a model call as it is. Gemini's `model` moves from the body into the path. */
export function post(
  provider: ProviderId,
  url: string,
  { model = MODEL[provider], ...body }: Record<string, unknown>,
  headers = keyHeaders(provider),
): Promise<Response> {
  const path = {
    compatible: "/chat/completions",
    openai: "/responses",
    anthropic: "/messages",
    gemini: `/models/${model}:streamGenerateContent?alt=sse`,
    openrouter: "/chat/completions",
    ollama: "/api/chat",
  }[provider];
  const sent = provider === "gemini" ? body : { model, ...body };
  return fetch(url + path, { method: "POST", headers, body: JSON.stringify(sent) });
}
