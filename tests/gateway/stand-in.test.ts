import { expect, test } from "vitest";
import { startModel } from "../support/model.ts";
import { during } from "./fixture.ts";

const hello = { role: "user", content: "Hello." };
const result = { role: "tool", tool_call_id: "a", content: "ok" };
const calling = (name = "write", text = "{}") => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id: "a", type: "function", function: { name, arguments: text } }],
});

test.each([
  [200, "a sound history", { messages: [hello, calling(), result] }],
  [400, "a call with no result", { messages: [hello, calling(), hello] }],
  [400, "a result with no call", { messages: [hello, result] }],
  [400, "a repeated id", { messages: [hello, calling(), result, calling(), result] }],
  [400, "an illegal tool name", { messages: [hello, calling("a.b"), result] }],
  [400, "arguments that are not JSON", { messages: [hello, calling("write", "{"), result] }],
  [400, "an empty assistant message", { messages: [hello, { role: "assistant", content: "" }, hello] }],
  [400, "a temperature", { temperature: 0 }],
  [400, "max_tokens", { max_tokens: 9 }],
  [400, "an empty list of tools", { tools: [] }],
  [404, "an unknown model", { model: "gpt-9" }],
])("the stand-in answers %i to %s", async (status, _name, fields) => {
  const model = await during(startModel(() => ({ text: "Hi." })));
  const body = JSON.stringify({ model: "gpt-5.2", stream: true, messages: [hello], ...fields });
  expect((await fetch(`${model.url}/chat/completions`, { method: "POST", body })).status).toBe(status);
});
