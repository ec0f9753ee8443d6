import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { CommandExitError, type Sandbox as Machine } from "e2b";
import { assetPath } from "../../../contracts/assets.ts";
import { ForgeError } from "../../../contracts/errors.ts";
import { asUser, FORGE_DIR, GUEST_DIR, guestScript, PROJECT_DIR, RELAY_PORT } from "./layout.ts";

const INSTALL_TIMEOUT_MS = 300_000;
const RELAY_TIMEOUT_MS = 60_000;

export interface HostFile {
  path: string;
  content: Buffer;
}

/** What goes into the shared folders. */
export interface Equipment {
  tools: HostFile[];
  /** The project whose packages are shared. */
  starter: HostFile[];
  /** Names those packages. A template that has them is spared the install. */
  key: string;
  /** Fills the dev server's caches. */
  warmUp: string[];
}

/** What every new sandbox is sent, so that no template holds stale code. Paths are relative to `FORGE_DIR`. */
export async function programsFor(equipment: Equipment | undefined): Promise<HostFile[]> {
  const folders = ["supervisor", "e2b/guest"].map(async (folder) => {
    const names = await readdir(assetPath("adapters/sandbox", folder));
    const read = async (name: string): Promise<HostFile> => ({
      path: `sandbox/${folder}/${name}`,
      content: await readFile(assetPath("adapters/sandbox", folder, name)),
    });
    return Promise.all(names.map(read));
  });
  return [...(await Promise.all(folders)).flat(), ...under("tools", equipment?.tools ?? [])];
}

export function under(folder: string, files: HostFile[]): HostFile[] {
  return files.map(({ path, content }) => ({ path: `${folder}/${path}`, content }));
}

/** Differs between two sandboxes unless they were equipped alike. */
export function fingerprint(programs: HostFile[], key = ""): string {
  const hash = createHash("sha256").update(key);
  for (const { path, content } of programs) hash.update(`${path} ${content.length} `).update(content);
  return hash.digest("hex").slice(0, 16);
}

export function installLine({ key, warmUp }: Equipment): string {
  return guestScript("install-packages", [key, ...warmUp]);
}

/** Readies a new sandbox. Root is used here only, before any of a project's code has run. */
export async function equip(machine: Machine, programs: HostFile[], equipment: Equipment | undefined): Promise<void> {
  await upload(machine, programs);
  const { stdout: installedKey } = await machine.commands.run(guestScript("set-up"), { user: "root" });
  if (equipment && installedKey !== equipment.key) await installPackages(machine, equipment);
  await startRelay(machine);
}

async function upload(machine: Machine, files: HostFile[]): Promise<void> {
  const entries = under(FORGE_DIR, files).map(({ path, content }) => ({
    path,
    data: new Blob([new Uint8Array(content)]),
  }));
  await machine.files.write(entries, { user: "root" });
}

async function installPackages(machine: Machine, equipment: Equipment): Promise<void> {
  await upload(machine, under("starter", equipment.starter));
  try {
    await machine.commands.run(installLine(equipment), { user: "root", timeoutMs: INSTALL_TIMEOUT_MS });
  } catch (error) {
    if (!(error instanceof CommandExitError)) throw error;
    const advice = "The E2B template lacks the current packages, and installing them failed. Run `forge e2b-template`.";
    throw new ForgeError("install_failed", `${advice}\n${error.stderr.slice(-2000)}`);
  }
}

/** The relay is confined as commands are, so its start also proves that the template can confine them. */
async function startRelay(machine: Machine): Promise<void> {
  const line = guestScript("confine", ["node", `${GUEST_DIR}/relay.mjs`, PROJECT_DIR, String(RELAY_PORT)]);
  const started = new AbortController();
  let output = "";
  const collect = (text: string): void => {
    output += text;
    if (/^ready$/m.test(output)) started.abort();
  };
  // Hanging up leaves a command running.
  const signal = AbortSignal.any([started.signal, AbortSignal.timeout(RELAY_TIMEOUT_MS)]);
  const options = { ...asUser(), stdin: true, signal, onStdout: collect, onStderr: collect };
  const failure = await machine.commands.run(line, options).catch((error: unknown) => error);
  if (started.signal.aborted) return;
  if (!(failure instanceof CommandExitError)) throw failure;
  const advice = "The E2B template cannot run Forge's commands. Run `forge e2b-template` to build one that can.";
  throw new ForgeError("sandbox_unavailable", `${advice}\n${output.slice(-2000)}`);
}
