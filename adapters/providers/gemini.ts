import { z } from "zod";
import { completeWithGemini } from "./gemini-reply.ts";
import { lenient } from "./lenient.ts";
import { isUnusable, kindShownBy, TokenCount } from "./model-facts.ts";
import type { ListedModel, Provider, ReadJson } from "./types.ts";

const Model = z.object({
  name: z.string(),
  displayName: lenient(z.string()),
  inputTokenLimit: TokenCount,
  outputTokenLimit: TokenCount,
  supportedGenerationMethods: lenient(z.array(z.string())),
});
const Page = z.object({ models: z.array(Model).default([]), nextPageToken: lenient(z.string()) });

export const gemini: Provider = {
  complete: completeWithGemini,

  authorize: (apiKey: string): Record<string, string> => ({ "x-goog-api-key": apiKey }),

  async list(read: ReadJson): Promise<ListedModel[]> {
    const models: ListedModel[] = [];
    let token = "";
    do {
      const page = await read(`/models?pageSize=1000${token && `&pageToken=${token}`}`, Page);
      models.push(...page.models.flatMap(toListed));
      token = encodeURIComponent(page.nextPageToken ?? "");
    } while (token);
    return models;
  },

  knock: (read: ReadJson): Promise<unknown> => read("/models?pageSize=1", Page),
};

function toListed(model: z.infer<typeof Model>): ListedModel[] {
  const id = model.name.replace(/^models\//, "");
  const generates = model.supportedGenerationMethods?.includes("generateContent") ?? true;
  const kind = kindShownBy(id) ?? (generates ? "coding" : undefined);
  if (!kind || isUnusable(id)) return [];
  const { displayName: name, inputTokenLimit: contextTokens, outputTokenLimit: outputTokens } = model;
  return [{ id, name, kind, contextTokens, outputTokens }];
}
