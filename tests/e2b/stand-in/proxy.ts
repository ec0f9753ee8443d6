import { createServer, type IncomingMessage, request } from "node:http";
import type { Duplex } from "node:stream";
import type { Hosted } from "./hosted.ts";

const ENVD_PORT = 49_983;

type Route = { code: number; message: string } | { upstream: Duplex };

/** E2B's edge. It carries HTTP and WebSocket to a sandbox's ports, and like the real one knows no half-closed stream. */
export function createProxy(sandboxes: Map<string, Hosted>) {
  function route({ headers, url }: IncomingMessage): Route {
    const port = Number(headers["e2b-sandbox-port"]);
    if (!port || !headers["e2b-sandbox-id"]) return { code: 400, message: "Missing header" };
    const sandbox = sandboxes.get(String(headers["e2b-sandbox-id"]));
    if (sandbox?.state !== "running") return { code: 502, message: "The sandbox was not found" };
    if (port === ENVD_PORT) {
      const allowed = url === "/health" || headers["x-access-token"] === sandbox.envdToken;
      if (!allowed) return { code: 401, message: "Missing or invalid access token" };
    } else if (sandbox.trafficToken && headers["e2b-traffic-access-token"] !== sandbox.trafficToken) {
      return { code: 403, message: "Missing or invalid traffic access token" };
    }
    const upstream = sandbox.machine.dial(port).on("error", () => {});
    sandbox.connections.add(upstream);
    return { upstream: upstream.on("close", () => sandbox.connections.delete(upstream)) };
  }

  const server = createServer((incoming, response) => {
    const refuse = (error: { code: number; message: string }) =>
      void response.writeHead(error.code, { "content-type": "application/json" }).end(JSON.stringify(error));
    const target = route(incoming);
    if ("code" in target) return refuse(target);
    const { method, url: path, headers } = incoming;
    const outgoing = request({ method, path, headers, createConnection: () => target.upstream }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.on("error", () => response.destroy()).pipe(response);
    });
    outgoing.on("error", () =>
      response.headersSent ? response.destroy() : refuse({ code: 502, message: "Not open" }),
    );
    response.on("close", () => target.upstream.destroy());
    incoming.pipe(outgoing);
  });

  return server.on("upgrade", (incoming: IncomingMessage, client: Duplex) => {
    const refuse = (code?: number) => void client.end(`HTTP/1.1 ${code} Refused\r\nContent-Length: 0\r\n\r\n`);
    client.on("error", () => client.destroy());
    const { url: path, headers } = incoming;
    const target = headers.upgrade === "websocket" ? route(incoming) : { code: 400 };
    if ("code" in target) return refuse(target.code);
    request({ path, headers, createConnection: () => target.upstream })
      .on("error", () => refuse(502))
      .on("response", (answer) => refuse(answer.resume().statusCode))
      .on("upgrade", (answer, upstream, head) => {
        const lines = Object.entries(answer.headers).map(([name, value]) => `${name}: ${value}\r\n`);
        client.write(`HTTP/1.1 101 Switching Protocols\r\n${lines.join("")}\r\n`);
        client.write(head);
        upstream.on("close", () => client.end(() => client.destroy())).pipe(client, { end: false });
        client.on("close", () => upstream.destroySoon()).on("end", () => upstream.destroySoon());
        client.pipe(upstream, { end: false });
      })
      .end();
  });
}
