import {
  type AssistantContent,
  type FinishReason,
  jsonSchema,
  MissingToolResultsError,
  type ModelMessage,
  streamText,
  type ToolSet,
  wrapLanguageModel,
} from "ai";
import { watchedFetch } from "./connection.ts";
import { ProviderFailure, toFailure } from "./failure.ts";
import { type Charge, chargeFor } from "./prices.ts";
import { type Endpoint, PROVIDERS, type ProviderModel } from "./providers.ts";

export interface CompletionRequest {
  system?: string;
  messages: ModelMessage[];
  tools: { name: string; description: string; parameters: Record<string, unknown> }[];
  headers: Record<string, string | undefined>;
  stallMs: number;
  signal?: AbortSignal;
  /** Hears each piece of a tool call's arguments as it streams. */
  onArguments?: (call: StreamingCall, piece: string) => Promise<void>;
}

export interface StreamingCall {
  id: string;
  tool: string;
}

export type ReplyPart = Exclude<AssistantContent, string>[number];

export interface Completion {
  /** As the provider sent them: a tool call's `input` is the text that the model wrote, which may not be JSON. */
  parts: ReplyPart[];
  finish: FinishReason;
  charge: Charge;
}

type StreamResult = Awaited<ReturnType<ProviderModel["doStream"]>>;
type StreamPart = StreamResult["stream"] extends ReadableStream<infer Part> ? Part : never;

/** Makes one streamed request, once. Resolves only with a whole reply, and otherwise throws a `ProviderFailure`. */
export async function complete(endpoint: Endpoint, request: CompletionRequest): Promise<Completion> {
  const provider = PROVIDERS[endpoint.provider];
  const written: string[] = [];
  const toolOfCall = new Map<string, string>();
  const hangUp = new AbortController();
  const passOnAbort = (): void => hangUp.abort();
  request.signal?.throwIfAborted();
  request.signal?.addEventListener("abort", passOnAbort);
  try {
    const result = streamText({
      model: observed(provider.connect(endpoint, watchedFetch(endpoint, request.stallMs)), written),
      system: request.system,
      messages: request.messages,
      tools: toToolSet(request.tools),
      headers: request.headers,
      providerOptions: provider.options,
      abortSignal: hangUp.signal,
      maxRetries: 0,
      // The default prints the error, request and all. It is in the stream as well.
      onError: (): void => {},
    });

    for await (const part of withFailuresSorted(endpoint, result.fullStream)) {
      if (part.type === "tool-input-start") toolOfCall.set(part.id, part.toolName);
      if (part.type === "tool-input-delta") {
        await request.onArguments?.({ id: part.id, tool: toolOfCall.get(part.id) ?? "" }, part.delta);
      }
      if (part.type === "error") {
        throw MissingToolResultsError.isInstance(part.error) ? part.error : toFailure(endpoint, part.error);
      }
      if (part.type !== "finish-step") continue;
      if (part.finishReason === "error" || (part.finishReason === "other" && !part.rawFinishReason)) break;

      // The library also answers calls that it finds invalid, in a message of its own. That is the caller's job.
      const content = (await result.response).messages.find((message) => message.role === "assistant")?.content;
      const parts = (Array.isArray(content) ? (content as ReplyPart[]) : []).map((each) =>
        each.type === "tool-call" ? { ...each, input: written.shift() } : each,
      );
      return { parts, finish: part.finishReason, charge: chargeFor(endpoint, part.usage) };
    }
    throw new ProviderFailure(endpoint, "model_unavailable", "The reply stopped before it was finished");
  } finally {
    request.signal?.removeEventListener("abort", passOnAbort);
    hangUp.abort();
  }
}

/** Tools with no `execute`, which the library therefore never runs. */
function toToolSet(tools: CompletionRequest["tools"]): ToolSet {
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      name,
      { description, inputSchema: jsonSchema(parameters), strict: false },
    ]),
  );
}

/** Keeps each call's arguments before the library parses them, and drops the warnings that it would print. */
function observed(model: ProviderModel, written: string[]): ProviderModel {
  const observer = new TransformStream<StreamPart, StreamPart>({
    transform(part: StreamPart, controller: TransformStreamDefaultController<StreamPart>): void {
      if (part.type === "tool-call") written.push(part.input);
      controller.enqueue(part.type === "stream-start" ? { ...part, warnings: [] } : part);
    },
  });
  return wrapLanguageModel({
    model,
    middleware: {
      specificationVersion: "v3",
      async wrapStream({ doStream }: { doStream: () => PromiseLike<StreamResult> }): Promise<StreamResult> {
        const result = await doStream();
        return { ...result, stream: result.stream.pipeThrough(observer) };
      },
    },
  });
}

/** Blames the provider for what the stream throws, but not for what its reader throws. */
async function* withFailuresSorted<Part>(endpoint: Endpoint, stream: AsyncIterable<Part>): AsyncIterable<Part> {
  try {
    yield* stream;
  } catch (error) {
    throw toFailure(endpoint, error);
  }
}
