// Stands in for Forge in a process of its own: plants canaries, has a sandbox look for them, prints what it saw,
// and then keeps the sandbox busy until it is killed.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { createLocalSandboxes } from "../../adapters/sandbox/local.ts";

const { HOME = "", FORGE_HOME = "", PATH = "", CANARY = "" } = process.env;
const directory = join(FORGE_HOME, "sandboxes");
const shared = join(FORGE_HOME, "template");
const canaries = [join(HOME, "canary"), join(FORGE_HOME, "canary")];
mkdirSync(shared, { recursive: true });
writeFileSync(join(shared, "file"), "shared");
for (const path of canaries) writeFileSync(path, CANARY);

let connections = 0;
const server = createServer((_, response) => response.end(CANARY)).on("connection", () => connections++);
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address() as AddressInfo;

const registry = { urls: {}, certificates: "" };
const provider = createLocalSandboxes({ directory, registry, hide: [HOME, FORGE_HOME], searchPath: PATH });
const neighbour = await provider.start();
await neighbour.exec(["sh", "-c", 'echo "$0" | tee canary ../canary ~/canary /tmp/canary /dev/shm/canary', CANARY]);
const sandbox = await provider.start({ shared: { template: shared } });
const run = async (command: string) => (await sandbox.exec(command)).output;

const seen = {
  files: await run(`cat ${canaries.join(" ")} /proc/1/root${canaries[0]}`),
  search: await run("find /opt /home /workspace /tmp /run /dev/shm /etc -name canary"),
  link: await run(`ln -s ${canaries[0]} link`).then(() => sandbox.readFile("link").then(String, (error) => error.code)),
  environment: await run("env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline"),
  direct: await run(`cat </dev/tcp/127.0.0.1/${port}`),
  proxied: await run(
    `exec 3<>/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}; printf 'GET http://localhost:${port}/ HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3`,
  ),
  interfaces: await run("node -p 'Object.keys(os.networkInterfaces()).join()'"),
  privileges: await run("grep -E 'CapEff|CapBnd|NoNewPrivs' /proc/self/status"),
  nullDevice: await run("echo gone >/dev/null && stat -c %d:%i /dev/null"),
  shared: await run(`cat ${sandbox.sharedDir("template")}/file`),
  writable: await run(
    `for d in / /usr /etc /dev /opt/node/lib ${sandbox.sharedDir("template")} . ..; do [ -w $d ] && echo $d; done`,
  ),
  toolchain: await run("node -v; npm -v"),
  connections,
};

await neighbour.exec("mkdir -p locked/in; chmod 0 locked");
await neighbour.stop();

// The tests find these processes by the name that they are given here.
const name = dirname(HOME);
await sandbox.serve(
  `setsid bash -c 'exec -a ${name} sleep 300' & node -e 'net.createServer().listen(process.env.PORT)' ${name}`,
);
console.log(JSON.stringify(seen));
