import { join } from "node:path";
import type { Confinement } from "./isolation.ts";
import type { RegistryConfig } from "./registry.ts";
import { CERTIFICATES_FILE } from "./supervisor-link.ts";

/** All that a command finds in its environment. Nothing is taken from the host's. */
export function commandEnvironment(confinement: Confinement, registry: RegistryConfig): Record<string, string> {
  const { inside, proxyPort, searchPath } = confinement;
  const proxy = `http://127.0.0.1:${proxyPort}`;
  const loopback = "localhost,127.0.0.1,::1";
  return {
    PATH: searchPath,
    HOME: inside.home,
    TMPDIR: inside.tmp,
    LANG: "C.UTF-8",
    TERM: "dumb",
    CI: "1",
    NO_COLOR: "1",
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    NO_PROXY: loopback,
    http_proxy: proxy,
    https_proxy: proxy,
    no_proxy: loopback,
    // npm takes the proxy even to loopback, where the host may run a registry of its own.
    npm_config_noproxy: "none.invalid",
    npm_config_omit_lockfile_registry_resolved: "true",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
    ...Object.fromEntries(Object.entries(registry.urls).map(([name, url]) => [`npm_config_${name}`, url])),
    ...(registry.certificates ? { NODE_EXTRA_CA_CERTS: join(inside.run, CERTIFICATES_FILE) } : {}),
  };
}
