import { eq } from "drizzle-orm";
import { describe, expect, test } from "vitest";
import { projects } from "../../db/schema/projects.ts";
import { usageByRun } from "../../features/gateway/ledger.ts";
import { startModel } from "../support/model.ts";
import { extendsRequest } from "../support/prefix.ts";
import { during, PROVIDERS, results, useGateway, user } from "./fixture.ts";

const { open, openWithModel } = useGateway();
const write = (path: string, content = "") => ({ name: "write", arguments: { files: [{ path, content }] } });

describe.each(PROVIDERS)("through %s", (provider) => {
  test("each request extends the one before it, unchanged", async () => {
    const { ask, requests, refused } = await openWithModel(provider, ({ turn }) =>
      turn < 2 ? { text: "Writing.", calls: [write("a.ts", "\0 é 🙂"), write("b.ts")] } : { text: "Done." },
    );
    const first = await ask(0, [user("Build\0 it.")], { task: "build" });
    const last = await ask(2, results(await ask(1, results(first))));

    expect(first.calls.map(({ input }) => input)).toEqual([
      write("a.ts", "\0 é 🙂").arguments,
      write("b.ts").arguments,
    ]);
    expect(last).toEqual({ text: "Done.", calls: [], finish: "stop" });
    expect(requests[0]).toMatchObject({ role: "coder", task: "build" });
    expect(requests[1]).toMatchObject({ task: undefined, turn: 1, lastText: "ok\nok" });
    expect(requests.map((request, turn) => turn === 0 || extendsRequest(request, requests[turn - 1]!))).not.toContain(
      false,
    );
    expect(refused).toEqual([]);
  });

  test("a call with a stored reply is not made again", async () => {
    const { ask, requests, ledger } = await openWithModel(provider, () => ({ text: "Once." }));
    expect(await ask()).toEqual(await ask());
    expect(requests).toHaveLength(1);
    expect(await ledger()).toHaveLength(1);
  });

  test("each path is reported once as it streams, and none from inside a file", async () => {
    const calls = [write("a.ts", '{"path": "inside.ts"}'), write("dir/ü b.ts"), write("a.ts")];
    const { ask, progress } = await openWithModel(provider, () => ({ calls }));
    await ask();
    expect(progress).toEqual(["a.ts", "dir/ü b.ts"].map((path) => ({ type: "writing", path })));
  });

  test("a call with no tools, an odd task name and half an emoji is still a valid request", async () => {
    const { ask, requests } = await openWithModel(provider, () => ({ text: "Fine." }));
    await ask(0, [user("cut 🙂".slice(0, -1))], { tools: [], task: "修\nfix" });
    expect(requests[0]).toMatchObject({ task: "??fix", lastText: expect.stringContaining("cut \uFFFD") });
  });

  test("a tool call left unanswered is the caller's bug, and is neither sent nor retried", async () => {
    const { ask, requests, progress } = await openWithModel(provider, () => ({
      calls: [{ name: "write", arguments: {} }],
    }));
    await ask();
    await expect(ask(1)).rejects.toThrow(/missing/);
    await expect(ask(2)).rejects.toThrow(/after only 1/);
    expect([requests.length, progress.length]).toEqual([1, 0]);
  });
});

test("OpenAI stores nothing, and gets its reasoning and phases back", async () => {
  const { ask, requests } = await openWithModel("openai", () => ({ text: "Writing.", calls: [write("a.ts")] }));
  await ask(1, results(await ask()));

  const { body } = requests[1]!;
  expect(body).toMatchObject({ store: false, tools: [{ name: "write", strict: false }] });
  expect(body.input.slice(2)).toMatchObject([
    { type: "reasoning", encrypted_content: expect.any(String) },
    { role: "assistant", phase: "commentary" },
    { type: "function_call" },
    { type: "function_call_output" },
  ]);
});

test("a compatible server needs no key, and transcripts do not mix", async () => {
  const model = await during(startModel(({ lastText }) => ({ text: lastText })));
  const { ask } = await open({ environment: { OPENAI_BASE_URL: `${model.url}/`, FORGE_MODEL: "gpt-6-luna" } });
  await ask(0, [user("One.")]);
  expect((await ask(0, [user("Two.")], { transcript: "namer" })).text).toBe("Be brief.\nTwo.");
  expect(model.requests[1]!.body.model).toBe("gpt-6-luna");
});

