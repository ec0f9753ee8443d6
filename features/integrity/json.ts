import { cutOff, type Source, syntaxError } from "./source.ts";

export const TS_CONFIG = /(?:^|\/)[jt]sconfig[^/]*\.json$/;

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const COMMENT = new RegExp(String.raw`${STRING}|//.*|/\*[\s\S]*?\*/`, "g");
const TRAILING_COMMA = new RegExp(String.raw`${STRING}|,(?=\s*[}\]])`, "g");
const MAY_HAVE_COMMENTS =
  /^(?:\.|(?:[jt]sconfig.*|deno|biome|turbo|devcontainer|settings|launch|tasks|extensions)\.json$)/;

export function readJson(original: string, name: string): Source {
  const blank = (found: string): string => (found.startsWith('"') ? found : found.replace(/./g, " "));
  let text = original.replace(/^\uFEFF/, " ");
  if (MAY_HAVE_COMMENTS.test(name)) {
    text = text.replace(COMMENT, blank).replace(TRAILING_COMMA, blank);
    if (!text.trim()) return { flaws: [], imports: [] };
  }
  try {
    const value = JSON.parse(text.trimEnd());
    if (name === "package-lock.json") return { flaws: [], imports: [], settings: Object.keys(value?.packages ?? {}) };
    return { flaws: [], imports: [], settings: name === "package.json" || TS_CONFIG.test(name) ? value : undefined };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const [, position] = /at position (\d+)/.exec(error.message) ?? [];
    const isCut = error.message.startsWith("Unexpected end") || Number(position) >= text.trimEnd().length;
    const what = `${error.message.replace(/ at position \d+.*/, "").replace(/\s+/g, " ")}.`;
    const flaw = isCut ? cutOff(text, "before its JSON is complete") : syntaxError(text, Number(position ?? 0), what);
    return { flaws: [flaw], imports: [] };
  }
}
