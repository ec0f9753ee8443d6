import type { z } from "zod";

/** A field that reads as absent when it is null or of another type, so that one oddity does not cost the whole. */
export function lenient<Value>(shape: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return shape.optional().catch(undefined).optional();
}
