import { z } from "zod";
import { fromBase64 } from "./model-images.ts";
import { answerTokens, REASONING_TOKENS } from "./model-prompt.ts";
import {
  type Answer,
  argumentText,
  type Call,
  demand,
  demandShape,
  type Frame,
  jsonObject,
  type Protocol,
  pieces,
  position,
  type Refusal,
  Refused,
  type ServedModel,
  type Stream,
  thought,
} from "./model-protocol.ts";

const object = z.record(z.string(), z.unknown());

/** Ollama refuses a field of the wrong type. It ignores unknown fields, and does not look at the order of messages. */
const OllamaBody = z.object({
  messages: z.array(
    z.object({
      role: z.string(),
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      images: z.array(z.base64()).nullish(),
      tool_calls: z.array(z.object({ function: z.object({ name: z.string(), arguments: object }) })).nullish(),
    }),
  ),
  tools: z.array(z.object({ function: z.object({ name: z.string(), parameters: object.optional() }) })).optional(),
  format: z.union([z.enum(["", "json"]), object]).nullish(),
  think: z.union([z.boolean(), z.enum(["low", "medium", "high", "max"])]).nullish(),
  options: z.object({ num_ctx: z.int().optional(), num_predict: z.int().optional() }).nullish(),
  truncate: z.boolean().optional(),
});
type OllamaBody = z.infer<typeof OllamaBody>;

const DEFAULT_WINDOW = 4096;

const line = (value: object): string => `${JSON.stringify(value)}\n`;
const unknownModel = (id: string | undefined): Refusal => ({
  status: 404,
  error: { message: `model '${id}' not found` },
});
const thinks = ({ tools }: ServedModel): boolean => tools !== false;

function windowOf({ body, model }: Call<OllamaBody>): number {
  return model.remote ? model.contextTokens : Math.min(body.options?.num_ctx || DEFAULT_WINDOW, model.contextTokens);
}

function described({ id, parameters, remote }: ServedModel): object {
  const size = parameters && (parameters < 1e9 ? `${parameters / 1e6}M` : `${(parameters / 1e9).toFixed(1)}B`);
  return {
    modified_at: "2026-01-01T00:00:00Z",
    details: { format: "gguf", family: "qwen", parameter_size: size ?? "", quantization_level: "Q4_K_M" },
    ...(remote && { remote_host: "https://ollama.com:443", remote_model: id.replace(/[-:]cloud$/, "") }),
  };
}

function shown(model: ServedModel): object {
  const chat = model.tools === false ? ["completion"] : ["completion", "tools", "thinking"];
  if (model.sees !== false) chat.push("vision");
  return {
    ...described(model),
    capabilities: { coding: chat, embedding: ["embedding"], image: ["image"], voice: ["audio"] }[model.kind],
    model_info: {
      "general.architecture": "qwen",
      "general.parameter_count": model.parameters,
      "qwen.context_length": model.contextTokens,
    },
  };
}

function stream(call: Call<OllamaBody>, answer: Answer, serial: number): Stream {
  const { body, model, prompt } = call;
  const calls = answer.calls ?? [];
  const malformed = calls.find((made) => !jsonObject(argumentText(made.arguments)));
  const thinking = thinks(model) && body.think !== false;
  const send = (message: object, more: object = { done: false }): string =>
    line({
      model: model.id,
      created_at: "2026-01-01T00:00:00Z",
      message: { role: "assistant", content: "", ...message },
      ...more,
    });

  function* frames(): Iterable<Frame> {
    if (thinking) yield [send({ thinking: thought(serial) }), 0];
    for (const content of pieces(answer.text ?? "")) yield [send({ content }), content.length];
    for (const [index, made] of calls.entries()) {
      if (made === malformed) return;
      const { id = `call_${serial}_${index}`, name } = made;
      const text = argumentText(made.arguments);
      const whole = { id: id ?? undefined, function: { index, name, arguments: jsonObject(text) } };
      yield [send({ tool_calls: [whole] }), text.length];
    }
  }

  return {
    frames: frames(),
    failure: (error) => line({ error }),
    ending() {
      const cut = answer.finish === "length";
      if (malformed && !cut)
        return line({ error: `error parsing tool call: raw='${argumentText(malformed.arguments)}'` });
      const counts = {
        prompt_eval_count: Math.min(prompt.tokens, windowOf(call)),
        eval_count: answerTokens(answer) + (thinking ? REASONING_TOKENS : 0),
      };
      return send({}, { done: true, done_reason: cut ? "length" : "stop", total_duration: 1_000_000, ...counts });
    },
  };
}

export const ollama: Protocol<OllamaBody> = {
  base: "",
  contentType: "application/x-ndjson",
  models: [
    { id: "qwen3-coder:30b", contextTokens: 262_144, parameters: 30_500_000_000 },
    { id: "qwen2.5-coder:1.5b", contextTokens: 32_768, parameters: 1_500_000_000 },
    { id: "nomic-embed-text:latest", kind: "embedding", contextTokens: 2048, parameters: 137_000_000 },
    { id: "gpt-oss:120b-cloud", remote: true, contextTokens: 131_072, parameters: 116_800_000_000 },
  ],
  authorize: () => "",

  lookUp({ route, body, models }) {
    if (route === "GET /api/version") return { version: "0.32.0" };
    if (route === "GET /api/tags") {
      const file = { size: 1_000_000, digest: "0".repeat(64) };
      return { models: models.map((model) => ({ name: model.id, model: model.id, ...file, ...described(model) })) };
    }
    if (route !== "POST /api/show") return undefined;
    const model = models.find(({ id }) => id === body.model);
    if (!model) throw new Refused(unknownModel(body.model));
    return shown(model);
  },

  target: ({ route, body }) =>
    route === "POST /api/chat" ? { id: body.model, streams: body.stream !== false } : undefined,
  unknownModel,
  outOfCredit: { status: 402, error: { message: "you have reached your usage limit, upgrade for higher limits" } },
  blind: {
    status: 500,
    error: {
      message:
        "Failed to create new sequence: failed to process inputs: this model is missing data required for image input",
    },
  },
  errorReply: ({ error }) => ({ body: { error: error.message } }),

  read(body) {
    demandShape(OllamaBody, body);
    const { messages, tools = [] } = body;
    return {
      system: messages.flatMap(({ role, content }) => (role === "system" ? [content] : [])).join("\n"),
      toolNames: tools.map((tool) => tool.function.name),
      parts: [tools, ...messages],
      ...position(
        messages,
        ({ content }) => content ?? "",
        ({ images }) => (images ?? []).map(fromBase64),
      ),
    };
  },

  check(call) {
    const { body, model, prompt } = call;
    demand(
      !body.tools?.length || model.tools !== false,
      `registry.ollama.ai/library/${model.id} does not support tools`,
    );
    demand(!body.think || thinks(model), `"${model.id}" does not support thinking`);
    const window = windowOf(call);
    if (prompt.tokens <= window) return;
    demand(body.truncate !== false && !model.remote, "the input length exceeds the context length");
    call.note(`Old messages were silently dropped: ${prompt.tokens} tokens exceed the window of ${window}.`);
  },

  stream,
};
