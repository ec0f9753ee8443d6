import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Reply } from "../support/model.ts";
import { results, useGateway } from "./fixture.ts";

const { openWithModel } = useGateway();
const good = { name: "write", arguments: { path: "a.ts" } };

// The other providers send arguments as objects, which cannot be malformed.
describe.each(["compatible", "openai", "openrouter"] as const)("through %s", (api) => {
  /** Gets the same answer three times: the strict stand-in refuses a later turn if the history is unsound. */
  async function converse(answer: Reply) {
    const { ask } = await openWithModel(api, () => answer);
    const first = await ask();
    const second = await ask(1, results(first));
    await ask(2, results(second));
    return [first, second] as const;
  }

  test.each([
    ["", null],
    [" ", null],
    ["null", "not_an_object"],
    ["[1]", "not_an_object"],
    ['"text"', "not_an_object"],
    ["7", "not_an_object"],
    ["{path: a.ts}", "not_an_object"],
  ])("the arguments `%s` become an empty object, with the problem %s", async (written, problem) => {
    const [reply] = await converse({ calls: [{ name: "write", arguments: written }, good] });
    expect(reply.calls.map(({ input, problem }) => [input, problem])).toEqual([
      [{}, problem],
      [good.arguments, null],
    ]);
  });

  test.each(['{"path": "b.ts", "content": "hal', ""])("a call cut off at `%s` spares those before it", async (cut) => {
    const [reply] = await converse({ calls: [good, { name: "write", arguments: cut }], finish: "length" });
    expect(reply.finish).toBe("length");
    expect(reply.calls.map(({ input, problem }) => [input, problem])).toEqual([
      [good.arguments, null],
      [{}, "cut_off"],
    ]);
  });

  test.each(["deploy", "functions.write", "écrire un fichier", "x".repeat(80), "constructor", "__proto__"])(
    "the tool name %s reaches the caller as written",
    async (name) => {
      const [reply] = await converse({ calls: [{ ...good, name }] });
      expect(reply.calls).toMatchObject([{ name, input: good.arguments, problem: null }]);
    },
  );

  test.each([null, "", "call_0"])("calls that all have the id %j get ids of their own", async (id) => {
    const replies = await converse({ calls: [1, 2].map((n) => ({ id, name: "write", arguments: { n } })) });
    const calls = replies.flatMap((reply) => reply.calls);
    expect(calls.map(({ input }) => input.n)).toEqual([1, 2, 1, 2]);
    expect(new Set(calls.map((call) => call.id)).size).toBe(4);
  });

  test("an empty reply is passed on as empty", async () => {
    expect((await converse({}))[0]).toEqual({ text: "", calls: [], finish: "stop" });
  });

  test("no reply spoils the next request", async () => {
    const call = fc.record({
      id: fc.constantFrom(undefined, null, "same", "a b", "x".repeat(70)),
      name: fc.oneof(fc.constant("write"), fc.stringMatching(/^[!-~]{1,70}$/)),
      arguments: fc.oneof(fc.json(), fc.string(), fc.constant('{"__proto__": {"a": 1}}')),
    });
    const finish = fc.constantFrom(undefined, "length", "stop");
    const answers = fc.record({ text: fc.string(), calls: fc.array(call, { maxLength: 3 }), finish });
    await fc.assert(
      fc.asyncProperty(answers, async (answer) => {
        const [reply] = await converse(answer);
        expect(reply.calls.map(({ name }) => name)).toEqual(answer.calls.map(({ name }) => name));
      }),
      { seed: 1, numRuns: 25 },
    );
  });
});
