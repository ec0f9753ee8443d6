import { and, asc, desc, eq, gt, lt, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type RunRow, runs } from "../../db/schema/runs.ts";
import { cutMiddle } from "../gateway/tokens.ts";
import { clip } from "./clip.ts";

const RECENT_RUNS = 4;
const OLDER_RUNS = 500;
const FIRST_PROMPT_CHARS = 4000;
const PROMPT_CHARS = 2000;
const RESULT_CHARS = 800;
const OLDER_CHARS = 4000;
const OLDER_PROMPT_CHARS = 240;
/** How a standing rule sounds. A one-off change shows in the code, but a rule is lost unless it is repeated. */
const RULE = /\b(always|never|must|only|every|avoid|do not|don['’]t|from now on|going forward|remember)\b/i;
const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });

/**
 * The first request, which says what the app is, the latest few with their results, and of those between what fits
 * a fixed budget. `scale` shrinks every part for a small window.
 */
export async function describeHistory(db: Db, run: RunRow, scale: number): Promise<string> {
  const earlier = and(eq(runs.projectId, run.projectId), lt(runs.position, run.position));
  const [first] = await db.select().from(runs).where(earlier).orderBy(asc(runs.position)).limit(1);
  if (!first) return "";
  const later = and(earlier, gt(runs.position, first.position));
  const recent = await db.select().from(runs).where(later).orderBy(desc(runs.position)).limit(RECENT_RUNS);
  const older = await db
    .select({ prompt: sql<string>`left(${runs.prompt}, ${FIRST_PROMPT_CHARS})` })
    .from(runs)
    .where(later)
    .orderBy(desc(runs.position))
    .offset(RECENT_RUNS)
    .limit(OLDER_RUNS);

  const entry = (row: RunRow, chars: number): string =>
    `User: ${cutMiddle(row.prompt, Math.max(OLDER_PROMPT_CHARS, chars * scale))}\nResult: ${clip(resultOf(row), RESULT_CHARS * scale)}`;
  const entries = [
    entry(first, FIRST_PROMPT_CHARS),
    ...condense(
      older.map(({ prompt }) => prompt),
      OLDER_CHARS * scale,
    ),
    ...recent.reverse().map((row) => entry(row, PROMPT_CHARS)),
  ];
  return `# Earlier requests\n\nWhat they ask for still holds, unless a later one changes it.\n\n${entries.join("\n\n")}`;
}

/** From newest first to oldest first. Rules get the room before the rest do. */
function condense(prompts: string[], maxChars: number): string[] {
  const lines = [...new Set(prompts.map((prompt) => `User: ${gistOf(prompt)}`))];
  const rules = lines.filter((line) => RULE.test(line));
  let room = maxChars;
  const kept = new Set(
    [...new Set([...rules, ...lines])].filter((line) => {
      if (line.length >= room) return false;
      room -= line.length + 1;
      return true;
    }),
  );
  return kept.size > 0
    ? [
        lines
          .filter((line) => kept.has(line))
          .reverse()
          .join("\n"),
      ]
    : [];
}

function gistOf(prompt: string): string {
  const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();
  if (prompt.length <= OLDER_PROMPT_CHARS) return oneLine(prompt);
  const rules = [...SENTENCES.segment(prompt)].map(({ segment }) => segment).filter((sentence) => RULE.test(sentence));
  return rules.length > 0
    ? clip(oneLine(rules.join(" ")), 2 * OLDER_PROMPT_CHARS)
    : clip(oneLine(prompt), OLDER_PROMPT_CHARS);
}

function resultOf({ status, summary, heldRevisionId, changedFiles }: RunRow): string {
  if (status === "succeeded") return summary ?? "Done.";
  const kept = !heldRevisionId && changedFiles.length > 0;
  return `Not finished (${status}). ${kept ? "Part of its work is" : "None of its work is"} in the files.`;
}
