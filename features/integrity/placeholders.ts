import type { Node } from "@babel/types";
import { surelyStandsInForCode } from "./elision.ts";
import { type Flaw, lineAt, type Span } from "./source.ts";
import { lineOf, stringOf } from "./syntax.ts";

export interface Comment extends Span {
  words: string;
}

const MAX_QUOTE_CHARS = 80;
const MAX_PER_FILE = 20;
/** In capitals or with a colon, as a to-do app says "todo" on every line. */
const TO_DO = /^(?:TODO|FIXME)\b(?! (?:list|item|app)s?\b)|^@?(?:[Tt]odo|fixme):/;
const LATER =
  /\b(?:implement(?:ed)? (?:\w+ ){0,3}later|coming soon|not (?:yet implemented|implemented yet)|to be implemented|omitted for brevity|(?:code|logic|implementation) goes here)\b/i;

export function placeholdersIn(text: string, comments: Comment[]): Flaw[] {
  const flaws: Flaw[] = [];
  for (const [index, comment] of comments.entries()) {
    const words = comment.words.replace(/^[\s*/]+/, "").trim();
    const quote = words.split(/\r?\n/, 1)[0]?.slice(0, MAX_QUOTE_CHARS);
    const inProse = adjoins(text, comments[index - 1], comment) || adjoins(text, comment, comments[index + 1]);
    if (surelyStandsInForCode(words) && (!inProse || /^(\.{3}|…)/.test(words))) {
      const message = `The comment "${quote}" stands in for code. Write that code out, and remove the comment.`;
      flaws.push({ line: lineAt(text, comment.start), message, severity: "error" });
    } else if (TO_DO.test(words) || LATER.test(words)) {
      const message = `The comment "${quote}" marks unfinished work.`;
      flaws.push({ line: lineAt(text, comment.start), message, severity: "warning" });
    }
    if (flaws.length === MAX_PER_FILE) break;
  }
  return flaws;
}

/** Line comments that follow each other are one paragraph, in which a line alone means nothing. */
function adjoins(text: string, first: Comment | undefined, second: Comment | undefined): boolean {
  if (!first || !second || !text.startsWith("//", first.start) || !text.startsWith("//", second.start)) return false;
  return /^\r?\n[ \t]*$/.test(text.slice(first.end, second.start));
}

/** "Coming soon" on the page or in a message. In the app's data it is likely a film's release date. */
export function promisesIn(nodes: Node[]): Flaw[] {
  const message = 'The app says "coming soon" here. If this was asked for, build it.';
  return nodes
    .filter((node) => {
      const shown =
        node.type === "JSXText" ? node.value : node.type === "CallExpression" && stringOf(node.arguments[0]);
      return shown && /\bcoming soon\b/i.test(shown);
    })
    .slice(0, MAX_PER_FILE)
    .map((node) => ({ line: lineOf(node), message, severity: "warning" }));
}
