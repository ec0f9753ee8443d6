import type { StoredReply } from "../features/gateway/types.ts";
import type { Role } from "../features/roles/roles.ts";
import { renderPrompt } from "../prompts/render.ts";
import { showsCode, splitSummary } from "./replies.ts";

/** Decides whether a reply with no tool call ends the task, and what to say to it if not. */
export class Ending {
  readonly #role: Role;
  #toldToWriteCode = false;
  hasWritten = false;

  constructor(role: Role) {
    this.#role = role;
  }

  judge({ reply: { text, finish }, small }: StoredReply): { summary: string } | { reminder: string } {
    const { answersWith, writesCode } = this.#role;
    if (answersWith) return { reminder: renderPrompt("messages/use-tool", { tool: answersWith }) };
    const { said, summary } = splitSummary(text);
    if (!writesCode) return { summary: summary ?? said };

    const unwritten = showsCode(summary ? text : said) && !(summary && this.#toldToWriteCode);
    if (summary && !unwritten) return { summary };
    // A small model forgets the tag, so its first plain words after writing are taken as its summary.
    if (small && this.hasWritten && !unwritten && finish === "stop") return { summary: said || "Done." };
    this.#toldToWriteCode ||= unwritten;
    const usual = unwritten ? "unwritten-code" : finish === "length" ? "cut-off" : "go-on";
    return { reminder: renderPrompt(`messages/${small && finish !== "length" ? "write-it.small" : usual}`) };
  }
}
