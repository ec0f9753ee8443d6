import {
  type Answer,
  argumentText,
  countTokens,
  isJsonObject,
  type ModelRequest,
  pieces,
  type Reply,
  type StandIn,
  serveProtocol,
  TOOL_NAME,
} from "./model-server.ts";

interface Item {
  type?: string;
  id?: string;
  role?: string;
  content?: string | { text: string }[];
  phase?: string;
  call_id?: string;
  name?: string;
  arguments?: string;
  output?: string;
  encrypted_content?: string;
}

interface ResponsesBody {
  model: string;
  input: Item[];
  tools?: { type: string; name: string; strict?: boolean }[];
  include?: string[];
  store?: boolean;
  stream?: boolean;
}

const PARAMETERS = [
  ...["model", "input", "instructions", "stream", "store", "include", "reasoning", "text", "max_output_tokens"],
  ...["tools", "tool_choice", "parallel_tool_calls", "prompt_cache_key"],
];

const seal = (id: string | undefined): string => `sealed:${id}`;
const isSaid = (item: Item | undefined): boolean => item?.role === "assistant" || item?.type === "function_call";
const isOutput = (item: Item | undefined): boolean => isSaid(item) || item?.type === "reasoning";
const textOf = ({ content = "", output }: Item): string =>
  output ?? (typeof content === "string" ? content : content.map(({ text }) => text).join(""));

function objection(body: ResponsesBody): string | undefined {
  const unsupported = Object.keys(body).find((name) => !PARAMETERS.includes(name));
  if (unsupported) return `Unsupported parameter: '${unsupported}'.`;
  const misnamed = body.tools?.find(({ name }) => !TOOL_NAME.test(name ?? ""));
  if (misnamed) return `Invalid tool name '${misnamed.name}'.`;

  const seen = new Set<string>();
  const unanswered = new Set<string>();
  for (const [index, item] of body.input.entries()) {
    const { type, id, call_id: callId = "" } = item;
    if (type === "item_reference") return `Item '${id}' not found: nothing is stored.`;
    if (type === "reasoning") {
      if (item.encrypted_content !== seal(id)) return `The encrypted content of '${id}' could not be verified.`;
      if (!isSaid(body.input[index + 1])) return `Reasoning item '${id}' lacks its required following item.`;
    } else if (type === "function_call") {
      if (!callId || callId.length > 64 || seen.has(callId)) return `Invalid or repeated call_id '${callId}'.`;
      if (!TOOL_NAME.test(item.name ?? "")) return `Invalid tool name '${item.name}'.`;
      if (!isJsonObject(item.arguments ?? "")) return `The arguments of '${callId}' are not a JSON object.`;
      seen.add(callId);
      unanswered.add(callId);
    } else if (type === "function_call_output") {
      if (!unanswered.delete(callId)) return `No tool call found for the output of '${callId}'.`;
    } else if (item.role === "assistant") {
      if (!textOf(item)) return "An assistant message needs content.";
      if (id && body.input[index - 1]?.type !== "reasoning") return `Message '${id}' lacks its reasoning item.`;
    }
  }
  return unanswered.size > 0 ? `No tool output found for: ${[...unanswered].join(", ")}.` : undefined;
}

function position({ input }: ResponsesBody): { turn: number; lastText: string } {
  const fresh = input.slice(input.findLastIndex(isOutput) + 1);
  return {
    turn: input.filter((item, index) => isOutput(item) && !isOutput(input[index - 1])).length,
    lastText: fresh.map(textOf).join("\n"),
  };
}

function* events(body: ResponsesBody, answer: Answer, serial: number): Iterable<[unknown, number]> {
  const { text = "", calls = [] } = answer;
  const cut = answer.finish === "length";
  const response = { id: `resp_${serial}`, created_at: 0, model: body.model };
  let index = 0;
  function* output(added: Item, done: object, deltas = "", content = ""): Iterable<[unknown, number]> {
    const place = { output_index: index++, item_id: added.id };
    yield [{ type: "response.output_item.added", ...place, item: added }, 0];
    for (const delta of pieces(content)) yield [{ type: `response.${deltas}.delta`, ...place, delta }, delta.length];
    yield [{ type: "response.output_item.done", ...place, item: { ...added, ...done } }, 0];
  }

  yield [{ type: "response.created", response }, 0];
  // As at OpenAI, only the finished reasoning item carries content that can be replayed.
  const sealed = body.include?.includes("reasoning.encrypted_content") ? seal(`rs_${serial}`) : null;
  yield* output({ type: "reasoning", id: `rs_${serial}`, encrypted_content: "partial" }, { encrypted_content: sealed });
  if (text) {
    const phase = calls.length > 0 ? "commentary" : "final_answer";
    yield* output({ type: "message", id: `msg_${serial}`, role: "assistant", phase }, {}, "output_text", text);
  }
  for (const [n, { id = `call_${serial}_${n}`, name, arguments: input }] of calls.entries()) {
    const added = { type: "function_call", id: `fc_${serial}_${n}`, call_id: id ?? "", name, arguments: "" };
    const done = { arguments: argumentText(input), status: cut && n === calls.length - 1 ? "incomplete" : "completed" };
    yield* output(added, done, "function_call_arguments", done.arguments);
  }
  const usage = {
    input_tokens: countTokens([body.input, body.tools]),
    input_tokens_details: { cached_tokens: countTokens(body.input.slice(0, body.input.findLastIndex(isOutput) + 1)) },
    output_tokens: countTokens([text, calls]),
  };
  const ending = { ...response, usage, incomplete_details: cut ? { reason: "max_output_tokens" } : null };
  yield [{ type: cut ? "response.incomplete" : "response.completed", response: ending }, 0];
}

/** Like `startModel`, for OpenAI's Responses API and a model that reasons before every answer. */
export function startResponsesModel(
  answer: (request: ModelRequest<ResponsesBody>) => Reply | Promise<Reply>,
  options: { apiKey?: string } = {},
): Promise<StandIn<ResponsesBody>> {
  return serveProtocol({ path: "/responses", objection, position, events }, answer, options.apiKey);
}
