const BOM = "\uFEFF";
const PROSE_FILE = /\.(mdx?|markdown|txt|rst)$/i;
const OPENING_FENCE = /^(`{3,}|~{3,})[ \t]*([^\s`]*)[^\n`]*\n/;

/** Takes off a code fence that wraps a whole file. Prose has fences of its own, so there only a `markdown` one is. */
export function unfence(path: string, content: string): string {
  const text = content.trim();
  const [opening, fence = "", language = ""] = OPENING_FENCE.exec(text) ?? [];
  if (!opening || !text.endsWith(`\n${fence}`)) return content;
  if (PROSE_FILE.test(path) && !/^(mdx?|markdown)$/i.test(language)) return content;
  return text.slice(opening.length, -fence.length);
}

/** Gives a rewrite the line endings and byte order mark of the file that it replaces, which a model cannot see. */
export function inStyleOf(old: string, text: string): string {
  const mostlyCrlf = old.split("\r\n").length * 2 > old.split("\n").length + 1;
  const lines = mostlyCrlf ? text.replace(/\r?\n/g, "\r\n") : text;
  return old.startsWith(BOM) && !lines.startsWith(BOM) ? BOM + lines : lines;
}
