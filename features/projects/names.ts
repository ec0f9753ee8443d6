const MIN_WORDS = 5;
const MAX_WORDS = 10;
const MAX_CHARS = 80;
/** Five words of this length, with their spaces, still fit. */
const MAX_CHARS_WHEN_CRAMPED = 15;

const MINOR_WORDS = new Set("& a an and as at but by for from in of on or the to with".split(" "));
/** What a name that is too short ends with, by the number of words that it lacks. */
const ENDINGS = [
  "",
  "App",
  "Web App",
  "Interactive Web App",
  "Interactive Single Page App",
  "New Interactive Single Page App",
];
const REQUEST_OPENING =
  /^\s*(please\s+)?((can|could) you\s+|i (want|need|would like)\s+(you\s+)?(to\s+)?)?((build|make|create|implement|design|develop|write)\s+(me\s+)?)?((an?|the)\s+)?/i;

/** Makes any text a name: Title Case, 5 to 10 words, no quotes, at most 80 characters. */
export function projectName(text: string): string {
  const line = text.split("\n").findLast((candidate) => /[\p{L}\p{N}]/u.test(candidate)) ?? "";
  const words = (
    line
      .replace(/^\W*(project )?(name|title)\W*:/i, "")
      .replace(/['’]/g, "")
      .match(/(?<=\S )&(?= \S)|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*([-.][\p{L}\p{N}]+)*/gu) ?? []
  ).slice(0, MAX_WORDS);

  while (words.length > MIN_WORDS && (titleCase(words).length > MAX_CHARS || isMinor(words.at(-1)))) words.pop();
  const ending = ENDINGS[MIN_WORDS - words.length];
  if (ending) {
    // "Todo App" should not become "Todo App Interactive Web App".
    if (/^(app|application)$/i.test(words.at(-1) ?? "")) return projectName(words.slice(0, -1).join(" "));
    words.push(...ending.split(" "));
  }
  const name = titleCase(words);
  return name.length <= MAX_CHARS ? name : name.split(" ").map(shortened).join(" ");
}

/** The name that a project has until the namer answers, and keeps if it never does. */
export function nameFromPrompt(prompt: string): string {
  const [opening = ""] = prompt
    .slice(0, 500)
    .replace(REQUEST_OPENING, "")
    .split(/[.!?](?:\s|$)|\n/);
  return projectName(opening);
}

function isMinor(word: string | undefined): boolean {
  return MINOR_WORDS.has(word?.toLowerCase() ?? "");
}

function titleCase(words: string[]): string {
  const shouted = words.filter((word) => word === word.toUpperCase() && word !== word.toLowerCase()).length > 2;
  return words
    .map((word, index) => {
      if (index > 0 && index < words.length - 1 && isMinor(word)) return word.toLowerCase();
      return (shouted ? word.toLowerCase() : word).replace(/(?<=^|-)\p{L}/gu, (letter) => letter.toUpperCase());
    })
    .join(" ");
}

function shortened(word: string): string {
  return word.slice(0, MAX_CHARS_WHEN_CRAMPED).replace(/\p{Cs}$/u, "");
}
