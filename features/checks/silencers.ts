import type { CheckContext, Problem } from "./check.ts";

export const SOURCE_FILE = /^(?!public\/).*\.[cm]?[jt]sx?$/;

const ADVICE = "switches this check off. Remove it, and fix what it hides.";
const STRING = /"[^"]*"|'[^']*'|`[^`]*`/g;

export function isSilencer({ message }: Problem): boolean {
  return message.endsWith(ADVICE);
}

/** Finds comments that would switch a checker off. No checker can be trusted to report those itself. */
export async function findSilencers({ tree, readFiles }: CheckContext, comment: RegExp): Promise<Problem[]> {
  const sources = await readFiles([...tree.keys()].filter((path) => SOURCE_FILE.test(path)));
  return sources.flatMap(({ path, content }) =>
    content
      .toString()
      .split("\n")
      .flatMap((text, index): Problem[] => {
        const found = comment.exec(text.replace(STRING, ""))?.[1];
        return found ? [{ file: path, line: index + 1, message: `\`${found}\` ${ADVICE}`, severity: "error" }] : [];
      }),
  );
}
