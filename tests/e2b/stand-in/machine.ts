import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createEgressProxy } from "../../../adapters/network/egress-proxy.ts";
import { NODE_BINARY, NODE_PREFIX } from "../../../adapters/sandbox/isolation.ts";
import { readRegistryConfig, trustedHosts } from "../../../adapters/sandbox/registry.ts";

export interface Image {
  /** A folder that is copied to /opt. */
  opt?: string;
  /** Mounted at /opt/forge/packages, since a real install is too large to copy for every machine. */
  packages?: string;
}

export type Machine = Awaited<ReturnType<typeof bootMachine>>;

const FOLDERS = ["opt", "workspace", "tmp", "root", "home/user", "run/e2b"];
/** /proc comes from here and not from bubblewrap, whose covered-up one would let no command mount its own. */
const NAMESPACES = "--map-root-user --pid --fork --kill-child --mount-proc".split(" ");

function system() {
  const folders = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl"];
  return [
    ...folders
      .filter(existsSync)
      .flatMap((path) =>
        lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
      ),
    ...["--tmpfs", "/usr/local", "--ro-bind", NODE_BINARY, "/usr/local/bin/node"],
    ...["--ro-bind", join(NODE_PREFIX, "lib/node_modules/npm"), "/usr/local/lib/node_modules/npm"],
    ...["--symlink", "../lib/node_modules/npm/bin/npm-cli.js", "/usr/local/bin/npm"],
  ];
}

/** What plays a microVM: its own files at E2B's paths, its own processes, and its own network. */
export async function bootMachine(image: Image) {
  const root = await mkdtemp(join(tmpdir(), "forge-e2b-"));
  const registry = await readRegistryConfig(process.env);
  await Promise.all(FOLDERS.map((folder) => mkdir(join(root, folder), { recursive: true })));
  if (image.opt) await cp(image.opt, join(root, "opt"), { recursive: true, verbatimSymlinks: true });
  await writeFile(join(root, "hosts"), "127.0.0.1 localhost\n");
  await writeFile(join(root, "run/e2b/certificates.pem"), registry.certificates);
  const egress = createEgressProxy({ trusted: trustedHosts(registry) }).listen(join(root, "run/e2b/out"));

  const env = {
    PATH: "/usr/local/bin:/usr/bin:/bin",
    HTTPS_PROXY: "http://127.0.0.1:3128",
    HTTP_PROXY: "http://127.0.0.1:3128",
    npm_config_registry: registry.urls.registry,
    ...(registry.certificates ? { NODE_EXTRA_CA_CERTS: "/run/e2b/certificates.pem" } : {}),
  };
  const bubblewrap = [
    ...["bwrap", "--unshare-net", "--unshare-ipc", "--new-session", "--cap-add", "ALL", ...system()],
    ...["--bind", "/proc", "/proc", "--dev", "/dev", "--ro-bind", join(root, "hosts"), "/etc/hosts"],
    ...FOLDERS.flatMap((folder) => ["--bind", join(root, folder), `/${folder}`]),
    ...(image.packages ? ["--ro-bind", image.packages, "/opt/forge/packages"] : []),
    ...["--ro-bind", join(import.meta.dirname, "envd.mjs"), "/envd.mjs", "node", "/envd.mjs"],
  ];
  const child = spawn("unshare", [...NAMESPACES, ...bubblewrap], { env, cwd: root });
  const errors = text(child.stderr);
  const gone = once(child, "close");
  const started = await Promise.race([once(child.stdout, "data").then(() => true), gone.then(() => false)]);
  if (!started) throw new Error(`The machine did not start: ${await errors}`);

  return {
    root,
    dial(port: number) {
      const socket = connect(join(root, "run/e2b/in"));
      socket.write(Buffer.from([port >> 8, port & 0xff]));
      return socket;
    },
    async destroy() {
      child.stdin.end();
      await gone;
      egress.close().closeAllConnections();
      await rm(root, { recursive: true, force: true });
    },
  };
}
