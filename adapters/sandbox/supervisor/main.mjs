// Runs inside the sandbox and does everything there on Forge's behalf, so that no path is ever opened on the host.
// Each connection carries one request, as a line of JSON, and its answers (see ../protocol.ts).
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { createCommands } from "./commands.mjs";
import { Refusal, readFile, removeFiles, writeFiles } from "./files.mjs";
import { Ports } from "./ports.mjs";
import { createScanner } from "./scan.mjs";

/** @typedef {import("node:net").Socket} Socket */

/** @type {import("../protocol.ts").SupervisorConfig} */
const config = JSON.parse(process.argv[2] ?? "");
const ports = new Ports(config.servicePorts);
const commands = createCommands(config, ports);
const scan = createScanner(config.projectDir);

// With another name and deaf to polite signals, it survives a command's `pkill node`.
process.title = "supervisor";
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP", "SIGUSR1"]) process.on(signal, () => {});

// Standard input closes however Forge ends.
process.stdin.resume().on("close", () => {
  commands.killAll();
  process.exit();
});

const requests = createServer({ allowHalfOpen: true }, (socket) => {
  socket.on("error", () => socket.destroy());
  readRequest(socket)
    .then((request) => answer(request, socket))
    .catch((error) => {
      const code = error instanceof Refusal ? error.code : "internal";
      socket.end(`${JSON.stringify({ type: "error", code, message: error.message })}\n`);
    });
}).listen({ path: config.requestSocket, backlog: 4096 });

const proxy = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
  join(client, connect({ path: config.proxySocket, allowHalfOpen: true }));
}).listen(config.proxyPort, "127.0.0.1");

// Clients skip the proxy for loopback, so a registry on the host's is given the same port here.
for (const { host, port } of config.loopbackRegistries) {
  const tunnel = createServer({ allowHalfOpen: true }, (client) => {
    const upstream = connect({ path: config.proxySocket, allowHalfOpen: true });
    client.on("error", () => upstream.destroy());
    upstream.on("error", () => client.destroy()).once("data", () => join(client, upstream));
    upstream.write(`CONNECT ${host}:${port} HTTP/1.1\r\n\r\n`);
  });
  // On macOS the port is the registry's own, and is reached directly.
  tunnel.on("error", () => {}).listen(port, host === "[::1]" ? "::1" : "127.0.0.1");
}

await Promise.all([once(requests, "listening"), once(proxy, "listening")]);
process.stdout.write("ready\n");

/**
 * @param {import("../protocol.ts").Request} request
 * @param {Socket} socket
 * @returns {Promise<unknown>}
 */
async function answer(request, socket) {
  /** @type {(value: unknown) => void} */
  const reply = (value) => void socket.resume().end(`${JSON.stringify({ type: "result", value })}\n`);
  switch (request.type) {
    case "run":
      return commands.run(request, socket);
    case "connect":
      return ports.dial(request.port).then((server) => (server ? join(socket, server) : socket.destroy()));
    case "write":
      return reply(writeFiles(config.projectDir, request.files));
    case "remove":
      return reply(removeFiles(config.projectDir, request.paths));
    case "read":
      return reply(readFile(config.projectDir, request.path, request.maxBytes).toString("base64"));
    case "scan":
      return reply(scan(request.options));
  }
}

/**
 * Reads the first line, and leaves what follows it in the paused socket.
 * @param {Socket} socket
 * @returns {Promise<import("../protocol.ts").Request>}
 */
async function readRequest(socket) {
  /** @type {Buffer[]} */
  const chunks = [];
  await new Promise((resolve) => {
    socket.on("data", function collect(chunk) {
      const end = chunk.indexOf("\n");
      chunks.push(end < 0 ? chunk : chunk.subarray(0, end));
      if (end < 0) return;
      socket.pause().off("data", collect);
      socket.unshift(chunk.subarray(end + 1));
      resolve(undefined);
    });
  });
  return JSON.parse(Buffer.concat(chunks).toString());
}

/** @type {(a: Socket, b: Socket) => void} */
function join(a, b) {
  if (a.destroyed) return void b.destroy();
  a.on("error", () => b.destroySoon()).pipe(b);
  b.on("error", () => a.destroySoon()).pipe(a);
}
