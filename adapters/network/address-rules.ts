import type { NetworkInterfaceInfo } from "node:os";
import ipaddr from "ipaddr.js";

/** IPv6 outside this block is unassigned, or wraps an IPv4 address. */
const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");

type Interface = Pick<NetworkInterfaceInfo, "address" | "cidr">;

/** Why an address is not on the public internet, such as "in the loopback range", or null when it is. */
export function whyNotPublic(address: string, hostInterfaces: Interface[]): string | null {
  if (!ipaddr.isValid(address)) return "not an IP address";
  const parsed = ipaddr.parse(address);
  const range = parsed.range();
  if (range !== "unicast") return `in the ${range} range`;
  if (parsed.kind() === "ipv6" && !parsed.match(GLOBAL_IPV6)) return "in the reserved range";
  return hostInterfaces.some((own) => belongsTo(parsed, own)) ? "on this machine or its network" : null;
}

/** A home or office network has global IPv6 addresses too, so there the whole subnet counts as private. */
function belongsTo(address: ipaddr.IPv4 | ipaddr.IPv6, own: Interface): boolean {
  const ownAddress = ipaddr.parse(own.address);
  if (ownAddress.kind() !== address.kind()) return false;
  if (address.kind() === "ipv4") return address.match(ownAddress, 32);
  return address.match(ownAddress, own.cidr ? ipaddr.parseCIDR(own.cidr)[1] : 128);
}
