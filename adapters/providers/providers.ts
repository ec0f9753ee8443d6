import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { PriceOptions } from "@pydantic/genai-prices";
import type { JSONValue, LanguageModel } from "ai";

/** Where a call goes. A key travels only inside the endpoint it was given for. */
export interface Endpoint {
  provider: keyof typeof PROVIDERS;
  /** With no trailing slash. */
  baseUrl: string;
  apiKey: string | undefined;
  model: string;
}

export type ProviderModel = Extract<LanguageModel, { specificationVersion: "v3" }>;

interface Provider {
  /** How messages name it. */
  label(endpoint: Endpoint): string;
  connect(endpoint: Endpoint, fetch: typeof globalThis.fetch): ProviderModel;
  /** Sent with every request. */
  options: Record<string, Record<string, JSONValue>>;
  /** Whose price list applies. */
  prices(endpoint: Endpoint): PriceOptions;
}

const openai: Provider = {
  label: (): string => "OpenAI",
  // An empty key, unlike a missing one, stops the library from looking in the process's environment.
  connect: ({ baseUrl, apiKey = "", model }: Endpoint, fetch: typeof globalThis.fetch): ProviderModel =>
    createOpenAI({ baseURL: baseUrl, apiKey, fetch }).responses(model),
  // With nothing stored at OpenAI, the library asks for the reasoning encrypted and sends it back.
  options: { openai: { store: false } },
  prices: (): PriceOptions => ({ providerId: "openai" }),
};

const compatible: Provider = {
  label: ({ baseUrl }: Endpoint): string => `The model server at ${baseUrl}`,
  connect: ({ baseUrl, apiKey, model }: Endpoint, fetch: typeof globalThis.fetch): ProviderModel =>
    createOpenAICompatible({ name: "compatible", baseURL: baseUrl, apiKey, fetch, includeUsage: true })(model),
  options: {},
  // The same model costs something else at each host, so an unknown host has an unknown price.
  prices: ({ baseUrl }: Endpoint): PriceOptions => ({ providerApiUrl: baseUrl }),
};

export const PROVIDERS: Record<"openai" | "compatible", Provider> = { openai, compatible };
