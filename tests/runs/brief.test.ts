import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { runs } from "../../db/schema/runs.ts";
import { describeHistory } from "../../features/runs/earlier-requests.ts";
import { describeFiles } from "../../features/runs/project-map.ts";
import { useGateway } from "../gateway/fixture.ts";

const { open } = useGateway();

test("a project's map stays within its budget, and accounts for every file", () => {
  const path = fc.array(fc.constantFrom("a", "b", "pages", "components"), { maxLength: 5 });
  fc.assert(
    fc.property(
      fc.array(path, { minLength: 1, maxLength: 700, size: "max" }),
      fc.integer({ min: 300, max: 6000 }),
      (folders, budget) => {
        const tree = new Map(
          folders.map((parts, n) => [[...parts, `f${n}.ts`].join("/"), { hash: "h", size: 1, executable: false }]),
        );
        const map = describeFiles(tree, new Map(), budget);
        expect(map.length).toBeLessThan(budget + 150);
        if (/… and \d+ more/.test(map)) return;
        const counts = [...map.matchAll(/\((\d+) (?:files|bytes)\)/g)].map(([, count]) => Number(count));
        expect(counts.reduce((sum, count) => sum + count)).toBe(tree.size);
      },
    ),
    { seed: 4 },
  );
});

describe("earlier requests", () => {
  async function historyOf(prompts: string[], scale = 1) {
    const { db, ownerId, projectId } = await open({});
    const row = {
      ownerId,
      projectId,
      requestHash: "",
      capUsd: 1,
      allowanceUsd: 1,
      status: "succeeded" as const,
      summary: "Changed.",
    };
    const rows = await db
      .insert(runs)
      .values([...prompts, "Now this."].map((prompt) => ({ ...row, id: randomUUID(), prompt })))
      .returning();
    return describeHistory(db, rows.at(-1)!, scale);
  }
  const tweaks = (count: number) =>
    Array.from(
      { length: count },
      (_, n) => `Move panel ${n + 1000} a little to the left, and make its heading larger.`,
    );

  test("take no more room after 400 than after 100, and a rule from long ago is still there", async () => {
    const rules = [
      "Never use purple.",
      `${"Add a page of orders. ".repeat(30)}From now on, prices are in euros. Thanks.`,
    ];
    const [young, old] = [await historyOf([...rules, ...tweaks(100)]), await historyOf([...rules, ...tweaks(400)])];
    expect(old.length).toBe(young.length);
    expect(old).toMatch(/Build it\..*Never use purple\..*prices are in euros\..*panel 1398.*panel 1399/s);
    expect(await historyOf([...rules, ...tweaks(400)], 0.1)).toContain("Never use purple.");
  });

  test("keep a rule from the middle of a long one", async () => {
    const filler = "Add another page of figures. ".repeat(100);
    expect(await historyOf([`${filler}Never use the colour red. ${filler}`], 0.4)).toContain(
      "Never use the colour red.",
    );
  });

  test("are all there while they fit", async () => {
    const history = await historyOf(tweaks(30));
    for (const prompt of tweaks(30)) expect(history).toContain(prompt);
  });
});
