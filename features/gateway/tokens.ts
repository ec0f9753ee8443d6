/** About what a tokenizer makes one token of: a short word, a digit, a run of space, a pair of signs, any other character. */
const PIECE = / ?[A-Z]?[a-z]{1,7}| ?[A-Z]{1,2}|\s{1,16}| ?[!-/:-@[-`{-~]{1,2}|./gsu;
const MAX_CHARS_PER_TOKEN = 3.5;
const CUT = "\n[… cut to fit …]\n";

/** Errs on the high side. Each provider counts in its own way, and says so only afterwards. */
export function estimateTokens(text: string): number {
  return Math.max(text.replace(PIECE, "x").length, Math.ceil(text.length / MAX_CHARS_PER_TOKEN));
}

/** Keeps the start and the end, which is where output says what it is and how it went. */
export function cutMiddle(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const half = Math.max(0, Math.floor((maxChars - CUT.length) / 2));
  return (text.slice(0, half) + CUT + text.slice(text.length - half)).toWellFormed();
}

export function cutToTokens(text: string, maxTokens: number): string {
  let kept = text;
  for (let tokens = estimateTokens(kept); tokens > maxTokens; tokens = estimateTokens(kept)) {
    if (kept.length <= CUT.length + 1) return "";
    kept = cutMiddle(text, Math.floor(kept.length * Math.min(0.95, maxTokens / tokens)));
  }
  return kept;
}
