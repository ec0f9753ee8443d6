import { z } from "zod";

export const ModelStatus = z.object({
  /** Where the key comes from; null when there is none. The key itself never leaves the server. */
  source: z.enum(["environment", "stored"]).nullable(),
  model: z.string(),
  /** Null for OpenAI itself. */
  baseUrl: z.string().nullable(),
});
export type ModelStatus = z.infer<typeof ModelStatus>;

export const ModelCredentials = z.object({
  apiKey: z
    .string()
    .trim()
    .min(1, "The key is empty.")
    .max(4096, "The key is too long.")
    .regex(/^[\x21-\x7e]*$/, "The key has a space or an unusual character in it. Copy it again."),
  baseUrl: z.url({ protocol: /^https?$/, error: "The base URL must start with http:// or https://." }).optional(),
  model: z.string().trim().min(1).max(200).optional(),
});
export type ModelCredentials = z.infer<typeof ModelCredentials>;
