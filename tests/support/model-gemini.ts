import { checkGemini, declarations, GeminiBody, thoughtSignature } from "./model-gemini-rules.ts";
import { fromTyped } from "./model-images.ts";
import { answerTokens, REASONING_TOKENS } from "./model-prompt.ts";
import {
  type Answer,
  argumentText,
  type Call,
  demand,
  demandShape,
  type Frame,
  jsonObject,
  PAGE_SIZE,
  type Protocol,
  pieces,
  position,
  type Refusal,
  type Stream,
  textOf,
  thought,
} from "./model-protocol.ts";

const FINISHES: Record<string, string> = {
  stop: "STOP",
  tool_calls: "STOP",
  length: "MAX_TOKENS",
  content_filter: "SAFETY",
};
const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  500: "INTERNAL",
  503: "UNAVAILABLE",
  504: "DEADLINE_EXCEEDED",
};

const detail = (type: string, fields: object): object => ({
  "@type": `type.googleapis.com/google.rpc.${type}`,
  ...fields,
});
const line = (value: object): string => `data: ${JSON.stringify(value)}\r\n\r\n`;

/** Gemini sends no Retry-After: the wait is one of the error's details. */
function errorReply({ status, error, headers: given = {} }: Refusal): {
  body: object;
  headers: Record<string, string>;
} {
  const { "retry-after": wait, ...headers } = Object.fromEntries(new Headers(given));
  const details = wait ? [...(error.details ?? []), detail("RetryInfo", { retryDelay: `${wait}s` })] : error.details;
  const body = { error: { code: status, message: error.message, status: STATUSES[status] ?? "UNKNOWN", details } };
  return { body, headers };
}

function stream(call: Call<GeminiBody>, answer: Answer, serial: number): Stream {
  const { body, model, prompt } = call;
  const calls = (answer.calls ?? []).map(({ id, name, arguments: input }) => ({
    id: id ?? undefined,
    name,
    args: jsonObject(argumentText(input)),
  }));
  const whole = calls.filter(({ args }) => args);
  const signature = thoughtSignature(call, serial.toString(36).padStart(4, "0"));
  const chunk = (part: object, finishReason?: string, usage = {}): string =>
    line({
      candidates: [{ content: { parts: [part], role: "model" }, finishReason, index: 0 }],
      usageMetadata: { promptTokenCount: prompt.tokens, totalTokenCount: prompt.tokens, ...usage },
      modelVersion: model.id,
      responseId: `response-${serial}`,
    });

  function* frames(): Iterable<Frame> {
    if (body.generationConfig?.thinkingConfig?.includeThoughts)
      yield [chunk({ text: thought(serial), thought: true }), 0];
    for (const text of pieces(answer.text ?? "")) yield [chunk({ text }), text.length];
    for (const [n, functionCall] of whole.entries()) {
      const part = { functionCall, thoughtSignature: n === 0 ? signature : undefined };
      yield [chunk(part), JSON.stringify(functionCall.args).length];
    }
  }

  return {
    frames: frames(),
    failure: (message) => line(errorReply({ status: 503, error: { message } }).body),
    ending() {
      const { finish = whole.length < calls.length ? "MALFORMED_FUNCTION_CALL" : "stop" } = answer;
      const last = { text: "", thoughtSignature: whole.length === 0 ? signature : undefined };
      return chunk(last, FINISHES[finish] ?? finish, {
        cachedContentTokenCount: prompt.cache().read || undefined,
        candidatesTokenCount: answerTokens(answer),
        thoughtsTokenCount: REASONING_TOKENS,
        totalTokenCount: prompt.tokens + answerTokens(answer) + REASONING_TOKENS,
      });
    },
  };
}

function partText(part: GeminiBody["contents"][number]["parts"][number]): string {
  const response = part.functionResponse?.response;
  return response ? argumentText(response.content ?? response.output ?? response) : (part.text ?? "");
}

export const gemini: Protocol<GeminiBody> = {
  base: "/v1beta",
  models: [
    ...["gemini-4-argon", "gemini-3.8-flash", "gemini-3.5-flash-lite"].map((id) => ({
      id,
      contextTokens: 1_048_576,
      outputTokens: 65_536,
    })),
    { id: "gemini-3.8-flash-tts", kind: "voice", contextTokens: 8192, outputTokens: 16_384 },
    { id: "gemini-nano-banana-3", kind: "image", contextTokens: 65_536, outputTokens: 32_768 },
  ],

  authorize({ headers, query }, apiKey) {
    const key = String(headers["x-goog-api-key"] ?? query.get("key") ?? "");
    demand(!apiKey || key, "Method doesn't allow unregistered callers.", { status: 403 });
    const details = [detail("ErrorInfo", { reason: "API_KEY_INVALID", domain: "googleapis.com" })];
    demand(!apiKey || key === apiKey, "API key not valid. Please pass a valid API key.", { details });
    return key;
  },

  lookUp({ route, query, models }) {
    if (route !== "GET /models") return undefined;
    const start = Number(atob(query.get("pageToken") ?? ""));
    const end = start + Math.min(Number(query.get("pageSize")) || PAGE_SIZE, PAGE_SIZE);
    return {
      // Speech and image models answer generateContent too: only their names tell them apart.
      models: models.slice(start, end).map((model) => ({
        name: `models/${model.id}`,
        displayName: model.id,
        inputTokenLimit: model.contextTokens,
        outputTokenLimit: model.outputTokens,
        supportedGenerationMethods: [model.kind === "embedding" ? "embedContent" : "generateContent", "countTokens"],
      })),
      nextPageToken: end < models.length ? btoa(String(end)) : undefined,
    };
  },

  target({ route, query }) {
    const [, id, method] = /^POST \/models\/([^/:]+):(generateContent|streamGenerateContent)$/.exec(route) ?? [];
    return id ? { id, streams: method === "streamGenerateContent" && query.get("alt") === "sse" } : undefined;
  },
  unknownModel: (id) => ({ status: 404, error: { message: `models/${id} is not found for API version v1beta.` } }),
  // A day's quota comes with a short wait, like a minute's: only the quota's name says that waiting is no use.
  outOfCredit: {
    status: 429,
    error: {
      message: "You exceeded your current quota, please check your plan and billing details.",
      details: [
        detail("QuotaFailure", {
          violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier", quotaValue: "20" }],
        }),
        detail("RetryInfo", { retryDelay: "1s" }),
      ],
    },
  },
  blind: { status: 400, error: { message: "Image input modality is not enabled for this model" } },
  errorReply,

  read(body) {
    demandShape(GeminiBody, body);
    return {
      system: textOf(body.systemInstruction?.parts),
      toolNames: declarations(body).map(({ name }) => name),
      parts: [[body.systemInstruction, body.tools], ...body.contents],
      ...position(
        body.contents,
        ({ parts }) =>
          parts
            .filter((part) => !part.inlineData)
            .map(partText)
            .join("\n"),
        ({ parts }) => parts.flatMap(({ inlineData: image }) => (image ? [fromTyped(image.mimeType, image.data)] : [])),
        "model",
      ),
    };
  },

  check: checkGemini,
  stream,
};
