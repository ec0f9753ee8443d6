import { join } from "node:path";
import type { Logger } from "pino";
import { localSource } from "../features/workspaces/local-source.ts";
import type { SandboxSource } from "../features/workspaces/source.ts";
import type { Config } from "./config.ts";
import { machineSandboxes } from "./machine.ts";

export async function configuredSandboxes(config: Config, _log: Logger): Promise<SandboxSource> {
  return localSource(await machineSandboxes(config), config.FORGE_CACHE ?? join(config.home, "cache"));
}
