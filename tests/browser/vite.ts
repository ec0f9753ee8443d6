import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { assetPath } from "../../contracts/assets.ts";

const CACHE = assetPath("node_modules/.cache/forge-tests");
const STARTER = assetPath("templates/react");

/** The starter's packages: the install that other suites have made, or else one of our own. */
async function packages() {
  const lock = (folder: string) => readFile(join(folder, "package-lock.json"), "utf8").catch(() => "");
  for (const name of await readdir(CACHE).catch(() => [])) {
    const install = join(CACHE, name);
    if (existsSync(join(install, "warmed")) && (await lock(install)) === (await lock(STARTER))) return install;
  }
  const own = join(CACHE, "browser");
  if ((await lock(own)) !== (await lock(STARTER)) || !existsSync(join(own, "node_modules/.package-lock.json"))) {
    await cp(STARTER, own, { recursive: true });
    await promisify(execFile)("npm", ["ci", "--ignore-scripts", "--no-audit"], { cwd: own });
  }
  return own;
}

/** Serves the starter on the dev server that previews use, with an example and other files laid over it. */
export async function serveApp(example: string | null, files: Record<string, string> = {}) {
  const root = await mkdtemp(join(tmpdir(), "forge-app-"));
  await cp(STARTER, root, { recursive: true });
  if (example) await cp(assetPath("templates/examples", example, "files"), root, { recursive: true });
  for (const [path, content] of Object.entries(files)) await writeFile(join(root, path), content);
  const modules = join(await packages(), "node_modules");
  await mkdir(join(root, "node_modules"));
  for (const name of (await readdir(modules)).filter((entry) => !entry.startsWith("."))) {
    await symlink(join(modules, name), join(root, "node_modules", name));
  }

  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const env = { PATH: process.env.PATH, PORT: String(port) };
  const server = spawn(process.execPath, [assetPath("templates/tools/vite-serve.mjs")], {
    cwd: root,
    env,
    stdio: "ignore",
  });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill();
    await exited;
    await rm(root, { recursive: true, force: true });
  });
  await expect.poll(async () => (await fetch(`http://127.0.0.1:${port}/`)).status).toBe(200);
  return port;
}
