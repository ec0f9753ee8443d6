import { afterAll, describe } from "vitest";
import { createE2bSandboxes } from "../../adapters/sandbox/e2b/e2b.ts";
import { describeSandboxContract } from "../sandbox/sandbox.contract.ts";
import { startE2b } from "./stand-in/e2b.ts";

const { E2B_API_KEY, E2B_DOMAIN, FORGE_E2B_TEMPLATE = "forge" } = process.env;

const e2b = await startE2b();
afterAll(() => e2b.close());
describe.runIf(process.platform === "linux")("on the E2B stand-in", () => {
  describeSandboxContract("a sandbox", createE2bSandboxes(e2b.account));
});

if (E2B_API_KEY) {
  const account = { apiKey: E2B_API_KEY, domain: E2B_DOMAIN, template: FORGE_E2B_TEMPLATE };
  describeSandboxContract("a sandbox at E2B", createE2bSandboxes(account));
}
