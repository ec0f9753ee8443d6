import type { ProviderId } from "../../contracts/providers.ts";
import { anthropic } from "./model-anthropic.ts";
import { type ChatBody, chatCompletions } from "./model-chat.ts";
import { gemini } from "./model-gemini.ts";
import { ollama } from "./model-ollama.ts";
import { openRouter } from "./model-openrouter.ts";
import type { Protocol, StandInModel } from "./model-protocol.ts";
import { responses } from "./model-responses.ts";
import {
  type Reply,
  type ModelRequest as Request,
  type StandIn,
  type StandInOptions,
  serveProtocol,
} from "./model-server.ts";

export type { Reply, StandInModel };
export type ModelRequest<Body = ChatBody> = Request<Body>;
export type Model = StandIn<ChatBody>;

// biome-ignore lint/suspicious/noExplicitAny: each provider has its own, and a test knows whose it reads
type AnyBody = any;

const PROTOCOLS: Record<ProviderId, Protocol<AnyBody>> = {
  compatible: chatCompletions,
  openai: responses,
  anthropic,
  gemini,
  openrouter: openRouter,
  ollama,
};

/**
 * Serves a provider's API on loopback, refusing what the provider refuses and leaving the replies to `answer`.
 * Ollama has no key, and ignores `apiKey`.
 *
 * @example
 * const claude = await startProvider("anthropic", () => ({ text: "Done." }), { apiKey });
 */
export function startProvider(
  provider: ProviderId,
  answer: (request: ModelRequest<AnyBody>) => Reply | Promise<Reply>,
  options: StandInOptions = {},
): Promise<StandIn<AnyBody>> {
  return serveProtocol(PROTOCOLS[provider], answer, options);
}

/**
 * Serves Chat Completions, for the tests to which the provider makes no difference.
 *
 * @example
 * const model = await startModel(({ turn }) => (turn === 0 ? { calls: [write] } : { text: "Done." }));
 */
export function startModel(
  answer: (request: ModelRequest) => Reply | Promise<Reply>,
  options: StandInOptions = {},
): Promise<Model> {
  return startProvider("compatible", answer, options);
}
