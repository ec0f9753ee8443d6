import { isUtf8 } from "node:buffer";

/** The file's text, or null when it is binary. */
export function textOf(content: Buffer): string | null {
  return isUtf8(content) && !content.includes(0) ? content.toString() : null;
}
