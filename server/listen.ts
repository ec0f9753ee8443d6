import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { ForgeError } from "../contracts/errors.ts";

/** Previews can set cookies for the whole site. However many they set, Forge must still answer. */
const MAX_HEADER_BYTES = 1024 * 1024;

export interface Handlers {
  request: RequestListener;
  upgrade(incoming: IncomingMessage, socket: Duplex, head: Buffer): void;
}

export interface Listener {
  /** An address that any program on this machine can use. */
  url: string;
  close(): void;
}

/** With no `host`, listens on both loopback addresses: a browser may pick either for `forge.localhost`. */
export async function listen(host: string | undefined, port: number, handlers: Handlers): Promise<Listener> {
  const servers: Server[] = [];
  const sockets = new Set<Duplex>();
  const close = (): void => {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  };
  const bind = async (address: string, number: number): Promise<number> => {
    const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, handlers.request).on("upgrade", handlers.upgrade);
    server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
    await once(server.listen(number, address), "listening");
    servers.push(server);
    return (server.address() as AddressInfo).port;
  };

  try {
    const bound = await bind(host ?? "127.0.0.1", port);
    if (host === undefined) {
      await bind("::1", bound).catch((error: NodeJS.ErrnoException) => {
        // Any other failure means that the machine has no IPv6.
        if (error.code === "EADDRINUSE") throw error;
      });
    }
    const local = host === undefined || host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
    return { url: `http://${isIPv6(local) ? `[${local}]` : local}:${bound}`, close };
  } catch (error) {
    close();
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") {
      throw new ForgeError(
        "port_taken",
        `Port ${port} is already in use. Stop what is using it, or set PORT to another, such as ${port + 1}.`,
      );
    }
    throw new ForgeError(
      "invalid_config",
      `Forge cannot listen on ${host ?? "loopback"}, port ${port} (${message}). Check HOST and PORT.`,
    );
  }
}
