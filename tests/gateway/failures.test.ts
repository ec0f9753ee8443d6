import type { ServerResponse } from "node:http";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { PATIENCE, timeLimits } from "../../features/gateway/retry.ts";
import { startModel } from "../support/model.ts";
import { serve } from "../support/model-server.ts";
import { aimedAt, during, KEY, PROVIDERS, useGateway } from "./fixture.ts";

const { open, openWithModel } = useGateway();
const SSE = { "content-type": "text/event-stream" };
const event = (data: unknown) => `data: ${JSON.stringify(data)}\n\n`;
const busy = (status: number, headers = {}) => ({ status, error: { message: "Too busy." }, headers });

/** A server with no list of models. */
const serveCalls = (answer: (response: ServerResponse) => unknown) =>
  serve(({ method }, response) => (method === "POST" ? answer(response) : response.writeHead(404).end()));

const WIRE = {
  compatible: {
    start: event({ choices: [{ delta: { content: "Hi." } }] }),
    end: event({ choices: [{ delta: {}, finish_reason: "stop" }] }),
    error: event({ error: { message: "The server fell over.", type: "server_error" } }),
  },
  openai: {
    start:
      event({ type: "response.output_item.added", output_index: 0, item: { type: "message", id: "m" } }) +
      event({ type: "response.output_text.delta", output_index: 0, item_id: "m", delta: "Hi." }),
    end: event({ type: "response.completed", response: { usage: { input_tokens: 1, output_tokens: 1 } } }),
    error: event({
      type: "error",
      sequence_number: 2,
      error: { message: "The server fell over.", type: "server_error", code: "server_error" },
    }),
  },
};

describe.each(PROVIDERS)("through %s", (api) => {
  test("a socket that closes in the second file is retried, with no half file and one charge", async () => {
    const calls = ["a.ts", "b.ts"].map((path) => ({ name: "write", arguments: { path, content: "x".repeat(500) } }));
    const { ask, requests, progress, ledger } = await openWithModel(api, () => ({
      calls,
      hangUpAfterChars: requests.length === 1 ? 800 : undefined,
    }));
    expect((await ask()).calls.map(({ input }) => input)).toEqual(calls.map((call) => call.arguments));
    expect(progress.map(({ type }) => type).sort()).toEqual(["retrying", "writing", "writing"]);
    expect(await ledger()).toHaveLength(1);
  });

  test("four 429s with Retry-After are waited out as told, and each wait is announced", async () => {
    const { ask, requests, progress, ledger } = await openWithModel(api, () =>
      requests.length <= 4 ? busy(429, { "retry-after": "0.02" }) : { text: "At last." },
    );
    expect((await ask()).text).toBe("At last.");
    expect(progress).toMatchObject([1, 2, 3, 4].map((retry) => ({ type: "retrying", retry, waitMs: 20 })));
    expect(await ledger()).toHaveLength(1);
  });

  test("status 200 and then an error shows the provider's own message", async () => {
    const errorAfter = { chars: 5, message: "The weights caught fire" };
    const { ask, ledger } = await openWithModel(api, () => ({ text: "x".repeat(200), errorAfter }));
    await expect(ask()).rejects.toThrow("The weights caught fire");
    expect(await ledger()).toEqual([]);
  });

  test("an account that is out of credit is not asked again", async () => {
    const { ask, requests } = await openWithModel(api, () => ({ outOfCredit: true }));
    await expect(ask()).rejects.toMatchObject({ code: "model_out_of_credit" });
    expect(requests).toHaveLength(1);
  });

  test("a model that hangs is tried twice, then times out", async () => {
    const { ask, requests } = await openWithModel(api, () => new Promise(() => {}), { patience: { stallMs: 1000 } });
    await expect(ask()).rejects.toMatchObject({ code: "model_timed_out" });
    expect(requests).toHaveLength(2);
  });

  test("a model that is slow to its first byte is waited for, and that is shown", async () => {
    const { ask, progress, requests } = await openWithModel(
      api,
      async () => {
        await expect.poll(() => progress.length).toBe(1);
        return { text: "Loaded." };
      },
      { patience: { quietMs: 20 } },
    );
    expect((await ask()).text).toBe("Loaded.");
    expect(progress).toEqual([{ type: "waiting", model: requests[0]!.model }]);
  });

  test("503 on every call ends after five retries, with nothing stored or charged", async () => {
    const { ask, requests, ledger, stored } = await openWithModel(api, () => busy(503));
    await expect(ask()).rejects.toMatchObject({
      code: "model_unavailable",
      message: expect.stringContaining("Too busy."),
    });
    expect([requests.length, await ledger(), await stored()]).toEqual([6, [], []]);
  });
});

