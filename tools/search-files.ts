import { z } from "zod";
import { readFiles } from "../features/revisions/revision.ts";
import { textOf } from "../features/revisions/text.ts";
import { renderPrompt } from "../prompts/render.ts";
import { folderParameter, pathsUnder } from "./list-files.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";

const MAX_MATCHES = 100;
const MAX_FILE_BYTES = 1_000_000;
const CONTEXT_CHARS = 120;

export const searchFiles = defineTool({
  description: renderPrompt("tools/searchFiles"),
  parameters: z.object({ query: z.string().min(1).max(500), path: folderParameter }),
  subject: ({ query }): string => query,
  async run({ query, path }, { forge, draft }): Promise<ToolOutcome> {
    const searchable = pathsUnder(draft.tree, path).filter(
      (file) => file === path || (file !== "package-lock.json" && (draft.tree.get(file)?.size ?? 0) <= MAX_FILE_BYTES),
    );
    const needle = query.toLowerCase();
    const matches: string[] = [];
    for (const file of await readFiles(forge.db, draft, searchable)) {
      for (const [index, line] of (textOf(file.content)?.split("\n") ?? []).entries()) {
        const at = line.toLowerCase().indexOf(needle);
        if (at < 0) continue;
        if (matches.length === MAX_MATCHES) return { text: `${matches.join("\n")}\n… and more. Narrow the search.` };
        const around = line.slice(Math.max(0, at - CONTEXT_CHARS), at + needle.length + CONTEXT_CHARS);
        matches.push(`${file.path}:${index + 1}: ${around.trim()}`);
      }
    }
    return { text: matches.join("\n") || "No line contains that text." };
  },
});
