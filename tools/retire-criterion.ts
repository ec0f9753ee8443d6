import { z } from "zod";
import { ForgeError } from "../contracts/errors.ts";
import { findCriterion, requireQuote, without } from "../features/journeys/criteria.ts";
import { changeProof, getProof } from "../features/journeys/store.ts";
import { getRunRow } from "../features/runs/runs.ts";
import { renderPrompt } from "../prompts/render.ts";
import { CriterionId, Quote } from "./set-criteria.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";
import { isLast } from "./try-journey.ts";

export const retireCriterion = defineTool({
  description: renderPrompt("tools/retireCriterion"),
  parameters: z.object({ criterion: CriterionId, because: Quote }),
  subject: ({ criterion }): string => criterion,
  async run({ criterion, because }, { forge: { db }, run }): Promise<ToolOutcome> {
    const proof = await getProof(db, run.id);
    if (findCriterion(proof, criterion).origin !== "earlier") {
      throw new ForgeError("invalid_request", `${criterion} comes from this very request, and is frozen.`);
    }
    requireQuote(await getRunRow(db, run.ownerId, run.id), because);
    return {
      text: `${criterion} is retired, and the user will see why.`,
      finishes: isLast(proof, criterion),
      commit: (tx) => changeProof(tx, run, (current) => without(current, [{ criterion, because }])),
    };
  },
});
