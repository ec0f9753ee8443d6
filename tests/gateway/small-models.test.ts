import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { recoverCalls } from "../../features/gateway/text-calls.ts";
import type { Model } from "../../features/models/facts.ts";
import { results, useGateway } from "./fixture.ts";

const { openWithModel } = useGateway();
const TOOLS = [
  {
    name: "createOrUpdateFiles",
    description: "",
    parameters: { type: "object", properties: { files: { type: "array" } } },
  },
  { name: "terminal", description: "", parameters: { type: "object", properties: { command: { type: "string" } } } },
];
const LS = { name: "terminal", arguments: { command: "ls" } };
const json = JSON.stringify;
const fenced = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\``;
const file = (path: string, content: string) => ({
  name: "createOrUpdateFiles",
  arguments: { files: [{ path, content }] },
});

function recover(text: string, { small = true, provider = "ollama" } = {}) {
  const model = { small, takesTools: true, info: { provider } } as Model;
  const { parts } = recoverCalls({ parts: [{ type: "text", text }], finish: "stop", usage: null }, model, TOOLS);
  const parsed = (input: unknown) => {
    try {
      return JSON.parse(input as string);
    } catch {
      return "broken";
    }
  };
  return {
    said: parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join(""),
    calls: parts.flatMap((part) =>
      part.type === "tool-call" ? [{ name: part.toolName, arguments: parsed(part.input) }] : [],
    ),
  };
}

describe("calls that arrive as text", () => {
  test.each([
    ["bare JSON", json(LS)],
    ["tagged JSON", `<tool_call>\n${json(LS)}\n</tool_call>`],
    ["fenced JSON", fenced("json", json(LS, null, 2))],
    ["Mistral's list", `[TOOL_CALLS][${json(LS)}]`],
    ["Llama's parameters", `<|python_tag|>${json({ type: "function", name: "terminal", parameters: LS.arguments })}`],
    ["OpenAI's wrapping", json({ type: "function", function: { name: "terminal", arguments: json(LS.arguments) } })],
    [
      "Qwen's XML",
      "<tool_call>\n<function=terminal>\n<parameter=command>\nls\n</parameter>\n</function>\n</tool_call>",
    ],
  ])("%s", (_name, written) => {
    expect(recover(`Looking.\n${written}`)).toEqual({ said: "Looking.", calls: [LS] });
  });

  test.each([
    ["a bare path", `src/App.tsx\n${fenced("tsx", "one")}`, "one\n"],
    ["a heading", `### 1. **File: \`src/App.tsx\`**\n\n${fenced("tsx", "one")}`, "one\n"],
    ["the fence", fenced('tsx title="src/App.tsx"', "one"), "one\n"],
    ["its default export", fenced("jsx", "export default function App() {}"), "export default function App() {}\n"],
    ["a comment", fenced("tsx", "// src/App.tsx\none"), "// src/App.tsx\none\n"],
  ])("a file that is named by %s", (_name, written, content) => {
    expect(recover(written)).toEqual({ said: "", calls: [file("src/App.tsx", content)] });
  });

  test("line breaks that were not escaped are taken as they are", () => {
    expect(recover(json(file("a.ts", "1\n\t2")).replace("\\n\\t", "\n\t")).calls).toEqual([file("a.ts", "1\n\t2")]);
  });

  test("a call that was cut off is a broken call, after the whole ones", () => {
    const { calls } = recover(`${json(LS)}\n${json(file("a.ts", "{ half }")).slice(0, -8)}`);
    expect(calls).toEqual([LS, { name: "createOrUpdateFiles", arguments: "broken" }]);
  });

  test.each([
    ["a package.json", fenced("json", json({ name: "app", arguments: 1 }))],
    ["a tool's description", json({ name: "terminal", description: "Runs.", parameters: {} })],
    ["a snippet after a sentence", `In src/App.tsx, change this line:\n${fenced("tsx", "one")}`],
    ["a file that was cut off", "src/App.tsx\n```tsx\nhalf"],
  ])("%s is not a call", (_name, said) => {
    expect(recover(said)).toEqual({ said, calls: [] });
  });

  test("a large model's code blocks are not files, and a hosted model's text is only text", () => {
    expect(recover(`src/App.tsx\n${fenced("tsx", "one")}`, { small: false }).calls).toEqual([]);
    expect(recover(json(LS), { small: false }).calls).toEqual([LS]);
    expect(recover(json(LS), { small: false, provider: "anthropic" }).calls).toEqual([]);
  });

  test("any content survives, calls and fences inside it too", () => {
    const content = fc.array(
      fc.oneof(fc.string(), fc.constantFrom(json(LS), "```", "</tool_call>", "}", '"', "\\", "\n")),
    );
    fc.assert(
      fc.property(fc.array(content, { minLength: 1, maxLength: 3 }), (files) => {
        const calls = files.map((pieces) => file("a.ts", pieces.join("")));
        expect(recover(calls.map((call) => `<tool_call>${json(call)}</tool_call>`).join("\n"))).toEqual({
          said: "",
          calls,
        });
      }),
      { seed: 4 },
    );
  });

  test("a long reply of openings, or one long string, is got through", () => {
    for (const piece of ['{"name":', "<function=terminal><parameter=a>", "```", "\\", " ", "["]) {
      expect(recover(`${json(LS)} {"name": "${piece.repeat(100_000)}`).calls[0]).toEqual(LS);
    }
  });
});

