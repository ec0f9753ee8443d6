import { calcPrice } from "@pydantic/genai-prices";
import type { LanguageModelUsage } from "ai";
import { type Endpoint, PROVIDERS } from "./providers.ts";

export interface Charge {
  /** Includes the cached tokens. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Null when the price is unknown, or the provider did not say what was used. */
  costUsd: number | null;
}

/** Prices a call from the list bundled with the library, which never goes online. */
export function chargeFor(endpoint: Endpoint, usage: LanguageModelUsage): Charge {
  const { inputTokens = 0, outputTokens = 0 } = usage;
  const cachedTokens = Math.min(usage.inputTokenDetails.cacheReadTokens ?? 0, inputTokens);
  const writtenTokens = Math.min(usage.inputTokenDetails.cacheWriteTokens ?? 0, inputTokens - cachedTokens);
  const price = calcPrice(
    {
      input_tokens: inputTokens,
      cache_read_tokens: cachedTokens,
      cache_write_tokens: writtenTokens,
      output_tokens: outputTokens,
    },
    endpoint.model,
    PROVIDERS[endpoint.provider].prices(endpoint),
  );
  return { inputTokens, cachedTokens, outputTokens, costUsd: price && inputTokens > 0 ? price.total_price : null };
}
