import { z } from "zod";
import { Step, Steps } from "../contracts/steps.ts";
import { describeFailure, describePage, withSite } from "../features/journeys/play.ts";
import { saveScreenshot } from "../features/journeys/screenshots.ts";
import { getProof } from "../features/journeys/store.ts";
import { describeStep } from "../features/journeys/words.ts";
import { renderPrompt } from "../prompts/render.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";

export const browse = defineTool({
  description: renderPrompt("tools/browse"),
  parameters: z.object({
    path: Step.shape.path.describe("Where to start; / by default"),
    steps: Steps.optional(),
    phone: z.boolean().optional().describe("At a width of 390 px"),
    screenshot: z.boolean().optional(),
  }),
  subject: ({ path = "/", steps = [] }): string => [path, ...steps.map(describeStep)].join(" → "),
  async run({ path = "/", steps = [], phone, screenshot }, { forge, run, signal }): Promise<ToolOutcome> {
    // The tester must find the app as its journeys will.
    const { criteria } = await getProof(forge.db, run.id);
    const at = criteria.findLast(({ origin }) => origin !== "earlier")?.at ?? new Date().toISOString();
    const playback = await withSite(forge, run.projectId, signal, (site) =>
      site.play([{ do: "goto", path }, ...steps], { at, phone }),
    );
    const { failure } = playback;
    const output = failure ? describeFailure(steps, { ...failure, step: failure.step - 1 }) : "";
    return {
      failed: failure !== null,
      text: [output, describePage(playback)].filter(Boolean).join("\n\n"),
      output,
      images: screenshot && playback.screenshot ? [await saveScreenshot(forge.db, run, playback.screenshot)] : [],
    };
  },
});
