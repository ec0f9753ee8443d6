import { type Comment, placeholdersIn } from "./placeholders.ts";
import { cutOff, type Flaw, type Import, importAt, lineAt, type Source, syntaxError } from "./source.ts";

const TOKEN =
  /\/\*[\s\S]*?(?:\*\/|$)|"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?|url\((?!\s*["'])(?:[^)\\]|\\.)*\)?|\\[\s\S]|@[\w-]+|[{};]|[^\s"'/\\@{};u]+|\S/gi;
const IMPORT = /@(?:import|plugin|reference|config)\s*(?:url\(\s*)?(?:"([^"\n]+)"|'([^'\n]+)'|(?<=\(\s*)([^\s"')]+))/dy;

export function readCss(text: string): Source {
  const broken = (flaw: Flaw): Source => ({ flaws: [flaw], imports: [] });
  const comments: Comment[] = [];
  const imports: Import[] = [];
  const open: number[] = [];
  let unfinished: number | undefined;

  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.startsWith("/*")) {
      if (!token.endsWith("*/")) return broken(cutOff(text, "inside a comment"));
      comments.push({ start: index, end: index + token.length, words: token.slice(2, -2) });
      continue;
    }
    if (token === "{") open.push(index);
    if (token === "}" && open.pop() === undefined) return broken(syntaxError(text, index, "this } closes nothing."));
    unfinished = "{};".includes(token) ? undefined : (unfinished ?? index);

    IMPORT.lastIndex = index;
    const [start, end] = (token.startsWith("@") && IMPORT.exec(text)?.indices?.findLast(Boolean)) || [];
    if (start !== undefined) imports.push(importAt(text, start, text.slice(start, end), "url"));
  }

  if (open[0] !== undefined) {
    return broken(cutOff(text, `with no } for the block that opens on line ${lineAt(text, open[0])}`));
  }
  // The last statement, such as an @import, needs no semicolon.
  const rest = text.slice(unfinished ?? text.length).trim();
  const isStatement =
    /^@(?!media|supports|keyframes|container)[\w-]+\s*[^\s"'][^"']*$|^@[^"']*(?:(?:"[^"]*"|'[^']*')[^"']*)+$/;
  if (rest && !isStatement.test(rest)) return broken(cutOff(text, "in the middle of a rule"));
  return { flaws: placeholdersIn(text, comments), imports };
}
