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
import { answerTokens, REASONING_TOKENS } from "./model-prompt.ts";
import {
  type Answer,
  argumentText,
  type Call,
  demand,
  event,
  type Frame,
  jsonObject,
  latest,
  type Protocol,
  pieces,
  type SentImage,
  type Stream,
  TOOL_NAME,
  textOf,
} from "./model-protocol.ts";

interface Item {
  type?: string;
  id?: string;
  role?: string;
  content?: string | object[];
  phase?: string;
  call_id?: string;
  name?: string;
  arguments?: string;
  output?: string | object[];
  encrypted_content?: string;
}

interface ResponsesBody {
  model: string;
  instructions?: string;
  input: Item[];
  tools?: FunctionTool[];
  text?: { format?: JsonFormat & { type: string } };
  max_output_tokens?: number;
  include?: string[];
  store?: boolean;
}

const PARAMETERS = [
  ...["model", "input", "instructions", "stream", "store", "include", "reasoning", "text", "max_output_tokens"],
  ...["tools", "tool_choice", "parallel_tool_calls", "prompt_cache_key"],
];
const CUT_SHORT: Record<string, string> = { length: "max_output_tokens", content_filter: "content_filter" };

const isSaid = (item: Item | undefined): boolean => item?.role === "assistant" || item?.type === "function_call";
const isOutput = (item: Item | undefined): boolean => isSaid(item) || item?.type === "reasoning";
const itemText = ({ content, output }: Item): string => textOf(output ?? content);

function imagesIn({ content, output = content }: Item): SentImage[] {
  const parts: { type?: string; image_url?: unknown }[] = Array.isArray(output) ? output : [];
  return parts.filter(({ type }) => type === "input_image").map((part) => fromDataUrl(part.image_url));
}

function demandHistory({ body: { input }, prompt }: Call<ResponsesBody>): void {
  const seen = new Set<string>();
  const unanswered = new Set<string>();
  let reasoned = false;
  for (const [index, item] of input.entries()) {
    const { type, id = "", call_id: callId = "" } = item;
    reasoned = type === "reasoning" || (reasoned && isSaid(item));
    demand(type !== "item_reference", `Item '${id}' not found: nothing is stored.`);
    demand(!id || !isSaid(item) || reasoned, `Item '${id}' was provided without its required 'reasoning' item.`);
    if (type === "reasoning") {
      const unverified = `The encrypted content for item ${id} could not be verified.`;
      demand(item.encrypted_content === prompt.sign(id), unverified, { code: "invalid_encrypted_content" });
      demand(isSaid(input[index + 1]), `Reasoning item '${id}' lacks its required following item.`);
    } else if (type === "function_call") {
      demand(callId && callId.length <= 64 && !seen.has(callId), `Invalid or repeated call_id '${callId}'.`);
      demand(TOOL_NAME.test(item.name ?? ""), `Invalid tool name '${item.name}'.`);
      demand(jsonObject(item.arguments ?? ""), `The arguments of '${callId}' are not a JSON object.`);
      seen.add(callId);
      unanswered.add(callId);
    } else if (type === "function_call_output") {
      demand(unanswered.delete(callId), `No tool call found for the output of '${callId}'.`);
    } else if (item.role === "assistant") {
      demand(itemText(item), "An assistant message needs content.");
    }
  }
  demand(unanswered.size === 0, `No tool output found for: ${[...unanswered].join(", ")}.`);
}

