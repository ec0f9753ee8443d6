import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { rootCertificates } from "node:tls";
import { promisify } from "node:util";
import { ForgeError } from "../../contracts/errors.ts";
import { NODE_PREFIX } from "./isolation.ts";

/** Where packages come from. It holds no credentials, so all of it may enter a sandbox. */
export interface RegistryConfig {
  /** Addresses by npm's name for the setting: `registry`, or `@scope:registry`. */
  urls: Record<string, string>;
  /** PEM certificates to trust besides Node's own. */
  certificates: string;
}

interface Endpoint {
  host: string;
  port: number;
}

/** `name = value` or `name[] = "value"`, and perhaps a comment. */
const NPMRC_LINE = /^[ \t]*([@\w.:-]+)(\[\])?[ \t]*=[ \t]*(["']?)(.*?)\3[ \t]*(?:[;#].*)?$/gm;
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export async function readRegistryConfig(env: NodeJS.ProcessEnv): Promise<RegistryConfig> {
  const settings = await readNpmSettings(env);
  const urls = Object.entries(settings)
    .filter(([name]) => /^(@[^:]+:)?registry$/.test(name))
    .map(([name, url]) => [name, withoutCredentials(name, url)]);
  const texts = await Promise.all([settings.cafile, env.NODE_EXTRA_CA_CERTS].map(readIfPresent));
  return { urls: Object.fromEntries(urls), certificates: extraCertificates([...texts, settings.ca].join("\n")) };
}

/** The registries' `host:port`, which the proxy allows even on a private network. */
export function trustedHosts(registry: RegistryConfig): string[] {
  return endpoints(registry).map(({ host, port }) => `${host}:${port}`);
}

/** The registries that run on this machine, such as a local Verdaccio. */
export function loopbackRegistries(registry: RegistryConfig): Endpoint[] {
  return endpoints(registry).filter(({ host }) => ["localhost", "127.0.0.1", "[::1]"].includes(host));
}

function endpoints({ urls }: RegistryConfig): Endpoint[] {
  return Object.values(urls).map((address) => {
    const url = new URL(address);
    return { host: url.hostname, port: Number(url.port || (url.protocol === "https:" ? 443 : 80)) };
  });
}

/** In npm's order of precedence, less the .npmrc of the current folder, which may be a stranger's. */
async function readNpmSettings(env: NodeJS.ProcessEnv): Promise<Record<string, string>> {
  const home = env.HOME ?? homedir();
  const fromEnv: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value && /^npm_config_/i.test(name)) fromEnv[name.slice("npm_config_".length).toLowerCase()] = value;
  }
  const files = [fromEnv.globalconfig ?? join(NODE_PREFIX, "etc/npmrc"), fromEnv.userconfig ?? join(home, ".npmrc")];
  const text = (await Promise.all(files.map(readIfPresent))).join("\n");

  const settings: Record<string, string> = {};
  for (const [, name = "", list, , raw = ""] of text.matchAll(NPMRC_LINE)) {
    const value = raw
      .replace(/\$\{(\w+)\??\}/g, (_, variable: string) => env[variable] ?? "")
      .replace(/^~(?=\/)/, () => home)
      .replaceAll("\\n", "\n");
    if (value) settings[name] = list ? `${settings[name] ?? ""}\n${value}` : value;
  }
  const registry = fromEnv.registry ?? settings.registry ?? (await npmsOwnRegistry(env));
  return { ...settings, ...fromEnv, ...(registry && { registry }) };
}

/** Asked by name, since a network may send it to a private mirror, which the proxy would otherwise refuse. */
function npmsOwnRegistry({ PATH, HOME }: NodeJS.ProcessEnv): Promise<string | undefined> {
  return promisify(execFile)("npm", ["config", "get", "registry", "--global"], { env: { PATH, HOME } }).then(
    ({ stdout }) => stdout.trim(),
    () => undefined,
  );
}

/** npm and Node both go on without a settings or certificate file that they cannot read. */
async function readIfPresent(path: string | undefined): Promise<string> {
  return path ? readFile(path, "utf8").catch(() => "") : "";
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
