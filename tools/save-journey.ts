import { z } from "zod";
import { Steps } from "../contracts/steps.ts";
import { findCriterion } from "../features/journeys/criteria.ts";
import { getProof } from "../features/journeys/store.ts";
import { renderPrompt } from "../prompts/render.ts";
import { CriterionId } from "./set-criteria.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";
import { requireNeverPassed, saved, tryJourney } from "./try-journey.ts";

export const saveJourney = defineTool({
  description: renderPrompt("tools/saveJourney"),
  parameters: z.object({
    criterion: CriterionId,
    steps: Steps.refine((steps) => steps.at(-1)?.do === "expect", "A journey must end with an expect step."),
  }),
  subject: ({ criterion }): string => criterion,
  async run({ criterion: id, steps }, context): Promise<ToolOutcome> {
    const proof = await getProof(context.forge.db, context.run.id);
    const criterion = findCriterion(proof, id);
    requireNeverPassed(criterion);
    return saved(context, proof, id, {
      steps,
      bound: true,
      skipped: null,
      outcome: await tryJourney(context, criterion, steps),
    });
  },
});
