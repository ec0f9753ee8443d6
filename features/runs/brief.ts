import { type Finding, formatFinding, isError } from "../../contracts/findings.ts";
import type { Db } from "../../db/database.ts";
import { renderPrompt } from "../../prompts/render.ts";
import { estimateTokens } from "../gateway/tokens.ts";
import { getProject } from "../projects/projects.ts";
import { loadRevision, type Revision, readFiles } from "../revisions/revision.ts";
import { textOf } from "../revisions/text.ts";
import { clip } from "./clip.ts";
import { describeHistory } from "./earlier-requests.ts";
import { describeHandEdits } from "./hand-edits.ts";
import { describeFiles, ownFiles } from "./project-map.ts";
import { quoteFiles } from "./quoted-files.ts";
import { MAX_REPAIR_ROUNDS } from "./repairs.ts";
import { getRunRow } from "./runs.ts";
import type { Task, TaskStart } from "./tasks.ts";

// Each part of a brief is bounded, so that a project's age and size do not raise the cost of a request.
const MAP_CHARS = 6000;
const QUOTED_BYTES = 24_000;
const FINDINGS = 25;
/** In a smaller window than this, those bounds shrink in proportion. */
const FULL_SIZE_WINDOW_TOKENS = 80_000;
const SOURCE_BYTES_PER_TOKEN = 0.8;
const EXCERPT_RADIUS = 3;
const MAX_LINE_CHARS = 300;

export interface Brief {
  /** The message that starts the coder's task: the project, its earlier requests, and what to do now. */
  text: string;
  /** The same without the project, for a conversation that is short of room. */
  essentials: string;
  /** The files that the coder may replace without reading them first, by path and hash. */
  files: Map<string, string>;
}

export async function writeBrief(db: Db, { run: ref, round, attempt }: Task, start: TaskStart): Promise<Brief> {
  const run = await getRunRow(db, ref.ownerId, ref.id);
  const project = await getProject(db, ref.ownerId, ref.projectId);
  const revision = await loadRevision(db, start.revisionId);
  const starter = await loadRevision(db, project.firstRevisionId);
  const scale = Math.min(1, start.windowTokens / FULL_SIZE_WINDOW_TOKENS);
  const history = await describeHistory(db, run, scale);
  const findings = await describeErrors(db, revision, run.findings.filter(isError), Math.ceil(FINDINGS * scale));
  const render = (...sections: string[]): string =>
    renderPrompt(`messages/${round > 0 ? "repair" : attempt > 1 ? "resume" : "request"}`, {
      context: sections.filter(Boolean).join("\n\n"),
      prompt: run.prompt,
      findings,
      round,
      maxRounds: MAX_REPAIR_ROUNDS,
    }).trim();

  const { handEdited } = start;
  const edits = await quoteFiles(db, revision, handEdited, QUOTED_BYTES * scale);
  const unquoted = handEdited.filter((path) => !edits.quoted.includes(path));
  // A small model rewrites files whole and seldom reads them first, so it is shown all that fit.
  const rewritable = start.small ? [...ownFiles(revision.tree, starter.tree).keys()] : [];
  const sourceBytes = Math.min(QUOTED_BYTES, start.windowTokens * SOURCE_BYTES_PER_TOKEN) - edits.text.length;
  const sources = await quoteFiles(
    db,
    revision,
    rewritable.filter((path) => !handEdited.includes(path)),
    sourceBytes,
  );

  const map = describeFiles(revision.tree, starter.tree, MAP_CHARS * scale);
  const whole = render(map, sources.text, history, describeHandEdits(handEdited, unquoted, edits.text));
  const essentials = render(history, describeHandEdits(handEdited, handEdited, ""));
  const fits = estimateTokens(whole) <= start.windowTokens / 2;
  // A conversation that is under way opened with an earlier brief, which may not have quoted the same.
  const quoted = new Set(fits && start.answered === 0 ? [...edits.quoted, ...sources.quoted] : []);
  const files = new Map([...revision.tree].map(([path, file]) => [path, file.hash]));
  for (const path of [...handEdited, ...rewritable]) if (!quoted.has(path)) files.delete(path);
  return { text: fits ? whole : essentials, essentials, files };
}

async function describeErrors(db: Db, revision: Revision, errors: Finding[], most: number): Promise<string> {
  // Taking from each check in turn keeps one check's long list from hiding another's only error.
  const rank = (error: Finding): number => errors.filter(({ check }) => check === error.check).indexOf(error);
  const shown = errors.toSorted((a, b) => rank(a) - rank(b)).slice(0, most);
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
