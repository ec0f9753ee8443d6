import { z } from "zod";
import { hasCode } from "../../contracts/errors.ts";
import { completeChat } from "./chat.ts";
import { lenient } from "./lenient.ts";
import { isUnusable, kindShownBy, TokenCount } from "./model-facts.ts";
import { openai } from "./openai.ts";
import type { Completion, CompletionRequest, Endpoint, Fetch, ListedModel, Provider, ReadJson } from "./types.ts";

/** Each server has its own name for the window. The one that a model was loaded with comes before its greatest. */
const Model = z
  .object({
    id: z.string(),
    loaded_context_length: TokenCount,
    meta: lenient(z.object({ n_ctx: TokenCount })),
    max_model_len: TokenCount,
    context_length: TokenCount,
    context_window: TokenCount,
    max_context_length: TokenCount,
    max_input_tokens: TokenCount,
    max_completion_tokens: TokenCount,
    max_output_tokens: TokenCount,
  })
  .transform(
    (model): ListedModel => ({
      id: model.id,
      kind: kindShownBy(model.id),
      contextTokens:
        model.loaded_context_length ??
        model.meta?.n_ctx ??
        model.max_model_len ??
        model.context_length ??
        model.context_window ??
        model.max_context_length ??
        model.max_input_tokens,
      outputTokens: model.max_completion_tokens ?? model.max_output_tokens,
    }),
  );
const List = z.array(Model).or(z.object({ data: z.array(Model) }).transform(({ data }) => data));

/** OpenAI's reasoning models, behind a proxy. Other servers may not know the field's other name. */
const REFUSES_MAX_TOKENS = /^(gpt-[5-9]|o\d)/;

export const compatible: Provider = {
  async complete(endpoint: Endpoint, request: CompletionRequest, fetch: Fetch): Promise<Completion> {
    const limit = { max_tokens: undefined, max_completion_tokens: request.maxOutputTokens };
    const extras = REFUSES_MAX_TOKENS.test(endpoint.model) ? limit : {};
    return (await completeChat(endpoint, request, fetch, extras)).completion;
  },

  authorize: openai.authorize,

  async list(read: ReadJson): Promise<ListedModel[]> {
    try {
      return (await read("/models", List)).filter(({ id }) => !isUnusable(id));
    } catch (error) {
      // A server need not have a list.
      if (hasCode(error, "model_rejected")) return [];
      throw error;
    }
  },

  knock: (read: ReadJson): Promise<unknown> => read("/models", List),
};
