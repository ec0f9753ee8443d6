import type { CheckContext, Problem } from "./check.ts";

export const SOURCE_FILE = /^(?!public\/).*\.[cm]?[jt]sx?$/;

const STRING = /"[^"]*"|'[^']*'|`[^`]*`/g;

/** Finds comments that would switch a checker off. No checker can be trusted to report those itself. */
export async function findSilencers({ tree, readFiles }: CheckContext, comment: RegExp): Promise<Problem[]> {
  const sources = await readFiles([...tree.keys()].filter((path) => SOURCE_FILE.test(path)));
  return sources.flatMap(({ path, content }) =>
    content
      .toString()
      .split("\n")
      .flatMap((text, index): Problem[] => {
        const found = comment.exec(text.replace(STRING, ""))?.[1];
        const message = `\`${found}\` switches this check off. Remove it, and fix what it hides.`;
        return found ? [{ file: path, line: index + 1, message, severity: "error" }] : [];
      }),
  );
}
