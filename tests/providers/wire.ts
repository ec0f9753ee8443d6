import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { ModelMessage } from "ai";
import { onTestFinished } from "vitest";
import { complete } from "../../adapters/providers/completion.ts";
import type { Completion, CompletionRequest, Endpoint } from "../../adapters/providers/types.ts";
import type { ProviderId } from "../../contracts/providers.ts";
import { serve } from "../support/model-server.ts";

export const KEY = "sk-secret-0123456789";
export const TOOL = {
  name: "write",
  description: "Writes a file.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};
export const PROMPT: ModelMessage = { role: "user", content: "Build it." };
export const REQUEST: CompletionRequest = {
  system: "You build apps.",
  messages: [PROMPT],
  tools: [TOOL],
  headers: {},
  contextTokens: 32_768,
  stallMs: 60_000,
  deadlineMs: 120_000,
};

interface Seen {
  url: string;
  headers: IncomingHttpHeaders;
  // biome-ignore lint/suspicious/noExplicitAny: the bodies are of every provider's shape.
  body: any;
}
type Respond = (response: ServerResponse, request: Seen) => unknown;

/** A server that answers exactly as told, for replies that a well-behaved stand-in would not give. */
export async function wired(provider: ProviderId, respond: Respond, given: Partial<Endpoint> = {}) {
  const seen: Seen[] = [];
  const server = await serve(async (incoming, response) => {
    const body = await text(incoming);
    const request = {
      url: incoming.url!.replace(/^\/v1/, ""),
      headers: incoming.headers,
      body: body && JSON.parse(body),
    };
    seen.push(request);
    respond(response, request);
  });
  onTestFinished(() => server.close());
  const endpoint: Endpoint = { provider, baseUrl: server.url, apiKey: KEY, model: MODELS[provider], ...given };
  const ask = (request: Partial<CompletionRequest> = {}) => complete(endpoint, { ...REQUEST, ...request });
  return { endpoint, seen, ask, close: () => server.close() };
}

export const MODELS: Record<ProviderId, string> = {
  compatible: "gpt-5.2",
  openai: "gpt-5.2",
  anthropic: "claude-sonnet-5-6",
  gemini: "gemini-3.8-flash",
  openrouter: "anthropic/claude-sonnet-5.6",
  ollama: "qwen3:8b",
};

export const frame = (provider: ProviderId, events: unknown[]) =>
  events
    .map((event) => (provider === "ollama" ? `${JSON.stringify(event)}\n` : `data: ${JSON.stringify(event)}\n\n`))
    .join("");

export const begin = (provider: ProviderId, response: ServerResponse) =>
  response.writeHead(200, { "content-type": provider === "ollama" ? "application/x-ndjson" : "text/event-stream" });

export const streaming = (provider: ProviderId, events: unknown[], given?: Partial<Endpoint>) =>
  wired(provider, (response) => begin(provider, response).end(frame(provider, events)), given);

/** The history after a reply, as it comes back from storage, with each call answered. */
export function continued({ parts, providerOptions }: Completion): ModelMessage[] {
  const content = parts.map((part) =>
    part.type === "tool-call" ? { ...part, input: JSON.parse(String(part.input)) } : part,
  );
  const results = parts
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId, toolName }) => ({
      type: "tool-result",
      toolCallId,
      toolName,
      output: { type: "text", value: "Done." },
    }));
  const next = results.length > 0 ? { role: "tool", content: results } : { role: "user", content: "Go on." };
  return JSON.parse(JSON.stringify([PROMPT, { role: "assistant", content, providerOptions }, next]));
}

export const chat = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });
export const candidate = (parts: object[], finishReason?: string) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
});
export const block = (index: number, content_block: object, ...deltas: object[]) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];
export const messageStart = (usage: object = { input_tokens: 5 }) => ({ type: "message_start", message: { usage } });
export const messageEnd = (stop_reason: string) => [
  { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 7 } },
  { type: "message_stop" },
];

const CHAT = {
  start: [chat({ content: "Hi." })],
  end: [chat({}, "stop")],
  error: { error: { message: "It fell over.", type: "server_error" } },
};

/** For each provider, a reply of "Hi." in two halves, and an error event. */
export const HELLO: Record<ProviderId, { start: unknown[]; end: unknown[]; error: unknown }> = {
  compatible: CHAT,
  openrouter: { ...CHAT, error: { ...chat({}, "error"), error: { code: 502, message: "It fell over." } } },
  openai: {
    start: [
      { type: "response.output_item.added", output_index: 0, item: { type: "message", id: "m" } },
      { type: "response.output_text.delta", output_index: 0, item_id: "m", delta: "Hi." },
    ],
    end: [{ type: "response.completed", response: { usage: { input_tokens: 1, output_tokens: 1 } } }],
    error: { type: "error", sequence_number: 2, error: { ...CHAT.error.error, code: "server_error" } },
  },
  anthropic: {
    start: [messageStart(), ...block(0, { type: "text", text: "" }, { type: "text_delta", text: "Hi." })],
    end: messageEnd("end_turn"),
    error: { type: "error", error: { type: "overloaded_error", message: "It fell over." } },
  },
  gemini: {
    start: [candidate([{ text: "Hi." }])],
    end: [candidate([{ text: "" }], "STOP")],
    error: { error: { code: 503, status: "UNAVAILABLE", message: "It fell over." } },
  },
  ollama: {
    start: [{ message: { role: "assistant", content: "Hi." }, done: false }],
    end: [{ message: { role: "assistant", content: "" }, done: true, done_reason: "stop" }],
    error: { error: "It fell over." },
  },
};

export const greeting = (provider: ProviderId, given?: Partial<Endpoint>) =>
  streaming(provider, [...HELLO[provider].start, ...HELLO[provider].end], given);
