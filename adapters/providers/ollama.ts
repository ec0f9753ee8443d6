import { z } from "zod";
import { lenient } from "./lenient.ts";
import { isUnusable, TokenCount } from "./model-facts.ts";
import { authorizeOllama, completeWithOllama } from "./ollama-reply.ts";
import type { ListedModel, Provider, ReadJson } from "./types.ts";

const Capabilities = lenient(z.array(z.string()));
const Tag = z.object({
  name: z.string(),
  remote_host: lenient(z.string()),
  capabilities: Capabilities,
  details: lenient(z.object({ context_length: TokenCount, parameter_size: lenient(z.string()) })),
});
const Tags = z.object({ models: z.array(Tag).nullable() });
const Shown = z.object({ capabilities: Capabilities, model_info: lenient(z.record(z.string(), z.unknown())) });

const WeightCount = lenient(z.int().positive());

const POWERS: Record<string, number> = { K: 1e3, M: 1e6, B: 1e9, T: 1e12 };

export const ollama: Provider = {
  complete: completeWithOllama,

  authorize: authorizeOllama,

  async list(read: ReadJson): Promise<ListedModel[]> {
    const { models } = await read("/api/tags", Tags);
    const local = (models ?? []).filter((tag) => !tag.remote_host);
    return (await Promise.all(local.map((tag) => describe(tag, read)))).flat();
  },

  knock: (read: ReadJson): Promise<unknown> => read("/api/tags", Tags),
};

async function describe(tag: z.infer<typeof Tag>, read: ReadJson): Promise<ListedModel[]> {
  const { name: id, details } = tag;
  const size = readSize(details?.parameter_size);
  const isDescribed = tag.capabilities && details?.context_length && size;
  // One model that cannot be shown, as when it has just been removed, does not cost the list.
  const shown = isDescribed ? undefined : await read("/api/show", Shown, { model: id }).catch(() => undefined);
  const info = shown?.model_info ?? {};
  const capabilities = tag.capabilities ?? shown?.capabilities;

  const writes = capabilities ? capabilities.includes("completion") : !isUnusable(id);
  if (!writes && !capabilities?.includes("image")) return [];
  return [
    {
      id,
      kind: writes ? "coding" : "image",
      contextTokens:
        details?.context_length ?? TokenCount.parse(info[`${info["general.architecture"]}.context_length`]),
      parameters: WeightCount.parse(info["general.parameter_count"]) ?? size,
      takesTools: capabilities?.includes("tools"),
      sees: capabilities?.includes("vision"),
    },
  ];
}

/** Reads a size such as "7.6B". */
function readSize(text = ""): number | undefined {
  const [, number, unit = ""] = /^([\d.]+)([KMBT]?)$/i.exec(text) ?? [];
  return Math.round(Number(number) * (POWERS[unit.toUpperCase()] ?? 1)) || undefined;
}
