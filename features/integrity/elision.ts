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

const OPENS_WITH_ELLIPSIS = /^[([]?(\.{3}|…)/;

/** "Other items stay the same" may describe what the code does. These words can only describe the code itself. */
const CODE = "(?:code|component|implementation|function|method|import|handler|route|jsx|markup|css|logic)s?";
const SURE = new RegExp(
  [
    "\\bfor brevity$",
    `^${LEFT_OVER}(?: of)?(?: \\w+){0,2} ${CODE}(?: (?:is|are|remains?|stays?))? (?:${SAME}|here)$`,
    "^(?:the )?(?:rest|remainder) of (?:the |your )?(?:code|file|component|implementation)$",
    `^(?:the )?rest of (?:the )?file(?: (?:is|remains|stays))? ${SAME}$`,
    "^(?:keep )?(?:the |your )?existing code$",
  ].join("|"),
  "i",
);
const SURE_AFTER_ELLIPSIS = new RegExp(
  `^${LEFT_OVER}(?: of)?(?: \\w+){0,2} ${PARTS}(?: (?:is|are|remains?|stays?))?(?: ${SAME}| here)?$|^(?:the )?(?:rest (?:is |remains |stays )?)?(?:unchanged|same as before)$`,
  "i",
);

/** The new line, if any, that stands where code of `old` used to be: `// … rest unchanged`. */
export function findElision(old: string, text: string): string | undefined {
  const [before, after] = [linesOf(old), linesOf(text)];
  if ([...before].every((line) => after.has(line))) return undefined;
  return [...after].find((line) => !before.has(line) && standsInForCode(commentIn(line)));
}

function linesOf(text: string): Set<string> {
  return new Set(text.split("\n").map((line) => line.trim()));
}

function commentIn(line: string): string {
  const found = COMMENT.exec(line.slice(-MAX_COMMENT_CHARS))?.groups;
  return (found?.words ?? found?.line ?? "").trim();
}

/** Whether a comment's words can only mean that code was left out, even with no earlier version to compare. */
export function surelyStandsInForCode(comment: string): boolean {
  if (comment.length > MAX_COMMENT_CHARS || !standsInForCode(comment)) return false;
  const words = wordsOf(comment);
  return SURE.test(words) || (OPENS_WITH_ELLIPSIS.test(comment) && SURE_AFTER_ELLIPSIS.test(words));
}

function standsInForCode(comment: string): boolean {
  if (!comment) return false;
  const words = wordsOf(comment);
  const hasEllipsis = OPENS_WITH_ELLIPSIS.test(comment) || /(\.{3}|…)[)\]]?$/.test(comment);
  return (hasEllipsis && WITH_ELLIPSIS.test(words)) || STAND_INS.some((pattern) => pattern.test(words));
}

function wordsOf(comment: string): string {
  return comment
    .replace(/\.{2,}|[…()[\]]|[.:]$/g, " ")
    .replace(/\s+/g, " ")
    .trim();
}
