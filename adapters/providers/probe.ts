import { z } from "zod";
import { complete } from "./completion.ts";
import { watchedFetch } from "./connection.ts";
import { failureOfResponse, ProviderFailure, toFailure } from "./failure.ts";
import type { Endpoint } from "./providers.ts";

const LIST_TIMEOUT_MS = 15_000;
const ANSWER_TIMEOUT_MS = 60_000;
const MAX_SUGGESTIONS = 8;

const ModelList = z.object({ data: z.array(z.object({ id: z.string() })).min(1) });

/** Proves that the endpoint answers, accepts its key and has its model, or throws a failure that says which is wrong. */
export async function probe(endpoint: Endpoint): Promise<void> {
  const models = await listModels(endpoint);
  if (models && !models.some((id) => isNameOf(id, endpoint.model))) {
    const some = models.slice(0, MAX_SUGGESTIONS).join(", ");
    throw new ProviderFailure(endpoint, "model_rejected", `It has no model "${endpoint.model}". It offers ${some}`);
  }
  // A list that is missing, or that anyone may read, says nothing about the key.
  if (!models || (await listsWithoutKey(endpoint))) await askForOneWord(endpoint);
}

async function listModels(endpoint: Endpoint): Promise<string[] | undefined> {
  try {
    const response = await watchedFetch(endpoint, LIST_TIMEOUT_MS)(`${endpoint.baseUrl}/models`, {
      headers: endpoint.apiKey ? { authorization: `Bearer ${endpoint.apiKey}` } : {},
      signal: AbortSignal.timeout(LIST_TIMEOUT_MS),
    });
    if (response.status === 401) throw await failureOfResponse(endpoint, response);
    const body: unknown = await response.json().catch(() => undefined);
    return ModelList.safeParse(body).data?.data.map(({ id }) => id);
  } catch (error) {
    const failure = toFailure(endpoint, error);
    if (failure.code === "model_rejected") return undefined;
    throw failure;
  }
}

function listsWithoutKey(endpoint: Endpoint): Promise<boolean> {
  return listModels({ ...endpoint, apiKey: undefined }).then(Boolean, () => false);
}

/** Servers list `llama3:latest` or `models/gemini` for the bare name, and accept `name:variant` for a listed one. */
function isNameOf(listed: string, model: string): boolean {
  return [model, `${model}:latest`, `models/${model}`].includes(listed) || model.startsWith(`${listed}:`);
}

async function askForOneWord(endpoint: Endpoint): Promise<void> {
  await complete(endpoint, {
    messages: [{ role: "user", content: "Reply with the one word OK." }],
    tools: [],
    headers: { "X-Forge-Role": "key-check" },
    stallMs: ANSWER_TIMEOUT_MS,
    signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
  });
}
