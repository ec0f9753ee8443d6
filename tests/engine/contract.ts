import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { type Inngest, type InngestFunction, NonRetriableError, RetryAfterError } from "inngest";
import { describe, expect, it } from "vitest";
import type { Engine } from "../../adapters/engine/engine.ts";
import type { Db } from "../../db/database.ts";

/** An engine that has not started, and a client that points at it. Whoever makes it stops it after the test. */
export interface Subject {
  engine: Engine;
  client: Inngest.Any;
  db: Db;
}

type Handler = Parameters<Inngest["createFunction"]>[1];

/** A promise that the test settles when it chooses. */
export function gate<T = void>() {
  let open!: (value: T) => void;
  const opened = new Promise<T>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** Runs `handler` as a function. Resolves to what it returns, or to the error that its `onFailure` is given. */
export async function runFunction(
  { engine, client, db }: Subject,
  handler: Handler,
  { retries = 2, others = [], data = {} }: { retries?: 0 | 1 | 2; others?: InngestFunction.Like[]; data?: object } = {},
) {
  const end = gate<{ value?: unknown; error?: Error }>();
  const name = randomUUID();
  const main = client.createFunction(
    { id: name, retries, triggers: { event: name }, onFailure: ({ error }) => end.open({ error }) },
    async (context) => {
      const value = await handler(context);
      await context.step.run("report", () => end.open({ value }));
    },
  );
  await engine.start(client, [main, ...others]);
  await db.transaction((tx) => engine.send(tx, { name, data: { ...data } }));
  return end.opened;
}

/** What Forge's functions may rely on, whichever engine runs them. */
export function engineContract(create: () => Subject) {
  describe("events", () => {
    function listeners({ client }: Subject, ...ids: string[]) {
      const name = randomUUID();
      const heard: string[] = [];
      const functions = ids.map((id) =>
        client.createFunction({ id, triggers: { event: name } }, ({ event, step }) =>
          step.run("hear", () => heard.push(`${id} ${event.data.n}`)),
        ),
      );
      return { name, heard, functions };
    }

    it("starts each matching function once for each event", async () => {
      const subject = create();
      const { engine, client, db } = subject;
      const { name, heard, functions } = listeners(subject, "a", "b");
      const other = listeners(subject, "c");
      await engine.start(client, [...functions, ...other.functions]);
      const numbers = [0, 1, 2, 3, 4, 5, 6, 7];
      await Promise.all(numbers.map((n) => db.transaction((tx) => engine.send(tx, { name, data: { n } }))));
      await expect.poll(() => heard.length).toBeGreaterThanOrEqual(16);
      await engine.send(db, { name: other.name, data: { n: 8 } });
      await expect.poll(() => other.heard).toEqual(["c 8"]);
      expect(heard.sort()).toEqual(["a", "b"].flatMap((id) => numbers.map((n) => `${id} ${n}`)));
    });

    it("delivers an event stored before the start, and never one that was rolled back", async () => {
      const subject = create();
      const { engine, client, db } = subject;
      const { name, heard, functions } = listeners(subject, "a");
      await engine.send(db, { name, data: { n: 1 } });
      await engine.start(client, functions);
      await expect.poll(() => heard).toEqual(["a 1"]);
      const abandoned = db.transaction(async (tx) => {
        await engine.send(tx, { name, data: { n: 2 } });
        await setTimeout(20);
        tx.rollback();
      });
      await expect(abandoned).rejects.toThrow("Rollback");
      await engine.send(db, { name, data: { n: 3 } });
      await expect.poll(() => heard).toEqual(["a 1", "a 3"]);
    });

    it("delivers what a step sends", async () => {
      const subject = create();
      const { name, heard, functions } = listeners(subject, "a");
      const { value } = await runFunction(subject, ({ step }) => step.sendEvent("send", { name, data: { n: 1 } }), {
        others: functions,
      });
      expect(value).toEqual({ ids: [expect.any(String)] });
      await expect.poll(() => heard).toEqual(["a 1"]);
    });
  });

  describe("steps", () => {
    it("runs each step once, in order, with database reads between them", async () => {
      const subject = create();
      const ran: number[] = [];
      const { value } = await runFunction(subject, async ({ step }) => {
        let sum = 0;
        for (const n of [1, 2, 3, 4]) {
          await subject.db.execute("select 1");
          sum += await step.run("add", () => ran.push(n) * 10);
        }
        return sum;
      });
      expect({ value, ran }).toEqual({ value: 100, ran: [1, 2, 3, 4] });
    });

    it("replays event data and results unchanged", async () => {
      const values = ["a\0b", "😀 \\ud800", "123", '{"a":1}', null, false, { error: "none" }, { data: [1] }];
      const { value } = await runFunction(
        create(),
        ({ event, step }) => Promise.all(values.map((_, n) => step.run(`echo ${n}`, () => event.data.values[n]))),
        { data: { values } },
      );
      expect(value).toEqual(values);
    });

    it("replays half a surrogate pair as the replacement character", async () => {
      const subject = create();
      const { value } = await runFunction(
        subject,
        async ({ event, step }) => {
          const result = await step.run("cut", () => "a\ud83d");
          const error = await step.run("fail", () => Promise.reject(new NonRetriableError("b\ud83d"))).catch((e) => e);
          return [event.data.text, result, error.message];
        },
        { data: { text: "\udc00" } },
      );
      expect(value).toEqual(["\ufffd", "a\ufffd", "b\ufffd"]);
    });

    it("runs parallel steps at the same time, once each, and then goes on", async () => {
      const subject = create();
      const allBegun = gate();
      const ran: string[] = [];
      const { value } = await runFunction(subject, async ({ step }) => {
        await subject.db.execute("select 1");
        const letters = await Promise.all(
          ["a", "b", "c"].map(async (letter) => {
            await step.run(letter, async () => {
              if (ran.push(letter) === 3) allBegun.open();
              await allBegun.opened;
            });
            await subject.db.execute("select 1");
            return step.run(`${letter} again`, () => ran.push(letter) && letter.toUpperCase());
          }),
        );
        return step.run("join", () => letters.join(""));
      });
      expect({ value, ran: ran.sort().join("") }).toEqual({ value: "ABC", ran: "aabbcc" });
    });

    it("sleeps for a span and until a date", async () => {
      const { value } = await runFunction(create(), async ({ step }) => {
        const before = await step.run("before", () => Date.now());
        await step.sleep("span", "1s");
        const between = await step.run("between", () => Date.now());
        // The real server rounds the time that is left to whole seconds, so it can wake up to half a second early.
        await step.sleepUntil("date", new Date(between + 1500));
        return step.run("after", () => [between - before >= 1000, Date.now() - between >= 1000]);
      });
      expect(value).toEqual([true, true]);
    });
  });

  describe("child functions", () => {
    it("returns the results of children that run side by side", async () => {
      const subject = create();
      const allBegun = gate();
      let begun = 0;
      const child = subject.client.createFunction({ id: "double" }, ({ event, step }) =>
        step.run("double", async () => {
          if (++begun === 3) allBegun.open();
          await allBegun.opened;
          return event.data.n * 2;
        }),
      );
      const { value } = await runFunction(
        subject,
        ({ step }) => Promise.all([1, 2, 3].map((n) => step.invoke(`child ${n}`, { function: child, data: { n } }))),
        { others: [child] },
      );
      expect({ value, begun }).toEqual({ value: [2, 4, 6], begun: 3 });
    });

    it("throws a child's error in the parent, without starting the child again", async () => {
      const subject = create();
      let calls = 0;
      const child = subject.client.createFunction({ id: "broken" }, () => {
        calls++;
        throw new NonRetriableError("the child broke");
      });
      const { error } = await runFunction(subject, ({ step }) => step.invoke("child", { function: child }), {
        others: [child],
      });
      expect({ message: error?.message, calls }).toEqual({ message: "the child broke", calls: 1 });
    });
  });

  describe("failures", () => {
    it("gives each step its own retries, and repeats no other step", async () => {
      const ran: string[] = [];
      const { value } = await runFunction(
        create(),
        async ({ step, attempt }) => {
          for (const id of ["a", "b"]) {
            await step.run(id, () => {
              ran.push(`${id}${attempt}`);
              if (attempt === 0) throw new Error("not yet");
            });
          }
          return "done";
        },
        { retries: 1 },
      );
      expect({ value, ran }).toEqual({ value: "done", ran: ["a0", "a1", "b0", "b1"] });
    });

    it("lets the function catch a step that has used up its retries", async () => {
      let calls = 0;
      const { value } = await runFunction(create(), ({ step }) =>
        step.run("fail", () => Promise.reject(new TypeError(`try ${++calls}`))).catch(String),
      );
      expect(value).toBe("TypeError: try 3");
    });

    it("retries code outside steps, then calls onFailure", async () => {
      let steps = 0;
      const { error } = await runFunction(create(), async ({ step, attempt }) => {
        await step.run("once", () => ++steps);
        throw new Error(`attempt ${attempt}`);
      });
      expect({ message: error?.message, steps }).toEqual({ message: "attempt 2", steps: 1 });
    });

    it("does not retry a NonRetriableError", async () => {
      let calls = 0;
      const { error } = await runFunction(create(), ({ step }) =>
        step.run("fail", () => Promise.reject(new NonRetriableError(`try ${++calls}`))),
      );
      expect({ message: error?.message, calls }).toEqual({ message: "try 1", calls: 1 });
    });

    it("waits as long as a RetryAfterError asks, counting from the start of the second", async () => {
      const times: number[] = [];
      await runFunction(create(), ({ step }) =>
        step.run("limited", () => {
          if (times.push(Date.now()) === 1) throw new RetryAfterError("slow down", "2s");
        }),
      );
      expect(times[1]).toBeGreaterThanOrEqual(times[0]! - (times[0]! % 1000) + 2000);
    });

    it("calls onFailure only when the parallel steps have all ended", async () => {
      let slowEnded = false;
      const { error } = await runFunction(create(), ({ step }) =>
        Promise.all([
          step.run("quick", () => Promise.reject(new NonRetriableError("quick broke"))),
          step.run("slow", async () => {
            slowEnded = await setTimeout(200, true);
          }),
        ]),
      );
      expect({ message: error?.message, slowEnded }).toEqual({ message: "quick broke", slowEnded: true });
    });
  });
}