describe.each(["compatible", "openai"] as const)("on the wire of %s", (api) => {
  const { start, end, error } = WIRE[api];

  test("passing failures are waited out as the provider asks", async () => {
    const failures = [
      busy(429, { "retry-after": "0.02" }),
      busy(408, { "retry-after-ms": "7" }),
      busy(409, { "retry-after": new Date(0).toUTCString() }),
      busy(500),
    ];
    const { ask, progress } = await openWithModel(api, () => failures.shift() ?? { text: "At last." });
    expect((await ask()).text).toBe("At last.");
    expect(progress).toEqual(
      [20, 7, 0, expect.any(Number)].map((waitMs, n) => ({
        type: "retrying",
        retry: n + 1,
        reason: "Too busy.",
        waitMs,
      })),
    );
  });

  test.each([
    [401, {}, "model_key_rejected"],
    [402, {}, "model_out_of_credit"],
    [429, { type: "insufficient_quota" }, "model_out_of_credit"],
    [429, { code: "project_spend_limit_exceeded" }, "model_out_of_credit"],
    [403, {}, "model_rejected"],
  ])("%i %j is final, in the provider's words but without the key", async (status, fields, code) => {
    const { ask, requests } = await openWithModel(api, () => ({ status, error: { message: `No, ${KEY}`, ...fields } }));
    const failure = await ask().catch((thrown) => thrown);
    expect(failure).toMatchObject({ code, message: expect.stringContaining("No, [key].") });
    expect(inspect(failure, { depth: null })).not.toContain(KEY);
    expect(requests).toHaveLength(1);
  });

  test("a wait of an hour is not sat through", async () => {
    const { ask, requests } = await openWithModel(api, () => busy(429, { "retry-after": "3600" }));
    await expect(ask()).rejects.toMatchObject({ code: "model_unavailable" });
    expect(requests).toHaveLength(1);
  });

  test.each<[string, (response: ServerResponse) => unknown, RegExp]>([
    ["ends without a finish", (response) => response.writeHead(200, SSE).end(start), /finish/],
    ["has no events", (response) => response.writeHead(200, SSE).end(), /finish/],
    ["opens with an error", (response) => response.writeHead(200, SSE).end(error), /fell over/],
    ["turns into an error", (response) => response.writeHead(200, SSE).end(start + error), /fell over/],
    ["stalls", (response) => response.writeHead(200, SSE).write(start), /Nothing arrived/],
    ["never starts", () => {}, /Nothing arrived/],
    ["is dropped at once", (response) => response.destroy(), /connection failed/],
    ["is a proxy's error page", (response) => response.writeHead(502).end("<html>"), /Bad Gateway/],
  ])("a reply that %s is retried", async (_name, misbehave, reason) => {
    let served = 0;
    const server = await during(
      serveCalls((response) => (served++ ? response.writeHead(200, SSE).end(start + end) : misbehave(response))),
    );
    const { ask, progress } = await open({ ...aimedAt(api, server), patience: { stallMs: 700 } });
    expect((await ask()).text).toBe("Hi.");
    expect(progress[0]).toMatchObject({ type: "retrying", reason: expect.stringMatching(reason) });
  });

  test("keep-alive comments hold a reply open past the limit on silence", async () => {
    const server = await during(
      serveCalls((response) => {
        response.writeHead(200, SSE);
        let left = 40;
        const timer = setInterval(() => (left-- > 0 ? response.write(": wait\n\n") : response.end(start + end)), 50);
        response.on("close", () => clearInterval(timer));
      }),
    );
    const { ask } = await open({ ...aimedAt(api, server), patience: { stallMs: 1500, retries: 0 } });
    expect((await ask()).text).toBe("Hi.");
  });

  test("cancelling hangs up on the provider and stores nothing", async () => {
    const stop = new AbortController();
    const { ask, requests, ledger } = await openWithModel(api, () => new Promise(() => stop.abort()));
    await expect(ask(0, undefined, { signal: stop.signal })).rejects.toMatchObject({ code: "cancelled" });
    await expect.poll(() => requests[0]!.signal.aborted).toBe(true);
    expect(await ledger()).toEqual([]);
  });

  test("cancelling in mid-stream stores nothing", async () => {
    const stop = new AbortController();
    const calls = [{ name: "write", arguments: { path: "a.ts", content: "x".repeat(50_000) } }];
    const { ask, stored } = await openWithModel(api, () => ({ calls }));
    const asking = ask(0, undefined, { signal: stop.signal, onProgress: async () => stop.abort() });
    await expect(asking).rejects.toMatchObject({ code: "cancelled" });
    expect(await stored()).toEqual([]);
  });
});

test("cancelling ends the wait for a retry", async () => {
  const stop = new AbortController();
  const { ask, requests } = await openWithModel("compatible", () => busy(429, { "retry-after": "120" }));
  const asking = ask(0, undefined, { signal: stop.signal, onProgress: async () => stop.abort() });
  await expect(asking).rejects.toMatchObject({ code: "cancelled" });
  expect(requests).toHaveLength(1);
});

test("a listener's own failure is not blamed on the provider", async () => {
  const { ask, requests } = await openWithModel("compatible", () => ({
    calls: [{ name: "write", arguments: { path: "a" } }],
  }));
  await expect(ask(0, undefined, { onProgress: () => Promise.reject(new Error("Mine")) })).rejects.toThrow(/^Mine$/);
  expect(requests).toHaveLength(1);
});

test("a redirect is reported, not followed", async () => {
  const elsewhere = await during(startModel(() => ({ text: "Hi." })));
  const location = `${elsewhere.url}/chat/completions`;
  const server = await during(serve((_request, response) => response.writeHead(307, { location }).end()));
  const { ask } = await open(aimedAt("compatible", server));
  await expect(ask()).rejects.toMatchObject({ code: "model_rejected", message: expect.stringContaining(location) });
  expect(elsewhere.requests).toEqual([]);
});

test("a local model is given longer than a hosted one, unless the operator says otherwise", () => {
  expect(timeLimits(PATIENCE, "anthropic")).toEqual({ stallMs: 300_000, deadlineMs: 1_800_000 });
  expect(timeLimits(PATIENCE, "ollama").stallMs).toBe(1_800_000);
  expect(timeLimits({ ...PATIENCE, stallMs: 999_999_000 }, "ollama").deadlineMs).toBeLessThan(2 ** 31);
});
