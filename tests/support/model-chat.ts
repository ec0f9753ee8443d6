import {
  type Answer,
  argumentText,
  countTokens,
  isJsonObject,
  type Protocol,
  pieces,
  TOOL_NAME,
} from "./model-server.ts";

interface ChatMessage {
  role: string;
  content: string | null;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatBody {
  model: string;
  messages: ChatMessage[];
  tools?: { type: "function"; function: { name: string; description?: string; parameters: Record<string, unknown> } }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  [parameter: string]: unknown;
}

/** What a reasoning model accepts: no `temperature`, `top_p` or `max_tokens`. */
const PARAMETERS = ["model", "messages", "stream", "stream_options", "max_completion_tokens", "response_format"];
const TOOL_PARAMETERS = ["tools", "tool_choice", "parallel_tool_calls"];
const ROLES = ["system", "developer", "user", "assistant", "tool"];

function objection(body: ChatBody): string | undefined {
  const allowed = body.tools ? [...PARAMETERS, ...TOOL_PARAMETERS] : PARAMETERS;
  const unsupported = Object.keys(body).find((name) => !allowed.includes(name));
  if (unsupported) return `Unsupported parameter: '${unsupported}'.`;
  if (body.tools?.length === 0) return "'tools' is an empty array.";
  for (const { function: tool } of body.tools ?? []) {
    if (!TOOL_NAME.test(tool.name)) return `Invalid tool name '${tool.name}'.`;
    if (tool.parameters.type !== "object") return `The parameters of '${tool.name}' must be of type object.`;
  }
  return body.messages.length === 0 ? "'messages' is an empty array." : historyObjection(body.messages);
}

function historyObjection(messages: ChatMessage[]): string | undefined {
  const seen = new Set<string>();
  const unanswered = new Set<string>();
  for (const { role, content, tool_calls: calls, tool_call_id: answers } of messages) {
    if (!ROLES.includes(role)) return `Invalid role '${role}'.`;
    if (role !== "assistant" && content == null) return `A ${role} message needs content.`;
    if (/\p{Surrogate}/u.test(content ?? "")) return "A message holds half of a surrogate pair.";
    if (role === "tool") {
      if (!unanswered.delete(answers ?? "")) return `The tool message for '${answers}' answers no preceding call.`;
      continue;
    }
    if (unanswered.size > 0) break;
    if (calls?.length === 0) return "'tool_calls' is an empty array.";
    if (role === "assistant" && !content && !calls) return "An assistant message needs content or tool calls.";
    for (const { id, function: call } of calls ?? []) {
      if (!id || seen.has(id)) return `The tool call id '${id}' is missing or repeated.`;
      if (!TOOL_NAME.test(call.name)) return `Invalid tool name '${call.name}'.`;
      if (!isJsonObject(call.arguments)) return `The arguments of '${id}' are not a JSON object.`;
      seen.add(id);
      unanswered.add(id);
    }
  }
  return unanswered.size > 0 ? `No tool message answers: ${[...unanswered].join(", ")}.` : undefined;
}

function position({ messages }: ChatBody): { turn: number; lastText: string } {
  const fresh = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  return {
    turn: messages.filter(({ role }) => role === "assistant").length,
    lastText: fresh.map(({ content }) => content).join("\n"),
  };
}

function* events(body: ChatBody, answer: Answer, serial: number): Iterable<[unknown, number]> {
  const { text = "", calls = [] } = answer;
  const head = { id: `chatcmpl-${serial}`, object: "chat.completion.chunk", created: 0, model: body.model };
  const chunk = (delta: object, finish: string | null = null): object => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason: finish }],
  });

  yield [chunk({ role: "assistant", content: "" }), 0];
  for (const content of pieces(text)) yield [chunk({ content }), content.length];
  for (const [index, { id = `call_${serial}_${index}`, name, arguments: input }] of calls.entries()) {
    const opening = { index, id: id ?? undefined, type: "function", function: { name, arguments: "" } };
    yield [chunk({ tool_calls: [opening] }), 0];
    for (const piece of pieces(argumentText(input))) {
      yield [chunk({ tool_calls: [{ index, function: { arguments: piece } }] }), piece.length];
    }
  }
  yield [chunk({}, answer.finish ?? (calls.length > 0 ? "tool_calls" : "stop")), 0];
  if (body.stream_options?.include_usage) {
    const [input, output] = [countTokens([body.messages, body.tools]), countTokens([text, calls])];
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    yield [{ ...head, choices: [], usage }, 0];
  }
  yield ["[DONE]", 0];
}

export const chatCompletions: Protocol<ChatBody> = { path: "/chat/completions", objection, position, events };
