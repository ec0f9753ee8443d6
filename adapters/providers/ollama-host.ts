import { isIPv6 } from "node:net";
import { ForgeError } from "../../contracts/errors.ts";

const OLLAMA_PORT = "11434";
const LOOPBACK = "127.0.0.1";
/** An address to listen on everywhere is not one to connect to. */
const REACHED_AT = new Map([
  ["0.0.0.0", LOOPBACK],
  ["[::]", "[::1]"],
]);

/** The base URL for an address written as Ollama reads `OLLAMA_HOST`. Nothing at all is the default address. */
export function parseOllamaHost(text: string | undefined): string {
  const address = (text ?? "").replace(/^[\s"']+|[\s"']+$/g, "");
  // The address is not quoted back, since it holds a password.
  if (address.includes("@")) throw invalid("holds a user name or password. Enter user:password as its key in Settings");
  const refuse = (cause: string): ForgeError => invalid(`${JSON.stringify(address)} ${cause}`);
  if (/[\s"'?#\\]/.test(address)) throw refuse("has a space, a quote, a backslash, a query or a fragment in it");

  const written = address === "ollama.com" ? `https://${address}` : address;
  const [, scheme, authority = "", path = ""] = /^(?:([^/]*):\/\/)?([^/]*)(.*)$/.exec(written) ?? [];
  if (scheme !== undefined && !/^https?$/i.test(scheme)) throw refuse("starts with neither http:// nor https://");

  const [, host, port] = isIPv6(authority)
    ? ["", `[${authority}]`]
    : (/^(\[.*\]|[^:]*)(?::(.*))?$/.exec(authority) ?? []);
  if (/^https?$/i.test(host ?? "") && port === "") throw refuse("lacks the two slashes after its scheme");
  if (port && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535)) {
    throw refuse("has a port that is not a number from 1 to 65535");
  }
  // The URL parser would read a bare number as an IPv4 address.
  if (/^\d+$/.test(host ?? "") && host !== "0") throw refuse("has a number for a host. A port comes after a colon");

  const origin = `${scheme ?? "http"}://${host || LOOPBACK}:${port || (scheme ? "" : OLLAMA_PORT)}`;
  if (!URL.canParse(origin)) throw refuse("has a host that is neither a name nor an IP address");
  const url = new URL(origin + path);
  url.hostname = REACHED_AT.get(url.hostname) ?? url.hostname;
  return url.origin + url.pathname.replace(/(\/+(api|v1))*\/*$/, "");
}

function invalid(cause: string): ForgeError {
  return new ForgeError(
    "invalid_config",
    `Ollama's address ${cause}. Write it, in OLLAMA_HOST or Settings, as host, host:port or http://host:port.`,
  );
}
