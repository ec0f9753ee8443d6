import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, constants, openSync, unlinkSync } from "node:fs";
import { connect, createServer, Socket } from "node:net";
import { constants as os } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("../protocol.ts").RunRequest} RunRequest */

/**
 * @param {import("../protocol.ts").SupervisorConfig} config
 * @returns {{ run(request: RunRequest, socket: Socket): Promise<void>, killAll(): void }}
 */
export function createCommands(config) {
  /** @type {Set<number>} */
  const groups = new Set();
  const freePorts = [...config.servicePorts];

  /** @type {() => Promise<number>} */
  async function takePort() {
    for (let tries = freePorts.length; tries > 0; tries--) {
      const port = freePorts.shift();
      if (port === undefined) break;
      if (await canListen(port)) return port;
      freePorts.push(port);
    }
    throw new Error("every port for servers is in use");
  }

  /** @type {(request: RunRequest, socket: Socket, port: number) => Promise<void>} */
  async function runToExit({ argv, env }, socket, port) {
    /** @type {(event: import("../protocol.ts").Reply) => boolean} */
    const send = (event) => socket.writable && socket.write(`${JSON.stringify(event)}\n`);
    const { reader, writer } = openPipe(config.runDir);
    const drained = new Promise((resolve) => reader.on("close", resolve));
    reader.on("data", (chunk) => send({ type: "output", data: chunk.toString("base64") }) || reader.pause());
    socket.on("drain", () => reader.resume()).on("close", () => reader.destroy());

    let child;
    try {
      child = spawn("bash", ["-c", `${config.prelude}\nexec -- "$@"`, "bash", ...argv], {
        cwd: config.projectDir,
        env: port ? { ...env, PORT: String(port) } : env,
        stdio: ["ignore", writer, writer],
        detached: true,
      });
    } finally {
      closeSync(writer);
    }
    await once(child, "spawn");
    const pid = Number(child.pid);
    groups.add(pid);
    send({ type: "started", pid, port });

    // Forge asks for the end of a command by closing its side of the connection.
    const kill = () => groups.has(pid) && killGroup(pid);
    socket.on("end", kill).on("close", kill).resume();
    if (socket.readableEnded || socket.destroyed) kill();
    if (port) void waitForServer(port, () => groups.has(pid)).then((up) => up && send({ type: "listening" }));

    const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, "exit"));
    kill();
    groups.delete(pid);
    send({ type: "exit", code: code ?? 128 + os.signals[signal] });
    void drained.then(() => socket.end());
  }

  return {
    async run(request, socket) {
      const port = request.serve ? await takePort() : 0;
      try {
        await runToExit(request, socket, port);
      } finally {
        if (port) freePorts.push(port);
      }
    },
    killAll: () => groups.forEach(killGroup),
  };
}

/**
 * A server told to listen on `localhost` may have taken either address.
 * @type {(port: number) => Promise<Socket | null>}
 */
export async function dialLoopback(port) {
  for (const host of ["127.0.0.1", "::1"]) {
    const socket = connect({ host, port, noDelay: true, allowHalfOpen: true });
    if (await succeeds(once(socket, "connect"))) return socket;
  }
  return null;
}

/** @type {(port: number, isRunning: () => boolean) => Promise<boolean>} */
async function waitForServer(port, isRunning) {
  while (isRunning()) {
    if ((await dialLoopback(port))?.destroy()) return true;
    await sleep(15);
  }
  return false;
}

/** @type {(port: number) => Promise<boolean>} */
async function canListen(port) {
  const server = createServer().listen(port, "127.0.0.1");
  return (await succeeds(once(server, "listening"))) && succeeds(once(server.close(), "close"));
}

/**
 * Node's own "pipes" are sockets, on which `echo > /dev/stderr` fails.
 * @type {(directory: string) => { reader: Socket, writer: number }}
 */
function openPipe(directory) {
  const path = `${directory}/${randomUUID()}`;
  execFileSync("mkfifo", [path]);
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writer = openSync(path, constants.O_WRONLY);
  unlinkSync(path);
  return { reader: new Socket({ fd, writable: false }), writer };
}

/** @type {(pid: number) => void} */
function killGroup(pid) {
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // Nothing was left in the group.
  }
}

/** @type {(attempt: Promise<unknown>) => Promise<boolean>} */
function succeeds(attempt) {
  return attempt.then(
    () => true,
    () => false,
  );
}
