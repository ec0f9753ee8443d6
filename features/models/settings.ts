import { ForgeError } from "../../contracts/errors.ts";
import {
  KeyedProvider,
  type ModelInfo,
  type ModelList,
  type ModelSettings,
  type SettingsChange,
} from "../../contracts/models.ts";
import { CODER, ROLES } from "../roles/roles.ts";
import type { OwnAccount } from "./accounts.ts";
import { bestFirst, checkedName, intendedModel, type Wish } from "./choice.ts";
import { describeModel, hasRetired } from "./facts.ts";
import type { Listing } from "./listings.ts";
import type { Models } from "./models.ts";
import { accountFor, changePreferences, listingOf, loadSetup, maxCostOf, type Setup } from "./setup.ts";

export async function describeSettings(models: Models, ownerId: string): Promise<ModelSettings> {
  const setup = await loadSetup(models, ownerId);
  const local = accountFor(setup, "ollama");
  return {
    model: await refFor(setup, CODER),
    defaultModel: setup.defaultModel,
    roles: await Promise.all(
      ROLES.map(async (role) => ({
        id: role.id,
        name: role.name,
        chosen: setup.roleModels[role.id] ?? null,
        model: await refFor(setup, role),
      })),
    ),
    providers: KeyedProvider.options.map((id) => {
      const account = accountFor(setup, id);
      return {
        id,
        source: account?.source ?? null,
        baseUrl: (id === "compatible" && account?.baseUrl) || null,
        model: account?.model ?? null,
        contextTokens: account?.contextTokens ?? null,
      };
    }),
    local: {
      on: setup.localOnly,
      url: local?.baseUrl ?? models.urls.ollama,
      hasKey: local?.apiKey !== undefined,
      model: local?.model ?? null,
      contextTokens: local?.contextTokens ?? null,
    },
    maxCostUsd: maxCostOf(setup),
  };
}

export async function changeSettings(models: Models, ownerId: string, change: SettingsChange): Promise<ModelSettings> {
  const setup = await loadSetup(models, ownerId);
  const defaultModel = change.defaultModel && (await checkedName(setup, change.defaultModel));
  const roles: Record<string, string | null> = {};
  for (const [role, name] of Object.entries(change.roles ?? {})) {
    if (!ROLES.some(({ id }) => id === role)) {
      const known = ROLES.map(({ id }) => id).join(", ");
      throw new ForgeError("invalid_request", `There is no role ${JSON.stringify(role)}. The roles are: ${known}.`);
    }
    roles[role] = name && (await checkedName(setup, name));
  }
  await changePreferences(models.db, ownerId, ({ roleModels }) => {
    const chosen = Object.entries({ ...roleModels, ...roles }).filter(([, name]) => name !== null);
    return { defaultModel, maxCostUsd: change.maxCostUsd, roleModels: Object.fromEntries(chosen) as typeof roleModels };
  });
  return describeSettings(models, ownerId);
}

export async function listChoices(models: Models, ownerId: string): Promise<ModelList> {
  const setup = await loadSetup(models, ownerId);
  const accounts = setup.accounts.filter(({ provider }) => !setup.localOnly || provider === "ollama");
  const lists = await Promise.all(accounts.map(async (account) => ({ account, ...(await listingOf(setup, account)) })));
  return {
    models: lists.flatMap((list) => choicesOf(setup, list.account, list)),
    problems: lists.flatMap(({ account: { provider }, failure }) =>
      failure ? [{ provider, message: failure.message }] : [],
    ),
  };
}

/** Retired models stay in, so that whoever chose one finds out what became of it. */
export function choicesOf(models: Models, account: OwnAccount, { models: listing }: Listing): ModelInfo[] {
  const { provider } = account;
  const { suggested, models: known, overrides } = models.catalog;
  const catalogued = Object.entries({ ...known, ...overrides })
    .filter(([ref, facts]) => ref.startsWith(`${provider}:`) && (listing.length === 0 || hasRetired(facts)))
    .map(([ref]) => ref.slice(provider.length + 1));
  const listed = (provider === "ollama" ? bestFirst(listing) : listing).map(({ id }) => id);
  const picks = (suggested[provider] ?? []).filter((id) => listing.length === 0 || listed.includes(id));
  const own = provider === "compatible" && account.model ? [account.model] : [];
  const ids = new Set([...own, ...picks, ...listed, ...(provider === "ollama" ? [] : catalogued)]);
  return [...ids].map((id) => describeModel(models, account, id, listing).info);
}

async function refFor(setup: Setup, role: Wish["role"]): Promise<string | null> {
  try {
    return (await intendedModel(setup, { role })).info.ref;
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    return null;
  }
}
