import { z } from "zod";
import { storeReview } from "../features/roles/reviewer.ts";
import { renderPrompt } from "../prompts/render.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";

const MAX_ENTRIES = 8;
const Sentence = z.string().trim().min(1).max(600);

export const report = defineTool({
  description: renderPrompt("tools/report"),
  parameters: z.object({
    problems: z
      .array(z.object({ file: z.string().max(500), line: z.int().min(1).optional(), message: Sentence }))
      .max(MAX_ENTRIES),
    pretend: z.array(Sentence).max(MAX_ENTRIES).optional(),
  }),
  subject: ({ problems }): string => `${problems.length} found`,
  run: async ({ problems, pretend = [] }, { run }): Promise<ToolOutcome> => ({
    text: "Reported.",
    finishes: true,
    commit: (tx) => storeReview(tx, run, { problems, pretend }),
  }),
});
