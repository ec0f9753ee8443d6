import type { Db } from "../../db/database.ts";
import { type Revision, readFiles } from "../revisions/revision.ts";
import { textOf } from "../revisions/text.ts";

/** As many of these text files as fit, earliest first, each under its path in a code block. */
export async function quoteFiles(
  db: Db,
  revision: Revision,
  paths: string[],
  maxBytes: number,
): Promise<{ text: string; quoted: string[] }> {
  let room = maxBytes;
  const fitting = paths.filter((path) => {
    const size = (revision.tree.get(path)?.size ?? Number.POSITIVE_INFINITY) + path.length;
    if (size > room) return false;
    room -= size;
    return true;
  });
  const blocks = (await readFiles(db, revision, fitting)).flatMap(({ path, content }): [string, string][] => {
    const text = textOf(content);
    if (text === null) return [];
    const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = "`".repeat(longest + 1);
    return [[path, `${path}\n${fence}\n${text.replace(/\n?$/, "\n")}${fence}`]];
  });
  return { text: blocks.map(([, block]) => block).join("\n\n"), quoted: blocks.map(([path]) => path) };
}
