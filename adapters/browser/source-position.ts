import { SourceMap } from "node:module";
import type { PageError } from "./browser.ts";
import { APP_HOST } from "./front.ts";

const FRAME = /(?<url>https?:\/\/[^\s()]+):(?<line>\d+):(?<column>\d+)/g;
const INLINE_MAP = /\/\/# sourceMappingURL=data:application\/json;(?:charset=utf-8;)?base64,(\S+)\s*$/;

/** Places an uncaught error in the app's source. The browser's own line numbers are those of the compiled code. */
export async function locateError(
  { message, stack }: { message: string; stack: string },
  servedText: (url: string) => Promise<string | null>,
): Promise<PageError> {
  for (const { groups: { url = "", line, column } = {} } of stack.matchAll(FRAME)) {
    try {
      const { host, pathname } = new URL(url);
      if (host !== APP_HOST || /^\/@|\/node_modules\//.test(pathname)) continue;
      const file = decodeURIComponent(pathname.slice(1)) || "index.html";
      const map = INLINE_MAP.exec((await servedText(url)) ?? "")?.[1];
      if (!map) return { message, file };
      const entry = new SourceMap(JSON.parse(Buffer.from(map, "base64").toString())).findEntry(
        Number(line) - 1,
        Number(column) - 1,
      );
      return { message, file, line: "originalLine" in entry ? entry.originalLine + 1 : undefined };
    } catch {
      // The page wrote both the stack and the map. If they make no sense, the error still stands.
    }
  }
  return { message };
}
