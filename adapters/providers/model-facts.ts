import { z } from "zod";
import type { ModelKind } from "../../contracts/providers.ts";
import { lenient } from "./lenient.ts";
import { MAX_COUNT } from "./usage.ts";

/** A limit in tokens. Some lists write 0 for one that they do not know. */
export const TokenCount = lenient(z.number().int().positive().max(MAX_COUNT));

/** A date or a time, read as YYYY-MM-DD. */
export const Day = lenient(
  z
    .string()
    .transform((text) => text.slice(0, 10))
    .pipe(z.iso.date()),
);

const UNUSABLE = /embed|rerank|moderation|whisper|transcribe|(^|[/-])(sora|veo|lyria|bge)(-|$)/i;

/** Whether the id shows a model that neither writes, speaks nor draws. */
export function isUnusable(id: string): boolean {
  return UNUSABLE.test(id);
}

export function kindShownBy(id: string): ModelKind | undefined {
  if (/\b(tts|speech|realtime|audio)\b/i.test(id)) return "voice";
  return /\b(image|imagen|dall-e|nano-banana)\b/i.test(id) ? "image" : undefined;
}
