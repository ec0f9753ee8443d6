/** The interface's host name. Each preview is a subdomain of it: another origin, but the same site, so its cookies work in a frame. */
export const UI_HOST = "forge.localhost";

const LOOPBACK_NAMES = [UI_HOST, "localhost", "127.0.0.1", "[::1]"];
const PREVIEW_HOST = /^([0-9a-f]{32})\.forge\.localhost(?::\d+)?$/i;

/** Any other name that leads here is someone else's, pointed at this machine to get round the browser's rules. */
export function isOwnHost(hostname: string, boundTo: string | undefined): boolean {
  return LOOPBACK_NAMES.includes(hostname) || hostname === boundTo?.toLowerCase() || hostname === `[${boundTo}]`;
}

export function previewKeyOf(hostHeader: string | undefined): string | undefined {
  return PREVIEW_HOST.exec(hostHeader ?? "")?.[1]?.toLowerCase();
}

/** `reachedAt` supplies the port, which a tunnel may have changed. */
export function previewUrl(previewKey: string, reachedAt: string): string {
  return onHost(`${previewKey}.${UI_HOST}`, reachedAt);
}

export function onHost(hostname: string, reachedAt: string, path = "/"): string {
  const url = new URL(path, reachedAt);
  url.hostname = hostname;
  return url.href;
}
