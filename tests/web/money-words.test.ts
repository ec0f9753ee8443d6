import { expect, it } from "vitest";
import type { ModelInfo } from "../../contracts/models.ts";
import { describePrice } from "../../web/model/options.ts";
import { describeSpending } from "../../web/workspace/chat/spending.ts";

function spending(...lines: [model: string, costUsd: number | null][]) {
  const spent = { calls: 1, inputTokens: 9000, cachedTokens: 0, outputTokens: 1000 };
  const items = lines.map(([model, costUsd]) => ({ ...spent, role: "coder", model, costUsd }));
  const costUsd = lines.some(([, usd]) => usd === null) ? null : lines.reduce((sum, [, usd]) => sum + usd!, 0);
  return describeSpending({ usage: { ...spent, costUsd, items }, cap: { usd: 2, tokens: 800_000, allowanceUsd: 2 } });
}

it("never shows an unknown or tiny cost as free", () => {
  expect(spending(["openai:a", 0.00001])).toBe("under $0.0001 of $2.00 cap");
  expect(spending(["openai:a", null], ["ollama:b", 0])).toBe("Cost unknown, 10K of 800K tokens");
  expect(spending(["openai:a", 0.5], ["ollama:b", 0])).toBe("$0.50 of $2.00 cap");
  expect(spending(["ollama:b", 0])).toBe("Free, local");
});

it("shows the known and the unknown part of a cost, each against its cap", () => {
  expect(spending(["openai:a", 0.5], ["compatible:b", null])).toBe(
    "$0.50 of $2.00 cap, plus 10K of 800K tokens at an unknown price",
  );
});

it("calls a model free only when both of its prices are nothing", () => {
  const prices = [null, { input: 0, output: 0 }, { input: 0, output: 0.075 }];
  expect(prices.map((price) => describePrice({ provider: "openrouter", price } as ModelInfo))).toEqual([
    "Price unknown",
    "Free",
    "$0.00 in · $0.075 out",
  ]);
});
