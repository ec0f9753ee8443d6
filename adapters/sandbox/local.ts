import { resolve } from "node:path";
import { PACKAGE_ROOT } from "../../contracts/assets.ts";
import { ForgeError } from "../../contracts/errors.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { prepareEnvironment } from "./environment.ts";
import { type Isolation, unavailable } from "./isolation.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import { LocalSandbox } from "./local-sandbox.ts";
import { loopbackRegistries, type RegistryConfig } from "./registry.ts";
import type { Sandbox, SandboxOptions, SandboxProvider } from "./sandbox.ts";
import { clearStale, createScratch } from "./scratch.ts";
import { seatbelt } from "./seatbelt.ts";
import { proveIsolation } from "./self-test.ts";
import { startSupervisor } from "./supervisor-link.ts";

export interface LocalSandboxOptions {
  /** Where sandboxes keep their files. What earlier runs left there is cleared at first use. */
  directory: string;
  registry: RegistryConfig;
  /** Folders that must stay invisible even when they lie inside the toolchain's. */
  hide?: string[];
  /** The host's PATH, for finding bubblewrap. */
  searchPath: string;
  limits?: Partial<Limits>;
}

/** Sandboxes on this machine: bubblewrap on Linux, Seatbelt on macOS. */
export function createLocalSandboxes(options: LocalSandboxOptions): SandboxProvider {
  const { registry } = options;
  const directory = resolve(options.directory);
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const hide = [...(options.hide ?? []), directory, PACKAGE_ROOT];
  const sandboxes = new Set<Promise<Sandbox>>();
  let proven: Promise<Isolation> | undefined;
  let closed = false;

  async function launch(isolation: Isolation, sandboxOptions: SandboxOptions, onClosed?: () => void): Promise<Sandbox> {
    const scratch = await createScratch(directory, sandboxOptions);
    try {
      const confinement = await isolation.confine(scratch.path, scratch.folders);
      const env = await prepareEnvironment(scratch.folders, confinement, registry);
      const link = await startSupervisor({ scratch, isolation, confinement, registry, limits });
      link.closed.then(onClosed, onClosed);
      return new LocalSandbox(link, confinement.inside, env, limits);
    } catch (error) {
      await scratch.remove();
      throw error;
    }
  }

  async function prove(): Promise<Isolation> {
    const isolation = await chooseIsolation(options, hide, limits);
    await clearStale(directory);
    await proveIsolation(directory, () => launch(isolation, {}));
    return isolation;
  }

  /** A failure is not remembered, so that a fix takes effect without a restart. */
  function provenIsolation(): Promise<Isolation> {
    proven ??= prove().catch((error: unknown) => {
      proven = undefined;
      throw error;
    });
    return proven;
  }

  return {
    async probe(): Promise<void> {
      await provenIsolation();
    },
    async start(sandboxOptions = {}): Promise<Sandbox> {
      if (closed) throw new ForgeError("sandbox_lost", "Forge is shutting down. Start it again to go on.");
      const forget = (): void => void sandboxes.delete(starting);
      const starting = provenIsolation().then((isolation) => launch(isolation, sandboxOptions, forget));
      sandboxes.add(starting);
      starting.catch(forget);
      return starting;
    },
    async close(): Promise<void> {
      closed = true;
      await Promise.allSettled([proven, ...[...sandboxes].map(async (sandbox) => (await sandbox).stop())]);
    },
  };
}

function chooseIsolation(options: LocalSandboxOptions, hide: string[], limits: Limits): Promise<Isolation> {
  if (process.platform === "linux") return bubblewrap(options.searchPath, hide, limits);
  const registryPorts = loopbackRegistries(options.registry).map(({ port }) => port);
  if (process.platform === "darwin") return seatbelt(hide, registryPorts);
  throw unavailable("It has one for Linux and macOS. On Windows, run `wsl --install` and start Forge inside WSL 2.");
}