describe("through the gateway", () => {
  const call = { tools: TOOLS, forSmallModels: { system: "Short.", tools: TOOLS.slice(1) } };

  test.each([
    ["ollama", { id: "coder", parameters: 7e9 }, true],
    ["ollama", { id: "coder", parameters: 30e9 }, false],
    ["compatible", { id: "llama-3.1-8b-instruct" }, true],
    ["compatible", { id: "qwen3-30b-a3b" }, false],
    ["ollama", { id: "narrow", parameters: 30e9, contextTokens: 16_384 }, true],
  ] as const)("at %s, whether %j is small: %s", async (provider, model, small) => {
    const { ask, requests } = await openWithModel(provider, () => ({ text: "Hi." }), { listed: [model] });
    await ask(0, undefined, call);
    expect([requests[0]!.system, requests[0]!.toolNames.length]).toEqual(small ? ["Short.", 1] : ["Be brief.", 2]);
  });

  test("a server that turns out to have a small window gets the short prompt from then on", async () => {
    const listed = [{ id: "narrow", contextTokens: 4096 }];
    const { ask, requests, refused } = await openWithModel("compatible", () => ({ text: "Hi." }), { listed });
    const long = { ...call, system: "A long prompt. ".repeat(1500) };
    await ask(0, undefined, long);
    await ask(0, undefined, { ...long, transcript: "next" });
    expect([requests.map(({ system }) => system), refused.length]).toEqual([["Short.", "Short."], 1]);
  });

  test("what answers the short prompt is read as a small model's, whatever was known before", async () => {
    const text = `a.ts\n${fenced("ts", "one")}`;
    const { ask } = await openWithModel("compatible", () => ({ text }), {
      listed: [{ id: "narrow", contextTokens: 4096 }],
    });
    const reply = await ask(0, undefined, {
      system: "A long prompt. ".repeat(1500),
      forSmallModels: { system: "Short.", tools: TOOLS },
      tools: TOOLS,
    });
    expect(reply.calls).toMatchObject([{ name: "createOrUpdateFiles" }]);
  });

  test("a recovered call goes back as a real one", async () => {
    const { ask, requests, refused } = await openWithModel("ollama", () => ({ text: json(LS) }));
    const reply = await ask(0, undefined, call);
    await ask(1, results(reply), call);
    expect(reply).toMatchObject({ text: "", calls: [{ name: "terminal", input: LS.arguments, problem: null }] });
    expect(requests[1]!.body.messages.slice(2)).toMatchObject([{ tool_calls: [{ function: LS }] }, { role: "tool" }]);
    expect(refused).toEqual([]);
  });

  test("a model that takes no tools reads of them in its prompt, and gets results as messages", async () => {
    const text = `<tool_call>${json(LS)}</tool_call>`;
    const { ask, requests, refused } = await openWithModel("ollama", () => ({ text }), {
      listed: [{ id: "plain", tools: false }],
    });
    await ask(1, results(await ask(0, undefined, call)), call);
    expect(requests[1]).toMatchObject({ toolNames: [], system: expect.stringContaining('"name":"terminal"') });
    expect(requests[1]!.body.messages.slice(2)).toMatchObject([
      { role: "assistant", content: text },
      { role: "user", content: "Result of terminal:\nok" },
    ]);
    expect(refused).toEqual([]);
  });
});
