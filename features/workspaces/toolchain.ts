import type { Sandbox, SandboxOptions } from "../../adapters/sandbox/sandbox.ts";
import { assetPath } from "../../contracts/assets.ts";
import type { Toolchain } from "../checks/check.ts";

/** The folders to share with a sandbox so that it has a toolchain. */
export function toolchainFolders(packages: string): SandboxOptions["shared"] {
  return { packages, tools: assetPath("templates/tools") };
}

export function toolchainOf(sandbox: Sandbox): Toolchain {
  return { packages: sandbox.sharedDir("packages"), tools: sandbox.sharedDir("tools") };
}
