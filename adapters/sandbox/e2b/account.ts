import { AuthenticationError, type ConnectionOpts, RateLimitError, SandboxError } from "e2b";
import { ForgeError } from "../../../contracts/errors.ts";

export interface E2bAccount {
  apiKey: string;
  domain?: string;
  apiUrl?: string;
  sandboxUrl?: string;
  /** The name of the template that sandboxes start from. */
  template: string;
}

export function connectionTo({ apiKey, domain, apiUrl, sandboxUrl }: E2bAccount): ConnectionOpts {
  // In debug mode, which a stray E2B_DEBUG would turn on, the SDK runs commands against this machine.
  return { apiKey, domain, apiUrl, sandboxUrl, debug: false };
}

/** Says what to do about a failed call to E2B. The cause is left out, since it may quote the key. */
export function unavailable(account: E2bAccount, error: unknown): ForgeError {
  if (error instanceof ForgeError) return error;
  const said = (error instanceof Error ? error.message : String(error)).replaceAll(account.apiKey, "[key]");
  return new ForgeError("sandbox_unavailable", `${advice(account, error)} (${said.slice(-1000)})`);
}

function advice({ apiUrl, domain = "e2b.app", template }: E2bAccount, error: unknown): string {
  if (error instanceof AuthenticationError) {
    return "E2B refused the key. Set E2B_API_KEY to one from e2b.dev/dashboard, or unset it to run code on this machine.";
  }
  if (error instanceof RateLimitError) {
    return "Your E2B plan allows no more sandboxes just now. Try again soon, or lower FORGE_MAX_SANDBOXES.";
  }
  if (error instanceof SandboxError && error.statusCode === 404) {
    return `E2B has no template named "${template}". Run \`forge e2b-template\` to build it.`;
  }
  const host = apiUrl ? new URL(apiUrl).host : `api.${domain}`;
  return `E2B at ${host} could not be used. Check the network, E2B_DOMAIN and E2B_API_URL, then run \`forge doctor\`.`;
}
