import { existsSync, readFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import type { ProviderId } from "../../contracts/providers.ts";

/** Replies recorded from real providers. They are not ours to ship, so their tests run only where they exist. */
const FOLDER = new URL("../../../shared/samples/provider-replies/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, FOLDER), "utf8");

export interface Recording {
  file: string;
  provider: string;
  wireFormat: string;
  streamed: boolean;
  status: number;
  contentType: string;
  expected: {
    text: string;
    reasoningLength: number;
    refusal: string | null;
    toolCalls: { id: string | null; name: string; arguments: unknown }[];
    finishReason: string | null;
    usage: {
      input: number;
      output: number | null;
      reasoning: number | null;
      cachedInput: number | null;
      costUsd: number | null;
    };
    error: { message: string } | null;
    signatures: number;
  };
}

export const RECORDINGS: Recording[] = existsSync(FOLDER) ? JSON.parse(read("index.json")).replies : [];

/** Those of OpenAI and Ollama that are in the Chat Completions format count as a compatible server's. */
export function providerOf({ provider, wireFormat }: Recording): ProviderId {
  return wireFormat === "openai-chat" && provider !== "openrouter" ? "compatible" : (provider as ProviderId);
}

// biome-ignore lint/suspicious/noExplicitAny: the replies are of every provider's shape.
type Json = any;

function anthropicEvents({ content, stop_reason, ...message }: Json) {
  const blockEvents = (block: Json, index: number) => {
    const [start, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...start } },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  };
  return [
    { type: "message_start", message: { ...message, content: [] } },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason }, usage: message.usage },
    { type: "message_stop" },
  ];
}

const itemEvents = (item: object, output_index: number) =>
  ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item }));

/** Forge always streams, so a reply that was recorded whole is framed as the stream it would have been. */
const AS_EVENTS: Record<string, (whole: Json) => unknown[]> = {
  "openai-chat": (whole) => [{ ...whole, choices: [{ ...whole.choices[0], delta: whole.choices[0].message }] }],
  "openai-responses": (whole) => [...whole.output.flatMap(itemEvents), { type: "response.completed", response: whole }],
  "anthropic-messages": anthropicEvents,
  "gemini-generate-content": (whole) => [whole],
};

export async function play(recording: Recording, response: ServerResponse, byteByByte: boolean) {
  const { file, wireFormat, streamed, status, contentType } = recording;
  const asRecorded = streamed || status !== 200;
  const frame = (event: unknown) => `data: ${JSON.stringify(event)}\n\n`;
  const body = asRecorded
    ? read(file)
    : AS_EVENTS[wireFormat]!(JSON.parse(read(file)))
        .map(frame)
        .join("");
  response.writeHead(status, { "content-type": asRecorded ? contentType : "text/event-stream" });
  if (!byteByByte) return void response.end(body);
  for (const byte of Buffer.from(body)) {
    response.write(Buffer.of(byte));
    // The client is in this process, and reads each byte before the next is written.
    await setImmediate();
  }
  response.end();
}

/** The opaque values that must go back. */
export function signaturesIn({ file }: Recording): string[] {
  const found = read(file).matchAll(/"(?:signature|thoughtSignature|encrypted_content)": ?("[^"]+")/g);
  return [...new Set([...found].map(([, quoted]) => JSON.parse(quoted!) as string))];
}
