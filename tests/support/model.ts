import { type ChatBody, chatCompletions } from "./model-chat.ts";
import { type Reply, type ModelRequest as Request, type StandIn, serveProtocol } from "./model-server.ts";

export type { Reply };
export type ModelRequest = Request<ChatBody>;
export type Model = StandIn<ChatBody>;

/**
 * Serves Chat Completions on loopback, refusing what OpenAI refuses and leaving the replies to `answer`.
 *
 * @example
 * const model = await startModel(({ turn }) => (turn === 0 ? { calls: [write] } : { text: "Done." }));
 */
export function startModel(
  answer: (request: ModelRequest) => Reply | Promise<Reply>,
  options: { apiKey?: string } = {},
): Promise<Model> {
  return serveProtocol(chatCompletions, answer, options.apiKey);
}