function stream({ body, prompt }: Call<ResponsesBody>, answer: Answer, serial: number): Stream {
  const { text = "", calls = [] } = answer;
  const reason = CUT_SHORT[answer.finish ?? ""];
  const response = { id: `resp_${serial}`, object: "response", created_at: 0, model: body.model };
  let [index, sequence] = [0, 0];
  const next = (type: string, fields: object): string => event(type, { sequence_number: sequence++, ...fields });

  function* output(added: Item, done: object, deltas = "", content = ""): Iterable<Frame> {
    const place = { output_index: index++, item_id: added.id };
    yield [next("response.output_item.added", { ...place, item: added }), 0];
    for (const delta of pieces(content)) yield [next(`response.${deltas}.delta`, { ...place, delta }), delta.length];
    yield [next("response.output_item.done", { ...place, item: { ...added, ...done } }), 0];
  }

  function* frames(): Iterable<Frame> {
    yield [next("response.created", { response }), 0];
    // As at OpenAI, only the finished reasoning item carries content that can be replayed.
    const id = `rs_${serial}`;
    const sealed = body.include?.includes("reasoning.encrypted_content") ? prompt.sign(id) : null;
    yield* output({ type: "reasoning", id, encrypted_content: "partial" }, { encrypted_content: sealed, summary: [] });
    if (text) {
      const phase = calls.length > 0 ? "commentary" : "final_answer";
      const content = [{ type: "output_text", text, annotations: [] }];
      yield* output(
        { type: "message", id: `msg_${serial}`, role: "assistant", phase },
        { content },
        "output_text",
        text,
      );
    }
    for (const [n, { id = `call_${serial}_${n}`, name, arguments: input }] of calls.entries()) {
      const added = { type: "function_call", id: `fc_${serial}_${n}`, call_id: id ?? "", name, arguments: "" };
      const status = reason && n === calls.length - 1 ? "incomplete" : "completed";
      yield* output(added, { arguments: argumentText(input), status }, "function_call_arguments", argumentText(input));
    }
  }

  return {
    frames: frames(),
    failure(message) {
      const error = { type: "server_error", code: "server_error", message, param: null };
      return next("error", { error }) + next("response.failed", { response: { ...response, status: "failed", error } });
    },
    ending() {
      const usage = {
        input_tokens: prompt.tokens,
        input_tokens_details: { cached_tokens: prompt.cache().read },
        output_tokens: answerTokens(answer) + REASONING_TOKENS,
        output_tokens_details: { reasoning_tokens: REASONING_TOKENS },
      };
      const status = reason ? "incomplete" : "completed";
      const ended = { ...response, status, usage, incomplete_details: reason ? { reason } : null };
      return next(`response.${status}`, { response: ended });
    },
  };
}

export const responses: Protocol<ResponsesBody> = {
  ...openAi,
  models: [
    ...openAi.models,
    { id: "gpt-4.1", retiresOn: "2027-01-14", outputTokens: 32_768 },
    { id: "gpt-image-2.6-flare", kind: "image" },
    { id: "gpt-4o-mini-tts", kind: "voice", retiresOn: "2027-01-06" },
    { id: "text-embedding-3-small", kind: "embedding" },
  ],
  target: ({ route, body }) =>
    route === "POST /responses" ? { id: body.model, streams: body.stream === true } : undefined,

  read({ instructions, input, tools = [] }) {
    const system = input.filter(({ role }) => role === "system" || role === "developer").map(itemText);
    return {
      system: (instructions ? [instructions, ...system] : system).join("\n"),
      toolNames: tools.map(({ name }) => name),
      parts: [[instructions, tools], ...input],
      turn: input.filter((item, index) => isOutput(item) && !isOutput(input[index - 1])).length,
      ...latest(input, input.findLastIndex(isOutput) + 1, itemText, imagesIn),
    };
  },

  check(call) {
    const { body, model, prompt } = call;
    demandParameters(body, PARAMETERS);
    demandFunctions(body.tools ?? []);
    if (body.text?.format?.type === "json_schema") demandFormat(body.text.format);
    demandOutputCap("max_output_tokens", body.max_output_tokens, model, 16);
    demand(body.input.length > 0, "'input' is an empty array.");
    demandHistory(call);
    const tooLong = { param: "input", code: "context_length_exceeded" };
    demand(prompt.tokens <= model.contextTokens, "Your input exceeds the context window of this model.", tooLong);
  },

  stream,
};
