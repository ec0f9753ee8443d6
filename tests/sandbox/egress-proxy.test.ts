import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { text } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { createEgressProxy, type EgressOptions } from "../../adapters/network/egress-proxy.ts";

async function listen(server: Server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

async function startOrigin() {
  const origin = { port: 0, connections: 0 };
  const server = createServer(async (request, response) => {
    response.setHeader("set-cookie", ["a=1", "b=2"]);
    response.end(JSON.stringify({ url: request.url, headers: request.headers, body: await text(request) }));
  });
  server.on("connection", () => origin.connections++);
  server.on("upgrade", (request, socket) => socket.end(`HTTP/1.1 101 Switching Protocols\r\n\r\nat ${request.url}`));
  origin.port = await listen(server);
  return origin;
}

async function send(options: EgressOptions, message: string) {
  const socket = connect(await listen(createEgressProxy(options)), "127.0.0.1");
  socket.write(message);
  return text(socket);
}

const get = (target: string) => `GET ${target} HTTP/1.1\r\nHost: app\r\nConnection: close\r\n\r\n`;
const KINDS = {
  "plain HTTP": (authority: string) => get(`http://${authority}/page?q=1`),
  CONNECT: (authority: string) => `CONNECT ${authority} HTTP/1.1\r\n\r\n${get("/page?q=1")}`,
  upgrade: (authority: string) =>
    `GET ws://${authority}/page?q=1 HTTP/1.1\r\nHost: app\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n`,
};

describe.each(Object.entries(KINDS))("the egress proxy, by %s", (_, message) => {
  it.each(["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])("refuses %s and says why", async (host) => {
    const origin = await startOrigin();
    const answer = await send({}, message(`${host}:${origin.port}`));
    expect(answer).toMatch(/^HTTP\/1.1 403 [\s\S]*not on the public internet/);
    expect(origin.connections).toBe(0);
  });

  it("reaches a trusted host, on that port alone", async () => {
    const [origin, other] = [await startOrigin(), await startOrigin()];
    const options = { trusted: [`localhost:${origin.port}`] };
    expect(await send(options, message(`localhost:${origin.port}`))).toContain("/page?q=1");
    expect(await send(options, message(`localhost:${other.port}`))).toContain("403");
  });

  it("serves a route from its stream", async () => {
    const origin = await startOrigin();
    const routes = { "app.localhost:80": () => connect(origin.port, "127.0.0.1") };
    expect(await send({ routes }, message("app.localhost:80"))).toContain("/page?q=1");
  });

  it("answers 502 when the server is down", async () => {
    const server = createServer();
    const authority = `127.0.0.1:${await listen(server)}`;
    server.close();
    expect(await send({ trusted: [authority] }, message(authority))).toMatch(/502[\s\S]*ECONNREFUSED/);
  });
});

describe("the egress proxy", () => {
  it("passes on bodies and repeated headers, but not the proxy's own", async () => {
    const authority = `127.0.0.1:${(await startOrigin()).port}`;
    const headers = "Host: app\r\nProxy-Authorization: hidden\r\nContent-Length: 5\r\nConnection: close";
    const answer = await send(
      { trusted: [authority] },
      `POST http://${authority}/ HTTP/1.1\r\n${headers}\r\n\r\nhello`,
    );
    expect(answer).toMatch(/set-cookie: a=1\r\nset-cookie: b=2[\s\S]*"host":"app"[\s\S]*"body":"hello"/);
    expect(answer).not.toContain("hidden");
  });

  it("answers 400 to a request that names no host", async () => {
    expect(await send({}, get("/"))).toContain("400");
  });
});
