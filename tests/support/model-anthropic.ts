import { blocks, checkMessages, claudeSignature, MessagesBody } from "./model-anthropic-rules.ts";
import { fromTyped } from "./model-images.ts";
import { answerTokens, REASONING_TOKENS } from "./model-prompt.ts";
import {
  type Answer,
  argumentText,
  type Call,
  demand,
  demandShape,
  event,
  type Frame,
  PAGE_SIZE,
  type Protocol,
  pieces,
  position,
  type SentImage,
  type Stream,
  textOf,
  thought,
} from "./model-protocol.ts";

const STOP_REASONS: Record<string, string> = { length: "max_tokens", content_filter: "refusal", stop: "end_turn" };
const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

function stream(call: Call<MessagesBody>, answer: Answer, serial: number): Stream {
  const { body, prompt } = call;
  const { text = "", calls = [], finish = calls.length > 0 ? "tool_calls" : "stop" } = answer;
  const thinks = body.thinking?.type !== "disabled";
  const { read, written } = prompt.cache(Boolean(body.cache_control));
  const usage = {
    input_tokens: prompt.tokens - read - written,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: written,
    output_tokens: 1,
  };
  let index = 0;

  function* block(opening: object, deltas: [delta: object, chars: number][]): Iterable<Frame> {
    yield [event("content_block_start", { index, content_block: opening }) + event("ping"), 0];
    for (const [delta, chars] of deltas) yield [event("content_block_delta", { index, delta }), chars];
    yield [event("content_block_stop", { index: index++ }), 0];
  }
  const split = (whole: string, type: string, field: string): [object, number][] =>
    pieces(whole).map((piece) => [{ type, [field]: piece }, piece.length]);

  function* frames(): Iterable<Frame> {
    const message = { id: `msg_${serial}`, type: "message", role: "assistant", model: body.model, content: [] };
    yield [event("message_start", { message: { ...message, stop_reason: null, usage } }), 0];
    if (thinks) {
      const thinking = thought(serial);
      yield* block({ type: "thinking", thinking: "", signature: "" }, [
        [{ type: "thinking_delta", thinking }, 0],
        [{ type: "signature_delta", signature: claudeSignature(call, thinking) }, 0],
      ]);
    }
    if (text) yield* block({ type: "text", text: "" }, split(text, "text_delta", "text"));
    for (const [n, { id: given, name, arguments: input }] of calls.entries()) {
      const id = given ?? `toolu_${serial}_${n}`;
      if (thinks) prompt.rememberReasoning(id);
      // A call with no arguments streams no JSON at all, not even the braces.
      const json = split(argumentText(input).replace(/^\{\}$/, ""), "input_json_delta", "partial_json");
      const opening = { type: "tool_use", id, name, input: {}, caller: { type: "direct" } };
      yield* block(opening, [[{ type: "input_json_delta", partial_json: "" }, 0], ...json]);
    }
  }

  return {
    frames: frames(),
    failure: (message) => event("error", { error: { type: "overloaded_error", message } }),
    ending() {
      const stop = finish === "tool_calls" ? "tool_use" : (STOP_REASONS[finish] ?? finish);
      const total = { ...usage, output_tokens: answerTokens(answer) + (thinks ? REASONING_TOKENS : 0) };
      const delta = { stop_reason: stop, stop_sequence: null };
      return event("message_delta", { delta, usage: total }) + event("message_stop");
    },
  };
}

type Message = MessagesBody["messages"][number];

function messageText({ content }: Message): string {
  return blocks(content)
    .filter(({ type }) => type !== "image")
    .map((block) => textOf(block.type === "tool_result" ? block.content : [block]))
    .join("\n");
}

function imagesIn({ content }: Message): SentImage[] {
  return blocks(content)
    .flatMap((block) => (block.type === "tool_result" ? blocks(block.content ?? []) : [block]))
    .filter((block) => block.type === "image")
    .map(({ source }) => {
      demand(source.type === "base64", "image.source.type: Input should be 'base64'");
      return fromTyped(source.media_type, source.data);
    });
}

export const anthropic: Protocol<MessagesBody> = {
  base: "/v1",
  models: ["claude-sonnet-5-5", "claude-haiku-5-5", "claude-opus-5-6"].map((id) => ({ id })),

  authorize({ headers }, apiKey) {
    const key = String(headers["x-api-key"] ?? "");
    demand(!apiKey || key === apiKey, key ? "invalid x-api-key" : "x-api-key header is required", { status: 401 });
    demand(headers["anthropic-version"] === "2023-06-01", "anthropic-version: header is required");
    return key;
  },

  lookUp({ route, query, models }) {
    if (route !== "GET /models") return undefined;
    const limit = Number(query.get("limit") ?? 20);
    demand(limit >= 1 && limit <= 1000, "limit: must be between 1 and 1000");
    const start = models.findIndex(({ id }) => id === query.get("after_id")) + 1;
    const data = models.slice(start, start + Math.min(limit, PAGE_SIZE)).map((model) => ({
      type: "model",
      id: model.id,
      display_name: model.id,
      created_at: "2026-01-01T00:00:00Z",
      lifecycle: model.retiresOn ? "deprecated" : "active",
      retires_at: model.retiresOn ? `${model.retiresOn}T00:00:00Z` : null,
      max_input_tokens: model.contextTokens,
      max_tokens: model.outputTokens,
    }));
    const ends = { first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
    return { data, has_more: start + data.length < models.length, ...ends };
  },

  target: ({ route, body }) =>
    route === "POST /messages" ? { id: body.model, streams: body.stream === true } : undefined,
  unknownModel: (id) => ({ status: 404, error: { message: `model: ${id}` } }),
  outOfCredit: { status: 402, error: { message: "Your credit balance is too low to access the Anthropic API." } },
  blind: { status: 400, error: { message: "This model does not support image input." } },
  errorReply({ status, error: { message } }) {
    const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
    return { body: { type: "error", error: { type, message }, request_id: "req_0" } };
  },

  read(body) {
    demandShape(MessagesBody, body);
    const { system = "", tools = [], messages } = body;
    return {
      system: textOf(system),
      toolNames: tools.map(({ name }) => name),
      parts: [{ tools, content: system }, ...messages],
      ...position(messages, messageText, imagesIn),
    };
  },

  check: checkMessages,
  stream,
};
