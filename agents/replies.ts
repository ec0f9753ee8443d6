const [OPEN, CLOSE] = ["<task_summary>", "</task_summary>"];
const FENCE = /^[ \t]*```/m;

/** Separates the request to finish from the rest of a reply. A tag that is only mentioned, or was cut off, is none. */
export function splitSummary(text: string): { said: string; summary: string | null } {
  const end = text.lastIndexOf(CLOSE);
  const start = text.lastIndexOf(OPEN, end);
  if (end < 0 || start < 0) return { said: text.trim(), summary: null };
  const said = (text.slice(0, start) + text.slice(end + CLOSE.length)).trim();
  return { said, summary: text.slice(start + OPEN.length, end).trim() || said || "Done." };
}

export function showsCode(text: string): boolean {
  return FENCE.test(text);
}
