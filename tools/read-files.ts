import { z } from "zod";
import { ForgeError } from "../contracts/errors.ts";
import type { Seen } from "../db/schema/runs.ts";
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
  async run({ files, fromLine = 1 }, { forge, draft, known, unread, maxChars }): Promise<ToolOutcome> {
    const sections: string[] = [];
    const read: Seen[] = [];
    let chars = 0;
    const show = async (given: string): Promise<string> => {
      const room = Math.min(maxChars - chars, MAX_CHARS_PER_FILE);
      if (room < MIN_PAGE_CHARS) return "[Not shown: this answer is full. Ask for it again.]";
      const path = projectPath(given);
      const file = await readFile(forge.db, draft, path);
      const text = file ? textOf(file.content) : null;
      if (!file || text === null) {
        read.push([path, file?.hash ?? null]);
        return file
          ? `[A binary file of ${file.size} bytes.]`
          : "[No such file in the project. Packages can be read with the terminal.]";
      }
      const { shown, next } = page(text, fromLine, room);
      // A page counts only if it follows on from what has been read.
      const before = known.get(path) === file.hash ? unread.get(path) : 1;
      const follows = fromLine === 1 || (before !== undefined && fromLine <= before);
      read.push([path, file.hash, follows ? next : before]);
      return shown;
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

function page(text: string, fromLine: number, maxChars: number): { shown: string; next?: number } {
  const lines = text.split(/\r?\n/);
  if (fromLine > lines.length) return { shown: `[The file has only ${lines.length} lines.]` };
  const wanted = lines.slice(fromLine - 1);
  const whole = wanted.slice(0, MAX_LINES).join("\n");
  if (wanted.length <= MAX_LINES && whole.length <= maxChars) return { shown: whole };

  const cut = whole.slice(0, maxChars).split("\n");
  const shown = whole.length > maxChars && cut.length > 1 ? cut.slice(0, -1) : cut;
  const next = fromLine + shown.length;
  const notice = `[Cut at line ${next - 1} of ${lines.length}. For more, read it with fromLine ${next}.]`;
  return { shown: `${shown.join("\n")}\n${notice}`, next };
}
