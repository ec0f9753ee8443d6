import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { serve } from "../support/model-server.ts";
import { aimedAt, during, useGateway } from "./fixture.ts";

/** Replies recorded from real providers. They are not ours to ship, so these tests run only where they exist. */
const FOLDER = new URL("../../../shared/samples/provider-replies/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, FOLDER), "utf8");

interface Recording {
  file: string;
  wireFormat: string;
  streamed: boolean;
  status: number;
  contentType: string;
  expected: {
    text: string;
    refusal: string | null;
    toolCalls: { id: string; name: string; arguments: unknown }[];
    finishReason: string | null;
    usage: { input: number; output: number; cachedInput: number | null };
    error: { message: string } | null;
  };
}

const FAILURES: Record<string, string> = {
  "openai/responses-401.json": "model_key_rejected",
  "openai/responses-midstream-quota-error.sse": "model_out_of_credit",
  "openrouter/429-upstream.json": "model_unavailable",
  "groq/midstream-event-error.sse": "model_unavailable",
};

/** The gateway always streams, so a reply that was recorded whole is framed as the stream it would have been. */
function asStream({ file, wireFormat }: Recording) {
  const whole = JSON.parse(read(file));
  const itemEvents = (item: object, output_index: number) =>
    ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item }));
  const events =
    wireFormat === "openai-chat"
      ? [{ ...whole, choices: [{ ...whole.choices[0], delta: whole.choices[0].message }] }]
      : [...whole.output.flatMap(itemEvents), { type: "response.completed", response: whole }];
  return events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");
}

const all: Recording[] = existsSync(FOLDER) ? JSON.parse(read("index.json")).replies : [];
const recordings = all.filter(({ wireFormat }) => wireFormat.startsWith("openai-"));
const { open } = useGateway();

// A file with no tests in it would count as a failure.
if (recordings.length === 0) test.skip("recorded replies, which are not on this machine");

test.each(recordings)("$file", async (recording) => {
  const { file, wireFormat, streamed, status, contentType, expected } = recording;
  const [body, type] =
    streamed || status !== 200 ? [read(file), contentType] : [asStream(recording), "text/event-stream"];
  const server = await during(serve((_, response) => response.writeHead(status, { "content-type": type }).end(body)));
  const { ask, ledger } = await open(aimedAt(wireFormat === "openai-chat" ? "chat" : "responses", server));

  if (expected.error) {
    const message = expect.stringContaining(expected.error.message);
    await expect(ask()).rejects.toMatchObject({ code: FAILURES[file] ?? "model_rejected", message });
    expect(await ledger()).toEqual([]);
    return;
  }
  expect(await ask()).toEqual({
    text: expected.refusal ?? expected.text,
    calls: expected.toolCalls.map(({ id, name, arguments: input }) => ({ id, name, input, problem: null })),
    finish: expected.refusal ? "refused" : expected.finishReason === "length" ? "length" : "stop",
  });
  const { input, output, cachedInput } = expected.usage;
  expect(await ledger()).toMatchObject([{ inputTokens: input, outputTokens: output, cachedTokens: cachedInput ?? 0 }]);
});
