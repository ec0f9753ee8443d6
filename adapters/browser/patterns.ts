/** Sources of regular expressions, for the flags `iu`. */
export interface Patterns {
  /** Matches a text that says this and no more. */
  whole: string;
  /** Matches it among other words, but not in the middle of a word or a number. */
  part: string;
}

/** The page marks the edges of inline elements with a zero-width space, which may stand for a gap or for none. */
const GAP = String.raw`[\s\u200b]`;
/** Scripts that are written without spaces have no edges of words to respect. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u;
const LOOK_ALIKE = ["'‘’", '"“”', "-‐‑–—−"];

export function patternsOf(text: string): Patterns {
  const words = text.replaceAll("…", "...").trim().split(/\s+/);
  const characters = [...words.join(" ")];
  const body = characters
    .map((character, index) => (character === " " ? "" : joint(characters, index) + literal(character)))
    .join("")
    .replace(/\\u\{2e\}(?:\[\\s\\u200b\]\*\\u\{2e\}){2}/g, "(?:$&|…)");
  const [first = "", last = ""] = [characters[0], characters.at(-1)];
  const before = isDigit(first)
    ? String.raw`(?<![\p{sc=Latin}\p{N}]|\d[.,])`
    : isLetter(first)
      ? String.raw`(?<![\p{L}\p{M}])`
      : "";
  // A price of 12 is one of 12.00, and a unit may follow a number.
  const after = isDigit(last)
    ? String.raw`(?:\.00?)?(?!\p{N}|[.,]\d)`
    : isLetter(last)
      ? String.raw`(?![\p{L}\p{M}\p{N}])`
      : "";
  // A label may end in a colon, or in the star of a required field.
  return { whole: String.raw`^${GAP}*${body}[\s\u200b*:]*$`, part: before + body + after };
}

export function fits(source: string, text: string): boolean {
  return new RegExp(source, "iu").test(text);
}

/** What may come before a character. Spaces matter only between letters and digits. */
function joint(characters: string[], index: number): string {
  if (index === 0) return "";
  const isSpaced = characters[index - 1] === " ";
  const pair = [characters[index - (isSpaced ? 2 : 1)] ?? "", characters[index] ?? ""];
  if (!pair.every((character) => isLetter(character) || isDigit(character))) return `${GAP}*`;
  return isSpaced ? `${GAP}+` : String.raw`\u200b*`;
}

/** Signs go by their numbers, since quotes and brackets also mean something in Playwright's selectors. */
function literal(character: string): string {
  const code = (sign: string): string => `\\u{${sign.codePointAt(0)?.toString(16)}}`;
  const alike = LOOK_ALIKE.find((signs) => signs.includes(character));
  if (alike) return `[${[...alike].map(code).join("")}]`;
  return /[\p{L}\p{N}]/u.test(character) ? character : code(character);
}

function isLetter(character: string): boolean {
  return /[\p{L}\p{M}]/u.test(character) && !UNSPACED.test(character);
}

function isDigit(character: string): boolean {
  return /\p{N}/u.test(character);
}
