/** Where a price is unknown, each dollar of a spend cap allows this many tokens. */
export const TOKENS_PER_CAP_USD = 400_000;

/** A cost too small to show is never shown as nothing. */
export function formatUsd(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "under $0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2).replace(/(\.\d\d\d*?)0+$/, "$1")}`;
}

/** For a sentence: "$0.42", or the tokens where the price is unknown. */
export function describeCost(usage: { inputTokens: number; outputTokens: number; costUsd: number | null }): string {
  if (usage.costUsd !== null) return formatUsd(usage.costUsd);
  return `${(usage.inputTokens + usage.outputTokens).toLocaleString("en")} tokens at an unknown price`;
}
