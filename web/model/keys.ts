import type { KeyedProvider } from "../../contracts/models.ts";

type Issuer = Exclude<KeyedProvider, "compatible">;

/** Where each provider issues keys, and how they start. A bare `sk-` is left out, since many services use it. */
export const KEY_ISSUERS: Record<Issuer, { url: string; prefixes: string[] }> = {
  openai: { url: "https://platform.openai.com/api-keys", prefixes: ["sk-proj-", "sk-svcacct-"] },
  anthropic: { url: "https://platform.claude.com/settings/keys", prefixes: ["sk-ant-"] },
  gemini: { url: "https://aistudio.google.com/apikey", prefixes: ["AIza"] },
  openrouter: { url: "https://openrouter.ai/settings/keys", prefixes: ["sk-or-"] },
};

export function issuerOf(key: string): Issuer | undefined {
  return (Object.keys(KEY_ISSUERS) as Issuer[]).find((issuer) =>
    KEY_ISSUERS[issuer].prefixes.some((prefix) => key.trim().startsWith(prefix)),
  );
}
