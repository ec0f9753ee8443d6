const MAX_COMMENT_CHARS = 200;
const COMMENT = /^(?:\/\/+|\{?\s*\/\*+|#(?=\s)|<!--)(?<words>.*?)(?:\*+\/\s*\}?|-->)?$/;

const PARTS =
  "code|file|content|components?|routes?|functions?|methods?|imports?|exports?|styles?|css|logic|implementation|handlers?|jsx|markup|pages?|sections?|endpoints?|definitions?|items|data|props|state|app|class";
const SAME = "unchanged|(?:the )?same|as (?:is|before|above|they were|it was)|omitted|untouched|go(?:es)? here";

/** Each is the whole of a comment that stands in for code, once its dots and brackets are gone. */
const STAND_INS = [
  `(?:keep |all )?(?:the |your )?(?:rest|remainder)(?: of(?: [\\w.'-]+){1,5})?`,
  `(?:keep |all )?(?:the |your )?(?:rest|remainder|remaining|other|existing|previous|original|everything else)\\b.*\\b(?:${SAME})(?: for brevity| here| below)?`,
  `(?:keep |all )?(?:the |your )?(?:existing|unchanged|previous) (?:\\w+ )?(?:code|content|implementation)\\b.*`,
  `keep (?:the |all )?(?:existing|other|remaining) (?:\\w+ )?(?:${PARTS})\\b.*`,
  `(?:(?:\\w+ ){0,2}(?:${PARTS}) )?(?:(?:is|are|remains?|stays?) )?(?:unchanged|(?:the )?same as before|(?:omitted|truncated)(?: for brevity)?)`,
  "no (?:other )?changes(?: (?:needed|below|above|here))*",
].map((pattern) => new RegExp(`^${pattern}$`, "i"));

/** With an ellipsis, much less is needed. */
const AFTER_ELLIPSIS = new RegExp(`^$|\\b(?:rest|remaining|other|existing|previous|more|etc|${SAME})\\b`, "i");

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
  const comment = line.length <= MAX_COMMENT_CHARS ? COMMENT.exec(line)?.groups?.words?.trim() : undefined;
  if (comment === undefined) return false;
  const words = comment
    .replace(/\.{2,}|[…()[\]]|[.:]$/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  const opensWithEllipsis = /^[([]?(\.{3}|…)/.test(comment);
  return (opensWithEllipsis && AFTER_ELLIPSIS.test(words)) || STAND_INS.some((pattern) => pattern.test(words));
}