describe("the ledger", () => {
  test("two callers that race leave one reply and one entry", async () => {
    const { ask, requests, ledger } = await openWithModel("compatible", async () => {
      const text = `Answer ${requests.length}`;
      await expect.poll(() => requests.length).toBe(2);
      return { text };
    });
    const [one, other] = await Promise.all([ask(), ask()]);
    expect(one).toEqual(other);
    expect(await ledger()).toHaveLength(1);
  });

  test("prices cached tokens at their own rate, and sums a run", async () => {
    const { db, runId, ask, ledger } = await openWithModel("openai", () => ({ text: "Hi." }));
    await ask(1, results(await ask()));
    const [first, second] = await ledger();
    const { inputTokens, cachedTokens, outputTokens } = second!;
    expect(cachedTokens).toBeGreaterThan(1);
    const listPrice = ((inputTokens - cachedTokens) * 1.75 + cachedTokens * 0.175 + outputTokens * 14) / 1e6;
    expect(second).toMatchObject({
      turn: 1,
      role: "coder",
      model: "openai:gpt-5.2",
      costUsd: expect.closeTo(listPrice, 9),
    });

    const usage = await usageByRun(db, [runId, "idle"]);
    const total = {
      calls: 2,
      inputTokens: first!.inputTokens + inputTokens,
      cachedTokens,
      outputTokens: first!.outputTokens + outputTokens,
      costUsd: expect.closeTo(first!.costUsd! + listPrice, 9),
    };
    expect(usage.get(runId)).toEqual({ ...total, items: [{ ...total, role: "coder", model: "openai:gpt-5.2" }] });
    expect(usage.get("idle")).toEqual({
      calls: 0,
      inputTokens: 0,
      cachedTokens: 0,
      outputTokens: 0,
      costUsd: 0,
      items: [],
    });
    expect((await usageByRun(db, [])).size).toBe(0);
  });

  test("Anthropic's cache is written, then read, each at its own rate", async () => {
    const { ask, ledger } = await openWithModel("anthropic", () => ({ text: "Hi." }));
    await ask(1, results(await ask(0, [user("A long request. ".repeat(500))])));
    const [first, second] = await ledger();
    expect(second!.cachedTokens).toBeGreaterThan(2000);
    expect(first!.costUsd).toBeGreaterThan((first!.inputTokens * 2.4) / 1e6);
    expect(second!.costUsd).toBeLessThan(first!.costUsd! / 10);
  });

  test("OpenRouter's own charge is the cost, and a local model's is nothing", async () => {
    const listed = [{ id: "acme/coder", price: { input: 3, output: 30 } }];
    const routed = await openWithModel("openrouter", () => ({ text: "Hi." }), {
      listed,
      environment: { FORGE_MODEL: "acme/coder" },
    });
    const local = await openWithModel("ollama", () => ({ text: "Hi." }));
    await Promise.all([routed.ask(), local.ask()]);
    const { inputTokens, outputTokens, costUsd } = (await routed.ledger())[0]!;
    expect(costUsd).toBeCloseTo((inputTokens * 3 + outputTokens * 30) / 1e6, 9);
    expect(await local.ledger()).toMatchObject([{ model: "ollama:qwen3-coder:30b", costUsd: 0 }]);
  });

  test("a listed model that no price list has is unknown, not free", async () => {
    const { ask, ledger } = await openWithModel("anthropic", () => ({ text: "Hi." }), {
      listed: [{ id: "claude-unheard-of" }],
      environment: { FORGE_MODEL: "claude-unheard-of" },
    });
    await ask();
    expect(await ledger()).toMatchObject([{ costUsd: null }]);
  });

  test("one call at an unknown price makes the run's cost unknown, not smaller", async () => {
    const priced = await openWithModel("openai", () => ({ text: "Hi." }));
    const unpriced = await openWithModel("compatible", () => ({ text: "Hi." }));
    const { db, ownerId, runId } = priced;
    await priced.ask();
    await unpriced.ask(0, [user("Name it.")], { ownerId, runId, transcript: "namer" });
    expect((await priced.ledger()).map(({ costUsd }) => costUsd)).toEqual([expect.any(Number), null]);
    expect((await usageByRun(db, [runId])).get(runId)?.costUsd).toBeNull();
  });

  test("entries outlive the project, even one deleted while the model was answering", async () => {
    const { db, projectId, ask, ledger, stored } = await openWithModel("compatible", async ({ turn }) => {
      if (turn === 1) await db.delete(projects).where(eq(projects.id, projectId));
      return { text: "Hi." };
    });
    await expect(ask(1, results(await ask()))).rejects.toMatchObject({ code: "not_found" });
    expect(await stored()).toEqual([]);
    expect(await ledger()).toHaveLength(2);
  });
});
