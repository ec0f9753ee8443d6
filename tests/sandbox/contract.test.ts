import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { createLocalSandboxes } from "../../adapters/sandbox/local.ts";
import { NO_REGISTRY } from "./local-provider.ts";
import { describeSandboxContract } from "./sandbox.contract.ts";

const directory = mkdtempSync(join(tmpdir(), "forge-test-"));
afterAll(() => rmSync(directory, { recursive: true }));

describeSandboxContract(
  "a local sandbox",
  createLocalSandboxes({ directory, registry: NO_REGISTRY, searchPath: process.env.PATH ?? "" }),
);
