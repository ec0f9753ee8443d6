import { z } from "zod";
import { ModelKind, Price, ProviderId } from "./providers.ts";

const MAX_COST_USD = 10_000;
const MIN_CONTEXT_TOKENS = 4096;
const MAX_CONTEXT_TOKENS = 10_000_000;

/** `provider:id`, or a bare id, whose provider is then worked out. */
export const ModelName = z
  .string({ error: "Name the model as text, like openai:gpt-5.2." })
  .trim()
  .regex(/^[^\p{C}]{1,200}$/u, "A model's name is 1 to 200 characters on one line, like openai:gpt-5.2.");

const COST_RULE = `The spend cap must be a number of US dollars above 0, and at most ${MAX_COST_USD.toLocaleString("en")}.`;
export const MaxCost = z.number(COST_RULE).positive(COST_RULE).max(MAX_COST_USD, COST_RULE);

const CONTEXT_RULE = `The context size must be a whole number of tokens, ${MIN_CONTEXT_TOKENS.toLocaleString("en")} or more.`;
export const ContextTokens = z.int(CONTEXT_RULE).min(MIN_CONTEXT_TOKENS, CONTEXT_RULE).max(MAX_CONTEXT_TOKENS);

const ApiKey = z
  .string()
  .trim()
  .min(1, "The key is empty.")
  .max(4096, "The key is too long.")
  .regex(/^[\x21-\x7e]*$/, "The key has a space or an unusual character in it. Copy it again.");

export const ModelInfo = z.object({
  /** `provider:id`. */
  ref: z.string(),
  provider: ProviderId,
  id: z.string(),
  name: z.string(),
  kind: ModelKind,
  contextTokens: z.number().nullable(),
  /** Null when unknown, which is not the same as free. */
  price: Price.nullable(),
  /** YYYY-MM-DD. */
  retiresOn: z.string().nullable(),
  retired: z.boolean(),
  /** What to use instead of a model that has retired or will, as `provider:id`. */
  replacement: z.string().nullable(),
  /** One of the few that Forge suggests for its provider. */
  recommended: z.boolean(),
});
export type ModelInfo = z.infer<typeof ModelInfo>;

export const ModelList = z.object({
  models: z.array(ModelInfo),
  /** Providers whose own list could not be read. */
  problems: z.array(z.object({ provider: ProviderId, message: z.string() })),
});
export type ModelList = z.infer<typeof ModelList>;

/** The providers that take a key. Ollama has settings of its own. */
export const KeyedProvider = ProviderId.exclude(["ollama"]);
export type KeyedProvider = z.infer<typeof KeyedProvider>;

export const ProviderStatus = z.object({
  id: KeyedProvider,
  /** Where its key comes from; null when there is none. The key itself never leaves the server. */
  source: z.enum(["environment", "stored"]).nullable(),
  /** These are for a compatible server, and otherwise null. */
  baseUrl: z.string().nullable(),
  model: z.string().nullable(),
  contextTokens: z.number().nullable(),
});
export type ProviderStatus = z.infer<typeof ProviderStatus>;

export const ModelSettings = z.object({
  /** What writes the code when neither the message nor its project names a model. Null when none is set up. */
  model: z.string().nullable(),
  /** The owner's choice for every role that has none of its own. Null leaves it to Forge. */
  defaultModel: z.string().nullable(),
  /** `chosen` is the owner's choice for the role, and `model` what it comes to. */
  roles: z.array(
    z.object({ id: z.string(), name: z.string(), chosen: z.string().nullable(), model: z.string().nullable() }),
  ),
  providers: z.array(ProviderStatus),
  /** While it is on, every call goes to this Ollama, whatever else is chosen. */
  local: z.object({
    on: z.boolean(),
    url: z.string(),
    hasKey: z.boolean(),
    model: z.string().nullable(),
    contextTokens: z.number().nullable(),
  }),
  /** What a run may spend before it waits. */
  maxCostUsd: z.number(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

/** Null clears a choice, and what is left out stays. */
export const SettingsChange = z.strictObject({
  defaultModel: ModelName.nullable().optional(),
  roles: z.record(z.string(), ModelName.nullable()).optional(),
  maxCostUsd: MaxCost.nullable().optional(),
});
export type SettingsChange = z.infer<typeof SettingsChange>;

/** A compatible server needs `baseUrl`, and the others need `apiKey` alone. */
export const ProviderCredentials = z.strictObject({
  apiKey: ApiKey.optional(),
  baseUrl: z.url({ protocol: /^https?$/, error: "The base URL must start with http:// or https://." }).optional(),
  model: ModelName.optional(),
  contextTokens: ContextTokens.optional(),
});
export type ProviderCredentials = z.infer<typeof ProviderCredentials>;

/** What is left out stays as it is, but a key never follows to a new URL. */
export const LocalAddress = z.strictObject({
  /** In any form that OLLAMA_HOST takes. */
  url: z.string().max(2000).optional(),
  /** For a tunnel: a bearer token, or `user:password`. */
  apiKey: ApiKey.nullable().optional(),
});
export type LocalAddress = z.infer<typeof LocalAddress>;

export const LocalChange = LocalAddress.extend({
  on: z.boolean(),
  /** Ollama's own name for it. */
  model: ModelName.optional(),
  contextTokens: ContextTokens.nullable().optional(),
});
export type LocalChange = z.infer<typeof LocalChange>;

/** The best for coding comes first. */
export const LocalModels = z.object({ url: z.string(), models: z.array(ModelInfo) });
export type LocalModels = z.infer<typeof LocalModels>;
