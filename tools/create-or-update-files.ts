import { z } from "zod";
import { ForgeError } from "../contracts/errors.ts";
import type { Edit, Refusal } from "../features/revisions/edits.ts";
import { projectPath } from "../features/revisions/paths.ts";
import { readFile } from "../features/revisions/revision.ts";
import { textOf } from "../features/revisions/text.ts";
import { renderPrompt } from "../prompts/render.ts";
import { inStyleOf, unfence } from "./text/tidy.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";

export const createOrUpdateFiles = defineTool({
  description: renderPrompt("tools/createOrUpdateFiles"),
  parameters: z.object({
    files: z
      .array(z.object({ path: z.string().describe("From the project's root, like src/App.tsx"), content: z.string() }))
      .min(1),
  }),
  writes: true,
  subject: ({ files }): string => files.map((file) => file.path).join(", "),
  async run({ files }, { forge, draft, known, unread }): Promise<ToolOutcome> {
    const edits: Edit[] = [];
    const refused: Refusal[] = [];
    for (const file of files) {
      try {
        const path = projectPath(file.path);
        if (unread.has(path)) throw new ForgeError("invalid_request", partlyRead(unread.get(path)));
        const old = await readFile(forge.db, draft, path);
        const text = inStyleOf((old && textOf(old.content)) ?? "", unfence(path, file.content));
        edits.push({ path, content: Buffer.from(text), base: known.get(path) ?? null });
      } catch (error) {
        if (!(error instanceof ForgeError)) throw error;
        refused.push({ path: file.path, error });
      }
    }
    return { edits, refused };
  },
});

function partlyRead(line: number | undefined): string {
  return `You have not seen this file from line ${line} on, and replacing it would lose that. Read the rest, or change just a passage with editFile {path, oldText, newText}.`;
}
