const MAX_COMMENT_CHARS = 200;
/** A comment that is a whole line, ends one, or is a line in the middle of a block. */
const COMMENT = /(?:^|\s)(?:\/\/+|\{?\/\*+|<!--)(?<words>.*?)(?:\*+\/\s*\}?|-->)?$|^[#*] (?<line>.*)$/;

const PARTS =
  "(?:code|file|content|component|route|function|method|import|export|style|css|logic|implementation|handler|jsx|markup|page|section|endpoint|definition|item|data|prop|state|app|class)(?:e?s)?";
const LEFT_OVER =
  "(?:keep |all )?(?:the |your )?(?:rest|remainder|remaining|other|existing|previous|original|everything else)";
const SAME =
  "(?:unchanged|(?:the )?same(?: as before)?|as (?:is|before|above|they were|it was)|omitted|truncated|untouched|not shown|go(?:es)? here)";

/** Each is the whole of a comment that stands in for code, once its dots and brackets are gone. */
const STAND_INS = [
  `${LEFT_OVER}\\b.*\\b${SAME}(?: for brevity| here| below)?`,
  `${LEFT_OVER} of (?:[\\w.'-]+ ){0,3}(?:${PARTS}|\\S+\\.\\w+)(?: here)?`,
  `${LEFT_OVER} (?:\\w+ )?${PARTS} here`,
  `(?:keep |all )?(?:the |your )?(?:existing|unchanged|previous) (?:\\w+ )?(?:code|content|implementation)\\b.*`,
  `keep (?:the |all )?(?:existing|other|remaining) (?:\\w+ )?${PARTS}\\b.*`,
  `(?:(?:\\w+ ){0,2}${PARTS} (?:[\\d–-]+ )?)?(?:(?:is|are|remains?|stays?) )?(?:unchanged|(?:the )?same as before|(?:omitted|truncated)(?: for brevity)?)`,
  "no (?:other )?changes(?: (?:needed|below|above|here))*",
].map((pattern) => new RegExp(`^${pattern}$`, "i"));

/** Beside an ellipsis, much less is needed. */
const WITH_ELLIPSIS = new RegExp(`^$|^(?:${LEFT_OVER}|(?:and )?more ${PARTS}|etc)\\b|\\b${SAME}$`, "i");

/** The new line, if any, that stands where code of `old` used to be: `// … rest unchanged`. */
export function findElision(old: string, text: string): string | undefined {
  const [before, after] = [linesOf(old), linesOf(text)];
  if ([...before].every((line) => after.has(line))) return undefined;
  return [...after].find((line) => !before.has(line) && standsInForCode(line));
}

function linesOf(text: string): Set<string> {
  return new Set(text.split("\n").map((line) => line.trim()));
}

function standsInForCode(line: string): boolean {
  const found = COMMENT.exec(line.slice(-MAX_COMMENT_CHARS))?.groups;
  const comment = (found?.words ?? found?.line)?.trim();
  if (!comment) return false;
  const words = comment
    .replace(/\.{2,}|[…()[\]]|[.:]$/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  const hasEllipsis = /^[([]?(\.{3}|…)|(\.{3}|…)[)\]]?$/.test(comment);
  return (hasEllipsis && WITH_ELLIPSIS.test(words)) || STAND_INS.some((pattern) => pattern.test(words));
}
