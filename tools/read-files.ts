import { z } from "zod";
import { ForgeError } from "../contracts/errors.ts";
import { projectPath } from "../features/revisions/paths.ts";
import { readFile } from "../features/revisions/revision.ts";
import { textOf } from "../features/revisions/text.ts";
import { renderPrompt } from "../prompts/render.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";

const MAX_LINES = 2000;
const MAX_CHARS_PER_FILE = 50_000;
const MIN_PAGE_CHARS = 500;

export const readFiles = defineTool({
  description: renderPrompt("tools/readFiles"),
  parameters: z.object({
    files: z.array(z.string()).min(1).max(100).describe("Paths from the project's root"),
    fromLine: z.number().int().min(1).max(10_000_000).optional().describe("The first line to show"),
  }),
  subject: ({ files }): string => files.join(", "),
  async run({ files, fromLine = 1 }, { forge, draft, maxChars }): Promise<ToolOutcome> {
    const sections: string[] = [];
    const read: [string, string | null][] = [];
    let chars = 0;
    const show = async (given: string): Promise<string> => {
      const room = Math.min(maxChars - chars, MAX_CHARS_PER_FILE);
      if (room < MIN_PAGE_CHARS) return "[Not shown: this answer is full. Ask for it again.]";
      const path = projectPath(given);
      const file = await readFile(forge.db, draft, path);
      read.push([path, file?.hash ?? null]);
      if (!file) return "[No such file in the project. Packages can be read with the terminal.]";
      const text = textOf(file.content);
      return text === null ? `[A binary file of ${file.size} bytes.]` : page(text, fromLine, room);
    };
    for (const path of files) {
      const body = await show(path).catch((error: unknown) => {
        if (!(error instanceof ForgeError)) throw error;
        return `[${error.message}]`;
      });
      chars += body.length;
      sections.push(`=== ${path}\n${body}`);
    }
    return { text: sections.join("\n"), read };
  },
});

function page(text: string, fromLine: number, maxChars: number): string {
  const lines = text.split(/\r?\n/);
  if (fromLine > lines.length) return `[The file has only ${lines.length} lines.]`;
  const wanted = lines.slice(fromLine - 1);
  const whole = wanted.slice(0, MAX_LINES).join("\n");
  if (wanted.length <= MAX_LINES && whole.length <= maxChars) return whole;

  const cut = whole.slice(0, maxChars).split("\n");
  const shown = whole.length > maxChars && cut.length > 1 ? cut.slice(0, -1) : cut;
  const next = fromLine + shown.length;
  return `${shown.join("\n")}\n[Cut at line ${next - 1} of ${lines.length}. For more, read it with fromLine ${next}.]`;
}
