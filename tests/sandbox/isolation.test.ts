import { type ChildProcessByStdio, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { cpSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { build } from "vite";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { NODE_BINARY, SUPERVISOR_DIR } from "../../adapters/sandbox/isolation.ts";
import { processesNaming } from "../support/processes.ts";

const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;

/** An ordinary user may not be able to read the checkout, so each gets a copy, and a Node of their own under HOME. */
async function install(root: string) {
  const forge = join(root, "forge");
  await build({
    configFile: false,
    logLevel: "silent",
    ssr: { noExternal: true, external: ["@anthropic-ai/sandbox-runtime"] },
    build: { ssr: join(import.meta.dirname, "isolation-host.ts"), outDir: forge },
  });
  const manifest = { name: "forge", type: "module", exports: { "./package.json": "./package.json" } };
  writeFileSync(join(forge, "package.json"), JSON.stringify(manifest));
  cpSync(SUPERVISOR_DIR, join(forge, "adapters/sandbox/supervisor"), { recursive: true });

  const prefix = join(root, "home/.nvm");
  const npm = execFileSync("bash", ["-c", 'dirname "$(dirname "$(realpath "$(command -v npm)")")"'], {
    encoding: "utf8",
  });
  cpSync(NODE_BINARY, join(prefix, "bin/node"));
  execFileSync("mkdir", ["-p", join(prefix, "lib/node_modules")]);
  execFileSync("cp", ["-RL", npm.trim(), join(prefix, "lib/node_modules/npm")]);
  return { prefix, script: join(forge, "isolation-host.js") };
}

describe.for([
  { user: "root", skip: !isRoot, ids: {} },
  { user: "an ordinary user", skip: false, ids: isRoot ? { uid: NOBODY, gid: NOBODY } : {} },
])("when Forge runs as $user", ({ skip, ids }) => {
  describe.skipIf(skip)("a sandbox", () => {
    const CANARY = randomUUID();
    let root: string;
    let host: ChildProcessByStdio<null, Readable, null>;
    let seen: Record<string, unknown>;

    beforeAll(async () => {
      root = mkdtempSync(join(tmpdir(), "forge-test-"));
      const { prefix, script } = await install(root);
      if (ids.uid) execFileSync("chown", ["-R", `${ids.uid}:${ids.gid}`, root]);
      // FORGE_HOME lies inside a folder that the sandbox is given as part of its toolchain.
      const env = { CANARY, HOME: join(root, "home"), FORGE_HOME: join(prefix, "lib/forge"), PATH: process.env.PATH };
      host = spawn(join(prefix, "bin/node"), [script], {
        ...ids,
        env,
        cwd: root,
        stdio: ["ignore", "pipe", "inherit"],
      });
      seen = JSON.parse((await createInterface(host.stdout)[Symbol.asyncIterator]().next()).value);
    });

    afterAll(() => {
      host?.kill("SIGKILL");
      rmSync(root, { recursive: true, force: true });
    });

    it("sees nothing of HOME, FORGE_HOME or another project, even through a link", () => {
      expect(seen.files).toMatch(/^(cat: .*(No such file|Permission denied).*\n){3}$/);
      expect(seen).toMatchObject({ search: "", link: "invalid_path" });
    });

    it.runIf(isRoot && !ids.uid)("is not given the host's own device files, which it would own", () => {
      const { dev, ino } = statSync("/dev/null");
      expect(seen.nullDevice).toMatch(/^\d+:\d+\n$/);
      expect(seen.nullDevice).not.toBe(`${dev}:${ino}\n`);
    });

    it("sees nothing of the host's environment", () => {
      expect(seen.environment).toContain("CI=1");
      expect(seen.environment).not.toContain(CANARY);
    });

    it("reaches no server on the host, directly or by the proxy", () => {
      expect(seen).toMatchObject({ connections: 0, interfaces: "lo\n" });
      expect(seen.direct).toContain("Connection refused");
      expect(seen.proxied).toMatch(/403[\s\S]*loopback/);
    });

    it("has no privileges, and writes only to its own folders", () => {
      expect(seen.privileges).toMatch(/^CapEff:\s0+\nCapBnd:\s0+\nNoNewPrivs:\s1\n$/);
      expect(seen).toMatchObject({ shared: "shared", writable: ".\n..\n" });
    });

    it("runs the Node and npm that are installed under HOME", () => {
      expect(seen.toolchain).toMatch(new RegExp(String.raw`^${process.version}\n\d+\.\d+\.\d+\n$`));
    });

    it("is removed whole, with folders that nobody may enter", async () => {
      await expect.poll(() => readdirSync(join(root, "home/.nvm/lib/forge/sandboxes"))).toHaveLength(1);
    });

    it("leaves no process behind when Forge is killed", async () => {
      // Forge, two of bubblewrap, the server and its daemon.
      expect(processesNaming(root).length).toBeGreaterThanOrEqual(5);
      host.kill("SIGKILL");
      await expect.poll(() => processesNaming(root)).toEqual([]);
    });
  });
});
