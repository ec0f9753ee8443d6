import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { delimiter, dirname } from "node:path";
import { rootCertificates } from "node:tls";
import { promisify } from "node:util";
import { ForgeError } from "../../contracts/errors.ts";

/** Where packages come from. It holds no credentials, so all of it may enter a sandbox. */
export interface RegistryConfig {
  /** Addresses by npm's name for the setting: `registry`, or `@scope:registry`. */
  urls: Record<string, string>;
  /** PEM certificates to trust besides Node's own. */
  certificates: string;
}

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export async function readRegistryConfig(env: NodeJS.ProcessEnv): Promise<RegistryConfig> {
  const settings = await readNpmSettings(env);
  const urls = Object.entries(settings)
    .filter(([name]) => /^(@[^:]+:)?registry$/.test(name))
    .map(([name, url]) => [name, withoutCredentials(name, String(url))]);
  const files = [settings.cafile, env.NODE_EXTRA_CA_CERTS].filter((path) => typeof path === "string");
  // npm and Node both go on without a certificate file that they cannot read.
  const texts = await Promise.all(files.map((path) => readFile(path, "utf8").catch(() => "")));
  return { urls: Object.fromEntries(urls), certificates: extraCertificates([...texts, settings.ca].flat().join("\n")) };
}

/** The registries' `host:port`, which the proxy allows even on a private network. */
export function trustedHosts({ urls }: RegistryConfig): string[] {
  return Object.values(urls).map((address) => {
    const url = new URL(address);
    return `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
  });
}

async function readNpmSettings(env: NodeJS.ProcessEnv): Promise<Record<string, unknown>> {
  const PATH = [dirname(process.execPath), env.PATH ?? ""].join(delimiter);
  // `--global` leaves out the .npmrc of the folder that Forge was started in, which may be a stranger's.
  const args = ["config", "list", "--json", "--global", "--logs-max=0", "--no-update-notifier"];
  try {
    const shell = process.platform === "win32";
    return JSON.parse((await promisify(execFile)("npm", args, { env: { ...env, PATH }, shell })).stdout);
  } catch (cause) {
    const message = "Forge could not read your npm configuration. Check that `npm config list` works.";
    throw new ForgeError("invalid_config", message, { cause });
  }
}

function withoutCredentials(name: string, address: string): string {
  if (!/^https?:/.test(address) || !URL.canParse(address)) {
    throw new ForgeError("invalid_config", `npm's "${name}" is not a web address. Correct it with \`npm config set\`.`);
  }
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

/** Certificates alone, since such a file can hold a private key too; and only new ones, since each slows Node's start. */
function extraCertificates(text: string): string {
  const compact = (pem: string): string => pem.replace(/\s/g, "");
  const extra = new Map((text.match(CERTIFICATE) ?? []).map((pem) => [compact(pem), `${pem}\n`]));
  for (const pem of rootCertificates) extra.delete(compact(pem));
  return [...extra.values()].join("");
}
