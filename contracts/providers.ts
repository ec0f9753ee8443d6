import { z } from "zod";

/** In the order in which a default is picked, when several are set up. */
export const ProviderId = z.enum(["compatible", "openai", "anthropic", "gemini", "openrouter", "ollama"]);
export type ProviderId = z.infer<typeof ProviderId>;

export const PROVIDER_NAMES: Record<ProviderId, string> = {
  compatible: "OpenAI-compatible server",
  openai: "OpenAI",
  anthropic: "Anthropic",
  gemini: "Gemini",
  openrouter: "OpenRouter",
  ollama: "Ollama",
};

export const KEY_VARIABLES = {
  openai: "OPENAI_API_KEY",
  anthropic: "ANTHROPIC_API_KEY",
  gemini: "GEMINI_API_KEY",
  openrouter: "OPENROUTER_API_KEY",
} as const;

export const ModelKind = z.enum(["coding", "voice", "image"]);
export type ModelKind = z.infer<typeof ModelKind>;

/** In US dollars for a million tokens. */
export const Price = z.object({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cachedInput: z.number().nonnegative().optional(),
  cacheWrite: z.number().nonnegative().optional(),
});
export type Price = z.infer<typeof Price>;
