import { expect, test } from "vitest";
import { serve } from "../support/model-server.ts";
import { aimedAt, during, useGateway, user } from "./fixture.ts";

const { open, openWithModel } = useGateway();
const LONG = [user("word ".repeat(2000))];

async function untilRefused(ask: (turn: number) => Promise<unknown>) {
  for (let turn = 0; turn < 20; turn += 1) {
    const refusal = await ask(turn).then(
      () => undefined,
      (error) => error,
    );
    if (refusal) return refusal;
  }
}

test("no call is made once the cap is reached, and none is refused before", async () => {
  const { ask, requests, ledger } = await openWithModel("openai", () => ({ text: "Hi." }), { capUsd: 0.02 });
  const refusal = await untilRefused((turn) => ask(turn, LONG));
  expect(refusal).toMatchObject({
    code: "spend_cap",
    message: expect.stringMatching(/cap of \$0\.02, having used \$0\.02/),
  });
  const costs = (await ledger()).map(({ costUsd }) => costUsd!);
  const sum = (list: number[]) => list.reduce((all, cost) => all + cost);
  expect([sum(costs.slice(0, -1)) < 0.02, sum(costs) >= 0.02, requests.length]).toEqual([true, true, costs.length]);
  expect((await ask(0)).text).toBe("Hi.");
});

test("where the price is unknown, the cap is in tokens", async () => {
  const { ask, requests } = await openWithModel("compatible", () => ({ text: "Hi." }), { capUsd: 0.02 });
  expect((await untilRefused((turn) => ask(turn, LONG))).message).toMatch(
    /cap of 8,000 tokens, .* at an unknown price/,
  );
  expect(requests).toHaveLength(3);
});

test("a server that reports no usage still meets the cap, at a cost that is unknown", async () => {
  const reply = `data: ${JSON.stringify({ choices: [{ delta: { content: "Hi." }, finish_reason: "stop" }] })}\n\n`;
  const server = await during(serve((_request, response) => response.end(reply)));
  const { ask, ledger } = await open({ ...aimedAt("compatible", server), capUsd: 0.02 });
  expect(await untilRefused((turn) => ask(turn, LONG))).toMatchObject({ code: "spend_cap" });
  expect((await ledger()).map(({ costUsd }) => costUsd)).toEqual([null, null]);
});
