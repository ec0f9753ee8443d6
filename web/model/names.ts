import { PROVIDER_NAMES } from "../../contracts/providers.ts";

const PROVIDER_PREFIX = new RegExp(`^(${Object.keys(PROVIDER_NAMES).join("|")}):(?=\\S+$)`);

/** A model's name without its provider. The id may have colons of its own. */
export function modelId(ref: string): string {
  return ref.replace(PROVIDER_PREFIX, "");
}

export function isModelRef(text: string): boolean {
  return PROVIDER_PREFIX.test(text);
}
