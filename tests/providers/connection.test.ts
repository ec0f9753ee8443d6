import { once } from "node:events";
import { inspect } from "node:util";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { checkKey } from "../../adapters/providers/listing.ts";
import { ProviderId } from "../../contracts/providers.ts";
import { sendJson } from "../support/model-server.ts";
import { begin, frame, greeting, HELLO, KEY, streaming, wired } from "./wire.ts";

const failure = (code: string, detail: RegExp) => ({ code, detail: expect.stringMatching(detail) });

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(ProviderId.options)("%s", (provider) => {
  const { start, end, error } = HELLO[provider];
  const [first, rest] = [frame(provider, start), frame(provider, end)];

  test("a reply is one request with the key and the caller's headers, and prints nothing", async () => {
    const printers = (["log", "info", "warn", "error"] as const).map((level) => vi.spyOn(console, level));
    const { ask, seen } = await greeting(provider);
    const onOutput = vi.fn();
    const reply = await ask({ headers: { "X-Forge-Role": "coder", "X-Forge-Task": undefined }, onOutput });
    expect(reply).toMatchObject({ parts: [{ type: "text", text: "Hi." }], finish: "stop" });
    expect(onOutput).toHaveBeenCalled();
    expect(seen).toMatchObject([{ headers: { "x-forge-role": "coder" } }]);
    expect(seen[0]!.headers).not.toHaveProperty("x-forge-task");
    expect(JSON.stringify(seen[0]!.headers)).toContain(KEY);
    expect(seen[0]!.url).not.toContain(KEY);
    expect(printers.flatMap((printer) => printer.mock.calls)).toEqual([]);
  });

  test("no key or URL is taken from the process's environment", async () => {
    const elsewhere = await greeting(provider);
    for (const name of ["OPENAI", "ANTHROPIC", "GOOGLE_GENERATIVE_AI", "GEMINI", "OPENROUTER", "OLLAMA"]) {
      vi.stubEnv(`${name}_API_KEY`, KEY);
      vi.stubEnv(`${name}_BASE_URL`, elsewhere.endpoint.baseUrl);
    }
    const { ask, seen } = await greeting(provider, { apiKey: undefined });
    await ask();
    expect(JSON.stringify(seen)).not.toContain(KEY);
    expect([seen.length, elsewhere.seen.length]).toEqual([1, 0]);
  });

  test.each([
    ["has no events", [], /./],
    ["ends without a finish", start, /finish|done/],
    ["opens with an error", [error], /^It fell over\.$/],
    ["turns into an error", [...start, error], /^It fell over\.$/],
  ])("a reply that %s is worth another try", async (_name, events, detail) => {
    const { ask, seen } = await streaming(provider, events);
    await expect(ask()).rejects.toMatchObject(failure("model_unavailable", detail));
    expect(seen).toHaveLength(1);
  });

  test("so is a socket that closes halfway, and a server that is not there", async () => {
    const { ask, close } = await wired(provider, (response) =>
      begin(provider, response).write(first, () => response.destroy()),
    );
    await expect(ask()).rejects.toMatchObject(failure("model_unavailable", /connection failed/));
    await close();
    await expect(ask()).rejects.toMatchObject(failure("model_unavailable", /ECONNREFUSED/));
  });

  test("silence ends in a timeout, before the reply or in it", async () => {
    for (const sent of ["", first]) {
      const { ask } = await wired(provider, (response) => sent && begin(provider, response).write(sent));
      await expect(ask({ stallMs: 200 })).rejects.toMatchObject(failure("model_timed_out", /Nothing arrived/));
    }
  });

  test("a reply that never ends stops at the deadline", async () => {
    const { ask } = await wired(provider, (response) => {
      begin(provider, response).write(first);
      const timer = setInterval(() => response.write(provider === "ollama" ? first : ": wait\n\n"), 20);
      response.on("close", () => clearInterval(timer));
    });
    await expect(ask({ deadlineMs: 300 })).rejects.toMatchObject(failure("model_timed_out", /not finished/));
  });

  test("cancelling hangs up, with the caller's own reason", async () => {
    const [stop, reason] = [new AbortController(), new Error("Stop")];
    let closed: Promise<unknown> | undefined;
    const { ask } = await wired(provider, (response) => {
      closed = once(response, "close");
      begin(provider, response).write(first);
    });
    await expect(ask({ signal: stop.signal, onOutput: () => stop.abort(reason) })).rejects.toBe(reason);
    await closed;
  });

  test("a listener's own failure hangs up, and is not blamed on the provider", async () => {
    const mine = new Error("Mine");
    const { ask } = await wired(provider, (response) => begin(provider, response).write(first));
    const onOutput = () => {
      throw mine;
    };
    await expect(ask({ onOutput })).rejects.toBe(mine);
  });

  test("a redirect is reported, not followed", async () => {
    const elsewhere = await greeting(provider);
    const location = elsewhere.endpoint.baseUrl;
    const { ask, endpoint } = await wired(provider, (response) => response.writeHead(307, { location }).end());
    await expect(ask()).rejects.toMatchObject(failure("model_rejected", /redirects to/));
    await checkKey(endpoint).catch(() => {});
    expect(elsewhere.seen).toEqual([]);
  });

  test("a key that the provider quotes, or that no header can hold, is in no error", async () => {
    const quoting = await wired(provider, (response) => sendJson(response, 401, { error: { message: `No, ${KEY}` } }));
    const unsendable = await Promise.all(
      ["\n", "\u200b", "…"].map((odd) => greeting(provider, { apiKey: KEY + odd + KEY })),
    );
    for (const { ask } of [quoting, ...unsendable]) {
      const thrown = await ask().catch((thrown) => thrown);
      expect(thrown.code).toBe("model_key_rejected");
      expect(inspect(thrown, { depth: null })).not.toContain(KEY);
    }
  });

  test("a web page is not mistaken for a reply", async () => {
    const { ask } = await wired(provider, (response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(first + rest),
    );
    await expect(ask()).rejects.toMatchObject(failure("model_rejected", /web page/));
  });
});

test("the timeouts of Node's own fetch do not cut a slow model short", async () => {
  const before = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(before));
  const { start, end } = HELLO.ollama;
  const waiting: (() => void)[] = [];
  const { ask, endpoint, seen } = await wired("ollama", (response) =>
    waiting.push(() => begin("ollama", response).end(frame("ollama", [...start, ...end]))),
  );
  const asking = ask();
  await expect.poll(() => seen).toHaveLength(1);
  await expect(fetch(endpoint.baseUrl)).rejects.toMatchObject({ cause: { code: "UND_ERR_HEADERS_TIMEOUT" } });
  waiting[0]!();
  expect((await asking).finish).toBe("stop");
});
