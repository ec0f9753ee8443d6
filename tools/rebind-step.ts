import { z } from "zod";
import { ForgeError } from "../contracts/errors.ts";
import { Target } from "../contracts/steps.ts";
import { findCriterion } from "../features/journeys/criteria.ts";
import { describeFailure } from "../features/journeys/play.ts";
import { rebind } from "../features/journeys/rules.ts";
import { getProof } from "../features/journeys/store.ts";
import { renderPrompt } from "../prompts/render.ts";
import { CriterionId } from "./set-criteria.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";
import { saved, tryJourney } from "./try-journey.ts";

export const rebindStep = defineTool({
  description: renderPrompt("tools/rebindStep"),
  parameters: z.object({
    criterion: CriterionId,
    target: Target,
    clickFirst: Target.optional().describe("A menu, tab or button that now has to be opened to reach it"),
  }),
  subject: ({ criterion }): string => criterion,
  async run({ criterion: id, target, clickFirst }, context): Promise<ToolOutcome> {
    const proof = await getProof(context.forge.db, context.run.id);
    const criterion = findCriterion(proof, id);
    const { kind, step = 0 } = criterion.outcome?.failure ?? {};
    if (!criterion.steps || (kind !== "missing" && kind !== "ambiguous")) {
      throw new ForgeError(
        "invalid_request",
        `${id} does not fail at finding an element, so there is nothing to rebind.`,
      );
    }
    const steps = rebind(criterion.steps, step, target, clickFirst);
    const outcome = await tryJourney(context, criterion, steps);
    if (outcome.failure && outcome.failure.step <= step + Number(clickFirst !== undefined)) {
      throw new ForgeError(
        "invalid_request",
        `${id} is as it was, since that does not work either. ${describeFailure(steps, outcome.failure)}`,
      );
    }
    return saved(context, proof, id, { steps, outcome, rebound: true });
  },
});
