import type { TokenUsage } from "./types.ts";

/** The most that the database's integers hold. */
export const MAX_COUNT = 2 ** 31 - 1;

/** Reads a count of tokens, which some servers estimate as a fraction or write as text. Nonsense gives nothing. */
export function readCount(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  return typeof number === "number" && number >= 0 && number <= MAX_COUNT ? Math.ceil(Math.abs(number)) : undefined;
}

/** Null if either total is nonsense. A share of the cache that is nonsense counts as none. */
export function toUsage(reported: Partial<Record<keyof TokenUsage, unknown>>): TokenUsage | null {
  const [inputTokens, outputTokens] = [readCount(reported.inputTokens ?? 0), readCount(reported.outputTokens ?? 0)];
  if (inputTokens === undefined || outputTokens === undefined || inputTokens + outputTokens === 0) return null;
  const cachedTokens = Math.min(readCount(reported.cachedTokens) ?? 0, inputTokens);
  const cacheWriteTokens = Math.min(readCount(reported.cacheWriteTokens) ?? 0, inputTokens - cachedTokens);
  return { inputTokens, cachedTokens, cacheWriteTokens, outputTokens };
}
