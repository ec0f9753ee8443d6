// Runs in an E2B sandbox, with no more rights than a command, behind the proxy that asks for the traffic token.
// It does a whole batch of file work in one round trip, and is the far end of tunnels to the sandbox's servers.
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { Refusal, readFile, removeFiles, writeFiles } from "../../supervisor/files.mjs";
import { Ports } from "../../supervisor/ports.mjs";
import { createScanner } from "../../supervisor/scan.mjs";
import { tunnel } from "./frames.mjs";

/** @typedef {import("../relay.ts").RelayRequest} RelayRequest */

/** From RFC 6455. */
const WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";

const [projectDir = "", relayPort] = process.argv.slice(2);
const ports = new Ports(Array.from({ length: 32 }, (_, index) => 4100 + index));
const scan = createScanner(projectDir);
mkdirSync(projectDir, { recursive: true });

createServer(async (request, response) => {
  const reply = await json(request)
    .then((body) => answer(/** @type {RelayRequest} */ (body)))
    .then(
      (value) => ({ type: "result", value }),
      (error) => ({ type: "error", code: error instanceof Refusal ? error.code : "internal", message: error.message }),
    );
  response.end(`${JSON.stringify(reply)}\n`);
})
  .on("upgrade", async (request, socket) => {
    socket.on("error", () => socket.destroy());
    const server = await ports.dial(Number(request.url?.slice(1)));
    if (!server) return void socket.end("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
    if (socket.destroyed) return void server.destroy();
    const accept = createHash("sha1").update(`${request.headers["sec-websocket-key"]}${WEBSOCKET_GUID}`);
    const headers = ["Upgrade: websocket", "Connection: Upgrade", `Sec-WebSocket-Accept: ${accept.digest("base64")}`];
    socket.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join("\r\n")}\r\n\r\n`);
    const client = tunnel(Promise.resolve(socket), "server");
    client.on("error", () => server.destroy()).on("close", () => server.destroySoon());
    server.on("error", () => client.end());
    client.pipe(server).pipe(client);
  })
  .listen(Number(relayPort), "0.0.0.0", () => console.log("ready"));

/** @type {(request: RelayRequest) => unknown} */
function answer(request) {
  switch (request.type) {
    case "write":
      return writeFiles(projectDir, request.files);
    case "remove":
      return removeFiles(projectDir, request.paths);
    case "read":
      return readFile(projectDir, request.path, request.maxBytes).toString("base64");
    case "scan":
      return scan(request.options);
    case "takePort":
      return ports.take();
    case "awaitServer":
      return ports.waitForServer(request.port);
    case "releasePort":
      return ports.release(request.port);
  }
}
