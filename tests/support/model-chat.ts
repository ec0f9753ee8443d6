import { fromDataUrl } from "./model-images.ts";
import {
  demandFormat,
  demandFunctions,
  demandOutputCap,
  demandParameters,
  type FunctionTool,
  type JsonFormat,
  openAi,
} from "./model-openai.ts";
import { answerTokens } from "./model-prompt.ts";
import {
  type Answer,
  argumentText,
  data,
  demand,
  type Frame,
  jsonObject,
  type Protocol,
  pieces,
  position,
  type SentImage,
  TOOL_NAME,
  textOf,
} from "./model-protocol.ts";

export interface ChatMessage {
  role: string;
  content: string | object[] | null;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatBody<Message = ChatMessage> {
  model: string;
  messages: Message[];
  tools?: { type: "function"; function: FunctionTool }[];
  response_format?: { type: string; json_schema?: JsonFormat };
  max_completion_tokens?: number;
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  [parameter: string]: unknown;
}

/** What a reasoning model accepts: no `temperature`, `top_p` or `max_tokens`. */
const PARAMETERS = ["model", "messages", "stream", "stream_options", "max_completion_tokens", "response_format"];
const TOOL_PARAMETERS = ["tools", "tool_choice", "parallel_tool_calls"];
const ROLES = ["system", "developer", "user", "assistant", "tool"];

export function demandChat({ tools, messages, response_format: format }: ChatBody): void {
  demand(tools?.length !== 0, "'tools' is an empty array.");
  demandFunctions(tools?.map((tool) => tool.function) ?? []);
  if (format?.type === "json_schema") demandFormat(format.json_schema ?? {});
  demand(messages.length > 0, "'messages' is an empty array.");

  const seen = new Set<string>();
  const unanswered = new Set<string>();
  for (const { role, content, tool_calls: calls, tool_call_id: answers = "" } of messages) {
    demand(ROLES.includes(role), `Invalid role '${role}'.`);
    demand(role === "assistant" || content != null, `A ${role} message needs content.`);
    demand(!/\p{Surrogate}/u.test(textOf(content)), "A message holds half of a surrogate pair.");
    if (role === "tool") {
      demand(unanswered.delete(answers), `The tool message for '${answers}' answers no preceding call.`);
      continue;
    }
    if (unanswered.size > 0) break;
    demand(calls?.length !== 0, "'tool_calls' is an empty array.");
    demand(role !== "assistant" || content || calls, "An assistant message needs content or tool calls.");
    for (const { id, function: call } of calls ?? []) {
      demand(id && !seen.has(id), `The tool call id '${id}' is missing or repeated.`);
      demand(TOOL_NAME.test(call.name), `Invalid tool name '${call.name}'.`);
      demand(jsonObject(call.arguments), `The arguments of '${id}' are not a JSON object.`);
      seen.add(id);
      unanswered.add(id);
    }
  }
  demand(unanswered.size === 0, `No tool message answers: ${[...unanswered].join(", ")}.`);
}

function imagesIn({ role, content }: ChatMessage): SentImage[] {
  const parts: { type?: string; image_url?: { url?: unknown } }[] = Array.isArray(content) ? content : [];
  const images = parts.filter(({ type }) => type === "image_url");
  demand(role === "user" || images.length === 0, "Image URLs are only allowed for messages with role 'user'.");
  return images.map((part) => fromDataUrl(part.image_url?.url));
}

export const callId = (serial: number, index: number): string => `call_${serial}_${index}`;
export const finishReason = ({ finish, calls = [] }: Answer): string =>
  finish ?? (calls.length > 0 ? "tool_calls" : "stop");

export function chunk(model: string, serial: number, delta?: object, finish: string | null = null, more = {}): string {
  const choices = delta ? [{ index: 0, delta, finish_reason: finish }] : [];
  return data({ id: `chatcmpl-${serial}`, object: "chat.completion.chunk", created: 0, model, choices, ...more });
}

export function* chatFrames(model: string, { text = "", calls = [] }: Answer, serial: number): Iterable<Frame> {
  const frame = (delta: object, chars = 0): Frame => [chunk(model, serial, delta), chars];
  yield frame({ role: "assistant", content: "" });
  for (const content of pieces(text)) yield frame({ content }, content.length);
  for (const [index, { id = callId(serial, index), name, arguments: input }] of calls.entries()) {
    yield frame({ tool_calls: [{ index, id: id ?? undefined, type: "function", function: { name, arguments: "" } }] });
    for (const piece of pieces(argumentText(input))) {
      yield frame({ tool_calls: [{ index, function: { arguments: piece } }] }, piece.length);
    }
  }
}

export const chatCompletions: Protocol<ChatBody> = {
  ...openAi,
  target: ({ route, body }) =>
    route === "POST /chat/completions" ? { id: body.model, streams: body.stream === true } : undefined,

  read({ messages, tools = [] }) {
    const instructions = messages.filter(({ role }) => role === "system" || role === "developer");
    return {
      system: instructions.map(({ content }) => textOf(content)).join("\n"),
      toolNames: tools.map((tool) => tool.function.name),
      parts: [tools, ...messages],
      ...position(messages, ({ content }) => textOf(content), imagesIn),
    };
  },

  check({ body, model, prompt: { tokens } }) {
    demandParameters(body, body.tools ? [...PARAMETERS, ...TOOL_PARAMETERS] : PARAMETERS);
    demandChat(body);
    demandOutputCap("max_completion_tokens", body.max_completion_tokens, model);
    const cap = body.max_completion_tokens ?? 0;
    demand(
      tokens + cap <= model.contextTokens,
      `This model's maximum context length is ${model.contextTokens} tokens. However, you requested ${tokens + cap} tokens (${tokens} in the messages, ${cap} in the completion).`,
      { param: "messages", code: "context_length_exceeded" },
    );
  },

  stream: ({ body, prompt }, answer, serial) => ({
    frames: chatFrames(body.model, answer, serial),
    failure: (message) => data({ error: { message, type: "server_error", param: null, code: null } }),
    ending() {
      const usage = {
        prompt_tokens: prompt.tokens,
        prompt_tokens_details: { cached_tokens: prompt.cache().read },
        completion_tokens: answerTokens(answer),
        total_tokens: prompt.tokens + answerTokens(answer),
      };
      const report = body.stream_options?.include_usage ? chunk(body.model, serial, undefined, null, { usage }) : "";
      return chunk(body.model, serial, {}, finishReason(answer)) + report + data("[DONE]");
    },
  }),
};
