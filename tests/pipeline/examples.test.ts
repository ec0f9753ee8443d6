import { afterAll, beforeAll, expect, test } from "vitest";
import type { Project } from "../../contracts/projects.ts";
import type { Run } from "../../contracts/runs.ts";
import { listExamples } from "../../features/examples/examples.ts";
import { startTestForge, type TestForge } from "../support/forge.ts";

const examples = await listExamples();
let forge: TestForge;
beforeAll(async () => {
  forge = await startTestForge();
});
afterAll(() => forge.stop());

test.each(examples)(
  "with no model, $id is proven by real checks and has a live preview",
  async ({ id, name, prompt, summary }) => {
    const { project, run } = await forge.json<{ project: Project; run: Run }>("POST", `/api/examples/${id}/projects`);
    const finished = await forge.finished(run.id);

    expect(finished).toMatchObject({ status: "succeeded", example: id, prompt, summary, usage: { outputTokens: 0 } });
    expect(finished.proof).toMatchObject({ proven: true, wrong: [] });
    expect(finished.proof.criteria.length).toBeGreaterThanOrEqual(4);
    expect(finished.changedFiles).toContain("src/App.tsx");
    expect(project.name).toBe(name);
    expect((await forge.preview(project)).text).not.toContain("<title>New app");
  },
);

test("an example's own prompt, typed, still needs a model", async () => {
  expect(examples).toHaveLength(3);
  const response = await forge.send("POST", "/api/projects", { prompt: examples[0]!.prompt });
  expect(await response.json()).toMatchObject({ error: { code: "model_not_configured" } });
});
