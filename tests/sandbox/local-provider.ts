import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createLocalSandboxes, type LocalSandboxOptions } from "../../adapters/sandbox/local.ts";

export const NO_REGISTRY = { urls: {}, certificates: "" };

/** A folder that lasts for one test. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "forge-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A provider that lasts for one test. */
export function localProvider(options: Partial<LocalSandboxOptions> = {}) {
  const defaults = { directory: temporaryFolder(), registry: NO_REGISTRY, searchPath: process.env.PATH ?? "" };
  const provider = createLocalSandboxes({ ...defaults, ...options });
  onTestFinished(() => provider.close());
  return provider;
}
