import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync, constants, openSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { constants as os } from "node:os";

/** @typedef {import("../protocol.ts").RunRequest} RunRequest */

const MAX_UNREAD_INPUT_BYTES = 4 * 1024 * 1024;

/**
 * @param {import("../protocol.ts").SupervisorConfig} config
 * @param {import("./ports.mjs").Ports} ports
 * @returns {{ run(request: RunRequest, socket: Socket): Promise<void>, killAll(): void }}
 */
export function createCommands(config, ports) {
  /** @type {Set<number>} */
  const groups = new Set();

  /** @type {(request: RunRequest, socket: Socket, port: number) => Promise<void>} */
  async function runToExit({ argv, env, interactive }, socket, port) {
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
        stdio: [interactive ? "pipe" : "ignore", writer, writer],
        detached: true,
      });
    } finally {
      closeSync(writer);
    }
    await once(child, "spawn");
    const pid = Number(child.pid);
    groups.add(pid);
    send({ type: "started", pid, port });

    // Input is always read, or the end of the connection would go unseen. Like a tty, this drops what nobody takes.
    const input = child.stdin?.on("error", () => {});
    if (input) socket.on("data", (chunk) => input.writableLength < MAX_UNREAD_INPUT_BYTES && input.write(chunk));

    // Forge asks for the end of a command by closing its side of the connection.
    const kill = () => groups.has(pid) && killGroup(pid);
    socket.on("end", kill).on("close", kill).resume();
    if (socket.readableEnded || socket.destroyed) kill();
    if (port) void ports.waitForServer(port).then((up) => up && send({ type: "listening" }));

    const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, "exit"));
    kill();
    groups.delete(pid);
    send({ type: "exit", code: code ?? 128 + os.signals[signal] });
    void drained.then(() => socket.end());
  }

  return {
    async run(request, socket) {
      const port = request.serve ? await ports.take() : 0;
      try {
        await runToExit(request, socket, port);
      } finally {
        ports.release(port);
      }
    },
    killAll: () => groups.forEach(killGroup),
  };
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
