import { expect, test } from "vitest";
import { play, providerOf, RECORDINGS, signaturesIn } from "./recordings.ts";
import { continued, wired } from "./wire.ts";

const replies = RECORDINGS.filter(({ expected }) => !expected.error);

// A file with no tests in it would count as a failure.
if (replies.length === 0) test.skip("recorded replies, which are not on this machine");

test.each(replies)("$file keeps its reasoning, and sends its signatures back", async (recording) => {
  const { ask, seen } = await wired(providerOf(recording), (response) => play(recording, response, false));
  const reply = await ask();
  const reasoning = reply.parts.map((part) => (part.type === "reasoning" ? part.text : "")).join("");
  expect(reasoning).toHaveLength(recording.expected.reasoningLength);

  await ask({ messages: continued(reply) });
  const sentBack = signaturesIn(recording).filter((signature) => JSON.stringify(seen[1]!.body).includes(signature));
  expect(sentBack).toHaveLength(recording.expected.signatures);
});
