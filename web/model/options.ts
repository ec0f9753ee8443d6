import type { ModelInfo } from "../../contracts/models.ts";
import { formatUsd } from "../../contracts/money.ts";
import { type ModelKind, PROVIDER_NAMES } from "../../contracts/providers.ts";
import { formatDay } from "../format.ts";
import { isModelRef, modelId } from "./names.ts";

/** What is used when no model is chosen. */
export interface Fallback {
  label: string;
  model: string | null;
}

export interface Option {
  key: string;
  /** What picking it chooses. Null is the fallback. */
  value: string | null;
  title: string;
  /** Present on a model's own row. */
  model?: ModelInfo;
  /** On the row that offers the replacement of the model above it. */
  replaces?: boolean;
  disabled?: boolean;
}

export interface Group {
  name: string;
  note?: string;
  options: Option[];
}

const NOT_FOR_CODE = "Cannot write code";
const KINDS: { kind: ModelKind; name: string; note?: string }[] = [
  { kind: "coding", name: "Coding" },
  { kind: "voice", name: "Voice", note: NOT_FOR_CODE },
  { kind: "image", name: "Image Generation", note: NOT_FOR_CODE },
];

/** The picker's rows for a search, in groups. None is empty. */
export function groupsOf(models: ModelInfo[], search: string, fallback: Fallback): Group[] {
  const typed = search.trim();
  const words = typed.toLowerCase().split(/\s+/);
  const groups: Group[] = KINDS.map(({ kind, ...group }) => ({
    ...group,
    options: models
      .filter((model) => {
        const text = `${model.name} ${model.ref} ${PROVIDER_NAMES[model.provider]} ${group.name}`.toLowerCase();
        return model.kind === kind && words.every((word) => text.includes(word));
      })
      .sort((a, b) => rank(a) - rank(b))
      .flatMap((model) => optionsOf(model, models)),
  })).filter(({ options }) => options.length > 0);

  if (typed === "") {
    const title = fallback.model ? `${fallback.label} (${modelId(fallback.model)})` : fallback.label;
    return [{ name: "", options: [{ key: "fallback", value: null, title }] }, ...groups];
  }
  if (groups.length > 0 || !isModelRef(typed)) return groups;
  return [{ name: "", options: [{ key: "typed", value: typed, title: `Use ${typed}, which is not listed` }] }];
}

function rank({ recommended, retired }: ModelInfo): number {
  return retired ? 2 : recommended ? 0 : 1;
}

function optionsOf(model: ModelInfo, models: ModelInfo[]): Option[] {
  const { ref, name, kind, retired, replacement } = model;
  const own = { key: ref, value: ref, title: name, model, disabled: retired || kind !== "coding" };
  if (!retired || !replacement || kind !== "coding") return [own];
  const successor = models.find((other) => other.ref === replacement)?.name ?? modelId(replacement);
  return [own, { key: `instead of ${ref}`, value: replacement, title: `Use ${successor} instead`, replaces: true }];
}

export function describePrice({ price, provider }: ModelInfo): string {
  if (!price) return "Price unknown";
  if (price.input === 0 && price.output === 0) return provider === "ollama" ? "Free, local" : "Free";
  return `${formatUsd(price.input)} in · ${formatUsd(price.output)} out`;
}

export function describeRetirement({ retired, retiresOn }: ModelInfo): string | undefined {
  if (retired) return retiresOn ? `Retired ${formatDay(retiresOn)}` : "Retired";
  return retiresOn ? `Retires ${formatDay(retiresOn)}` : undefined;
}
