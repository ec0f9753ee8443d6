import { and, asc, desc, eq, lt } from "drizzle-orm";
import { type Finding, formatFinding, isError } from "../../contracts/findings.ts";
import type { Db } from "../../db/database.ts";
import { type RunRow, runs } from "../../db/schema/runs.ts";
import { renderPrompt } from "../../prompts/render.ts";
import { getProject } from "../projects/projects.ts";
import { loadRevision, type Revision, readFiles } from "../revisions/revision.ts";
import { textOf } from "../revisions/text.ts";
import { sameFile, type Tree } from "../revisions/tree.ts";
import type { RunRef } from "./events.ts";
import { describeHandEdits } from "./hand-edits.ts";
import { getRunRow } from "./runs.ts";
import type { TaskStart } from "./tasks.ts";

export const MAX_REPAIR_ROUNDS = 5;

// Each part of a brief is bounded, so that a project's age and size do not raise the cost of a request.
const RECENT_RUNS = 8;
const MAX_FIRST_PROMPT_CHARS = 4000;
const MAX_MESSAGE_CHARS = 1000;
const MAX_LISTED_FILES = 150;
const MAX_FINDINGS = 25;
const EXCERPT_RADIUS = 3;
const MAX_LINE_CHARS = 300;

export interface Brief {
  /** The message that starts the coder's task: the project, its earlier requests, and what to do now. */
  text: string;
  /** The files that the coder may replace without reading them first, by path and hash. */
  files: Map<string, string>;
}

export async function writeBrief(db: Db, ref: RunRef, round: number, start: TaskStart): Promise<Brief> {
  const run = await getRunRow(db, ref.ownerId, ref.id);
  const project = await getProject(db, ref.ownerId, ref.projectId);
  const revision = await loadRevision(db, start.revisionId);
  const starter = await loadRevision(db, project.firstRevisionId);
  const handEdits = await describeHandEdits(db, revision, start.handEdited);
  const sections = [describeFiles(revision.tree, starter.tree), await describeHistory(db, run), handEdits.text];
  const text = renderPrompt(`messages/${round > 0 ? "repair" : ref.attempt > 1 ? "resume" : "request"}`, {
    context: sections.filter(Boolean).join("\n\n"),
    prompt: run.prompt,
    findings: await describeErrors(db, revision, run.findings.filter(isError)),
    round,
    maxRounds: MAX_REPAIR_ROUNDS,
  });

  const files = new Map([...revision.tree].map(([path, file]) => [path, file.hash]));
  for (const path of handEdits.unseen) files.delete(path);
  return { text: text.trim(), files };
}

function describeFiles(tree: Tree, starter: Tree): string {
  const own = [...tree].filter(([path, file]) => !sameFile(file, starter.get(path)));
  if (own.length === 0) return "# Project\n\nA new project: it holds the starter, unchanged.";
  const lines = own.slice(0, MAX_LISTED_FILES).map(([path, { size }]) => `${path} (${size} bytes)`);
  if (own.length > lines.length) lines.push(`… and ${own.length - lines.length} more. Use listFiles or searchFiles.`);
  return `# Project\n\nBesides the starter's unchanged files, it holds:\n\n${lines.join("\n")}`;
}

/** The first request, which says what the app is, and the most recent ones. */
async function describeHistory(db: Db, run: RunRow): Promise<string> {
  const earlier = and(eq(runs.projectId, run.projectId), lt(runs.position, run.position));
  const [first] = await db.select().from(runs).where(earlier).orderBy(asc(runs.position)).limit(1);
  if (!first) return "";
  const recent = await db.select().from(runs).where(earlier).orderBy(desc(runs.position)).limit(RECENT_RUNS);
  const entries = [first, ...recent.reverse().filter(({ id }) => id !== first.id)].map((row) => {
    const prompt = clip(row.prompt, row === first ? MAX_FIRST_PROMPT_CHARS : MAX_MESSAGE_CHARS);
    return `User: ${prompt}\nResult: ${clip(resultOf(row), MAX_MESSAGE_CHARS)}`;
  });
  return `# Earlier requests\n\n${entries.join("\n\n")}`;
}

function resultOf({ status, summary, heldRevisionId, changedFiles }: RunRow): string {
  if (status === "succeeded") return summary ?? "Done.";
  const kept = !heldRevisionId && changedFiles.length > 0;
  return `Not finished (${status}). ${kept ? "Part of its work is" : "None of its work is"} in the files.`;
}

async function describeErrors(db: Db, revision: Revision, errors: Finding[]): Promise<string> {
  // Taking from each check in turn keeps one check's long list from hiding another's only error.
  const rank = (error: Finding): number => errors.filter(({ check }) => check === error.check).indexOf(error);
  const shown = errors.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_FINDINGS);
  const files = await readFiles(db, revision, new Set(shown.flatMap((error) => error.file ?? [])));
  const excerpted = new Set<string>();
  const entries = errors
    .filter((error) => shown.includes(error))
    .map((error) => {
      const file = files.find(({ path }) => path === error.file);
      const place = `${error.file}:${error.line}`;
      if (!file || !error.line || excerpted.has(place)) return formatFinding(error);
      excerpted.add(place);
      return `${formatFinding(error)}\n${excerpt(textOf(file.content) ?? "", error.line)}`;
    });
  if (errors.length > shown.length) entries.push(`… and ${errors.length - shown.length} more.`);
  return entries.join("\n\n");
}

function excerpt(text: string, line: number): string {
  const first = Math.max(1, line - EXCERPT_RADIUS);
  return text
    .split(/\r?\n/)
    .slice(first - 1, line + EXCERPT_RADIUS)
    .map(
      (source, offset) => `${first + offset === line ? ">" : " "} ${first + offset} | ${clip(source, MAX_LINE_CHARS)}`,
    )
    .join("\n");
}

function clip(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars)}…` : text;
}
