import { z } from "zod";
import { findCriterion } from "../features/journeys/criteria.ts";
import { changeCriterion, getProof } from "../features/journeys/store.ts";
import { renderPrompt } from "../prompts/render.ts";
import { CriterionId } from "./set-criteria.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";
import { isLast, requireNeverPassed } from "./try-journey.ts";

export const skipCriterion = defineTool({
  description: renderPrompt("tools/skipCriterion"),
  parameters: z.object({
    criterion: CriterionId,
    reason: z.string().trim().min(1).max(400).describe("One plain sentence for the user"),
  }),
  subject: ({ criterion }): string => criterion,
  async run({ criterion: id, reason }, { forge, run }): Promise<ToolOutcome> {
    const proof = await getProof(forge.db, run.id);
    requireNeverPassed(findCriterion(proof, id));
    return {
      text: `The user will be told that ${id} was not tried.`,
      finishes: isLast(proof, id),
      commit: (tx) => changeCriterion(tx, run, id, { skipped: reason, steps: null, outcome: null, bound: true }),
    };
  },
});
