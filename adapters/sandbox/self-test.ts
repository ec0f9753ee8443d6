import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { unavailable } from "./isolation.ts";
import type { Sandbox } from "./sandbox.ts";

/** Takes a file and a port. Ends with the proxy's answer, which also shows that the script ran through. */
const SCRIPT = `
  cat "$1"
  env
  cat /proc/[0-9]*/environ
  cat <"/dev/tcp/127.0.0.1/$2"
  exec 3<>"/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}"
  printf 'CONNECT 127.0.0.1:%s HTTP/1.1\\r\\n\\r\\n' "$2" >&3
  cat <&3`;

/** Plants a secret in a file, in the environment and behind a loopback server, and has a sandbox look for each. */
export async function proveIsolation(directory: string, start: () => Promise<Sandbox>): Promise<void> {
  const secrets = { files: randomUUID(), environment: randomUUID(), "local servers": randomUUID() };
  const file = join(directory, `${process.pid}-canary-${randomUUID()}`);
  const server = createServer((socket) => socket.on("error", () => {}).end(secrets["local servers"]));
  // biome-ignore lint/style/noProcessEnv: the canary has to be in the real environment, and no setting is read
  const hostEnv = process.env;
  let sandbox: Sandbox | undefined;
  try {
    hostEnv.FORGE_CANARY = secrets.environment;
    await Promise.all([writeFile(file, secrets.files), once(server.listen(0, "127.0.0.1"), "listening")]);
    sandbox = await start();
    const { port } = server.address() as AddressInfo;
    const { output } = await sandbox.exec(["bash", "-c", SCRIPT, "bash", file, String(port)], { timeoutMs: 30_000 });
    const leaks = Object.entries(secrets).flatMap(([name, secret]) => (output.includes(secret) ? [name] : []));
    if (leaks.length > 0) {
      const advice = "Reinstall bubblewrap on Linux; on macOS, run Forge in a Linux virtual machine.";
      throw unavailable(`In its self-test, the sandbox reached this machine's ${leaks.join(", ")}. ${advice}`);
    }
    if (!output.includes("403 Forbidden")) throw unavailable(`Its self-test did not finish: ${output.slice(-500)}`);
  } finally {
    delete hostEnv.FORGE_CANARY;
    server.close();
    await Promise.all([rm(file, { force: true }), sandbox?.stop()]);
  }
}
