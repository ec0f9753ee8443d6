import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { whyNotPublic } from "../../adapters/network/address-rules.ts";

describe("address rules", () => {
  it.each(["1.1.1.1", "172.15.255.255", "172.32.0.0", "100.128.0.1", "2606:4700::1111"])(
    "calls %s public",
    (address) => {
      expect(whyNotPublic(address, [])).toBeNull();
    },
  );

  it.each([
    ["127.0.0.1", "loopback"],
    ["2130706433", "loopback"],
    ["0x7f.0.0.1", "loopback"],
    ["::1", "loopback"],
    ["0.0.0.0", "unspecified"],
    ["::", "unspecified"],
    ["10.1.2.3", "private"],
    ["172.31.255.255", "private"],
    ["192.168.0.1", "private"],
    ["fd00::1", "uniqueLocal"],
    ["169.254.1.1", "linkLocal"],
    ["fe80::1%eth0", "linkLocal"],
    ["100.64.0.1", "carrierGradeNat"],
    ["224.0.0.1", "multicast"],
    ["ff02::1", "multicast"],
    ["255.255.255.255", "broadcast"],
    ["240.0.0.1", "reserved"],
    ["198.18.0.1", "reserved"],
    ["::7f00:1", "reserved"],
    ["2001::1", "teredo"],
    ["example.com", "not an IP address"],
  ])("refuses %s as %s", (address, reason) => {
    expect(whyNotPublic(address, [])).toContain(reason);
  });

  it("refuses every IPv4 address that is wrapped in IPv6", () => {
    const group = fc.nat(0xffff).map((value) => value.toString(16));
    fc.assert(
      fc.property(group, group, (high, low) => {
        for (const form of ["::ffff:X", "::ffff:0:X", "::X", "64:ff9b::X", "64:ff9b:1::X", "2002:X::1"]) {
          expect(whyNotPublic(form.replace("X", `${high}:${low}`), [])).not.toBeNull();
        }
      }),
      { seed: 1 },
    );
  });

  it("refuses the machine's own addresses and its IPv6 neighbours", () => {
    const own = [
      { address: "93.184.216.34", cidr: "93.184.216.34/20" },
      { address: "2a01:4f8:1:2::5", cidr: "2a01:4f8:1:2::5/64" },
    ];
    expect(whyNotPublic("93.184.216.34", own)).toContain("this machine");
    expect(whyNotPublic("2a01:4f8:1:2::99", own)).toContain("this machine");
    expect(whyNotPublic("93.184.216.35", own)).toBeNull();
    expect(whyNotPublic("2a01:4f8:1:3::5", own)).toBeNull();
  });
});
