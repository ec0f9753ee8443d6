import { and, eq } from "drizzle-orm";
import { probe } from "../../adapters/providers/probe.ts";
import type { Endpoint } from "../../adapters/providers/providers.ts";
import { ForgeError } from "../../contracts/errors.ts";
import type { ModelCredentials, ModelStatus } from "../../contracts/models.ts";
import type { Db } from "../../db/database.ts";
import { providerKeys } from "../../db/schema/users.ts";
import { seal, unseal } from "./sealing.ts";

const OPENAI_URL = "https://api.openai.com/v1";
const DEFAULT_MODEL = "gpt-5.2";
/** OpenAI and the servers that imitate it share one stored key, as they share OPENAI_API_KEY. */
const PROVIDER = "openai";

type Settings = Partial<ModelCredentials>;

export interface CredentialOptions {
  db: Db;
  /** 32 bytes, kept outside the database. */
  masterKey: Buffer;
  /** OPENAI_API_KEY, OPENAI_BASE_URL and FORGE_MODEL. */
  environment: Settings;
  /** Where OpenAI itself is, for aiming the Responses API at a stand-in. */
  openAiUrl?: string;
}

/** Decides where an owner's calls go: by their stored key if they have one, otherwise by the environment. */
export class Credentials {
  readonly #db: Db;
  readonly #masterKey: Buffer;
  readonly #openAiUrl: string;
  readonly #environment: Endpoint;

  constructor({ db, masterKey, environment, openAiUrl = OPENAI_URL }: CredentialOptions) {
    this.#db = db;
    this.#masterKey = masterKey;
    this.#openAiUrl = openAiUrl;
    this.#environment = toEndpoint(environment, openAiUrl);
  }

  async resolve(ownerId: string): Promise<{ source: ModelStatus["source"]; endpoint: Endpoint }> {
    const [row] = await this.#db
      .select()
      .from(providerKeys)
      .where(and(eq(providerKeys.ownerId, ownerId), eq(providerKeys.provider, PROVIDER)));
    const apiKey = row && unseal(this.#masterKey, binding(ownerId, row.baseUrl), row.encryptedKey);
    if (row && apiKey) {
      const settings = { apiKey, baseUrl: row.baseUrl ?? undefined, model: row.model ?? undefined };
      return { source: "stored", endpoint: this.#ownEndpoint(settings) };
    }
    const endpoint = this.#environment;
    return { source: endpoint.apiKey || endpoint.provider === "compatible" ? "environment" : null, endpoint };
  }

  /** Stores the credentials once they have been seen to work. */
  async save(ownerId: string, credentials: ModelCredentials): Promise<void> {
    const endpoint = this.#ownEndpoint(credentials);
    await probe(endpoint);
    const baseUrl = endpoint.provider === "openai" ? null : endpoint.baseUrl;
    const encryptedKey = seal(this.#masterKey, binding(ownerId, baseUrl), credentials.apiKey);
    const values = { encryptedKey, baseUrl, model: credentials.model ?? null };
    await this.#db
      .insert(providerKeys)
      .values({ ownerId, provider: PROVIDER, ...values })
      .onConflictDoUpdate({ target: [providerKeys.ownerId, providerKeys.provider], set: values });
  }

  /** An owner's settings borrow the environment's model when they are for the same server, and nothing else. */
  #ownEndpoint(settings: Settings): Endpoint {
    const endpoint = toEndpoint(settings, this.#openAiUrl);
    const borrows = !settings.model && endpoint.baseUrl === this.#environment.baseUrl;
    return borrows ? { ...endpoint, model: this.#environment.model } : endpoint;
  }
}

/** Moves the stored keys from one master key to another. Resolves to the number that neither opens. */
export async function resealKeys(tx: Db, from: Buffer, to: Buffer): Promise<number> {
  let locked = 0;
  for (const { ownerId, provider, baseUrl, encryptedKey } of await tx.select().from(providerKeys)) {
    const context = binding(ownerId, baseUrl);
    if (unseal(to, context, encryptedKey) !== null) continue;
    const apiKey = unseal(from, context, encryptedKey);
    if (apiKey === null) {
      locked += 1;
      continue;
    }
    await tx
      .update(providerKeys)
      .set({ encryptedKey: seal(to, context, apiKey) })
      .where(and(eq(providerKeys.ownerId, ownerId), eq(providerKeys.provider, provider)));
  }
  return locked;
}

/** A stored key that is copied to another owner, or pointed at another URL, no longer opens. */
function binding(ownerId: string, baseUrl: string | null): string {
  return JSON.stringify([ownerId, PROVIDER, baseUrl]);
}

function toEndpoint({ apiKey, baseUrl, model }: Settings, openAiUrl: string): Endpoint {
  const url = parseBaseUrl(baseUrl?.trim() || openAiUrl);
  const isOpenAi = url.origin === new URL(openAiUrl).origin;
  return {
    provider: isOpenAi ? "openai" : "compatible",
    baseUrl: isOpenAi ? openAiUrl : url.origin + url.pathname.replace(/\/+$/, ""),
    apiKey: apiKey?.trim() || undefined,
    model: model?.trim() || DEFAULT_MODEL,
  };
}

function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password && !url.search) return url;
  throw new ForgeError(
    "invalid_config",
    "The model's base URL (OPENAI_BASE_URL) must look like https://example.com/v1, with no password or query in it.",
  );
}
