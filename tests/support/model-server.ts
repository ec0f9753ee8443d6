import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface WireError {
  message: string;
  type?: string;
  param?: string | null;
  code?: string | number | null;
}

export interface Answer {
  text?: string;
  /** String arguments are sent as they are, so they can be malformed. An `id` of null is left out. */
  calls?: { name: string; arguments: unknown; id?: string | null }[];
  /** A Chat Completions finish reason, such as "length". */
  finish?: string;
  /** Drops the connection once this much text and arguments has been sent. */
  hangUpAfterChars?: number;
}

interface Refusal {
  status: number;
  error: WireError;
  headers?: Record<string, string>;
}

export type Reply = Answer | Refusal;

export interface ModelRequest<Body> {
  role: string;
  task: string | undefined;
  body: Body;
  /** The number of assistant messages so far. */
  turn: number;
  /** The text of all messages after the last assistant one. */
  lastText: string;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
}

export interface Server {
  /** Ends in /v1. */
  url: string;
  close(): Promise<void>;
}

export interface StandIn<Body> extends Server {
  /** The requests that passed validation, in order of arrival. */
  requests: ModelRequest<Body>[];
}

/** One of OpenAI's wire formats. */
export interface Protocol<Body> {
  path: string;
  /** Why OpenAI would answer 400, if it would. */
  objection(body: Body): string | undefined;
  position(body: Body): { turn: number; lastText: string };
  /** Each event's data, with the number of characters of the answer that it carries. */
  events(body: Body, answer: Answer, serial: number): Iterable<[data: unknown, chars: number]>;
}

const MODELS = ["gpt-5.2", "gpt-5.6-sol", "gpt-6-luna", "gpt-6.2-sol"];
export const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

export const countTokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
export const pieces = (text: string): string[] => text.match(/.{1,64}/gsu) ?? [];
export const argumentText = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

export function isJsonObject(text: string): boolean {
  try {
    return JSON.parse(text).constructor === Object;
  } catch {
    return false;
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export async function serve(handle: (request: IncomingMessage, response: ServerResponse) => unknown): Promise<Server> {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export async function serveProtocol<Body extends { model: string; stream?: boolean }>(
  protocol: Protocol<Body>,
  answer: (request: ModelRequest<Body>) => Reply | Promise<Reply>,
  apiKey: string | undefined,
): Promise<StandIn<Body>> {
  const requests: ModelRequest<Body>[] = [];

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse = (status: number, message: string, code: string | null = null): void =>
      sendJson(response, status, { error: { message, type: "invalid_request_error", param: null, code } });

    const given = incoming.headers.authorization?.replace(/^Bearer /, "") ?? "";
    if (apiKey && given !== apiKey) return refuse(401, `Incorrect API key provided: ${given}.`, "invalid_api_key");
    const route = `${incoming.method} ${incoming.url}`;
    if (route === "GET /v1/models") {
      return sendJson(response, 200, { object: "list", data: MODELS.map((id) => ({ id, object: "model" })) });
    }
    if (route !== `POST /v1${protocol.path}`) return refuse(404, `Invalid URL (${route})`);

    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const body = (await json(incoming)) as Body;
    if (!MODELS.includes(body.model)) return refuse(404, `The model ${body.model} does not exist.`, "model_not_found");
    const objection = body.stream ? protocol.objection(body) : "The stand-in answers only with a stream.";
    if (objection) return refuse(400, objection);

    const { "x-forge-role": role = "", "x-forge-task": task } = incoming.headers as Record<string, string | undefined>;
    const request = { role, task, body, ...protocol.position(body), signal: gone.signal };
    const serial = requests.push(request);
    const reply = await answer(request);
    if ("status" in reply) return sendJson(response, reply.status, { error: reply.error }, reply.headers);

    response.writeHead(200, { "content-type": "text/event-stream" });
    let sent = 0;
    for (const [data, chars] of protocol.events(body, reply, serial)) {
      sent += chars;
      if (sent > (reply.hangUpAfterChars ?? Infinity)) return void response.write("\n", () => response.destroy());
      response.write(`data: ${argumentText(data)}\n\n`);
    }
    response.end();
  }

  const server = await serve((incoming, response) =>
    handle(incoming, response).catch((error: unknown) => {
      // A 400 is not retried, so a test whose script throws fails at once and with the reason.
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { message: `The stand-in's script failed: ${String(error)}` } });
    }),
  );
  return { ...server, requests };
}
