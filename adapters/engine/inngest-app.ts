import { type Inngest, InngestCommHandler, type InngestFunction } from "inngest";
import type { InngestSettings } from "./inngest-settings.ts";

/** A call carries the results of its run's steps, which in Forge are little more than ids. */
export const MAX_CALL_BYTES = 8 * 1024 * 1024;

type Call = [request: Request, body: string];

export function refusal(status: number, message: string): Response {
  return Response.json({ message }, { status });
}

async function readBody(request: Request): Promise<string | undefined> {
  if (Number(request.headers.get("content-length")) > MAX_CALL_BYTES) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size > MAX_CALL_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

/** The functions, behind the SDK's serve handler, for requests that an Inngest server has signed. */
export class SignedApp extends InngestCommHandler<Call, Response> {
  /** Set here because the constructor's option gives way to INNGEST_STREAMING. */
  protected override readonly streaming = false;
  readonly #handle = this.createHandler();
  readonly #url: URL;

  constructor(client: Inngest.Like, functions: InngestFunction.Like[], settings: InngestSettings) {
    const url = new URL(settings.INNGEST_SERVE_PATH ?? "/api/inngest", settings.INNGEST_SERVE_ORIGIN);
    super({
      frameworkName: "forge",
      client,
      functions,
      // With these fixed, no request can have the app registered at an address of its choosing.
      serveOrigin: url.origin,
      servePath: url.pathname,
      enableUnauthedSync: false,
      handler: (request: Request, body: string) => ({
        method: (): string => request.method,
        url: (): URL => new URL(request.url),
        body: (): string => body,
        headers: (name: string): string | null => request.headers.get(name),
        env: (): Record<string, string> => ({ ...settings, INNGEST_STREAMING: "false" }),
        transformResponse: ({ body, status, headers }): Response => new Response(body, { status, headers }),
      }),
    });
    this.#url = url;
  }

  /** What the server is to know of the functions, and where it is to call them. */
  get registration(): unknown {
    return this.registerBody({ url: this.#url, deployId: undefined });
  }

  async answer(request: Request): Promise<Response> {
    if (!request.headers.has("x-inngest-signature")) return refusal(401, "Unauthorized");
    const body = await readBody(request);
    if (body === undefined) return refusal(413, `A call may hold ${MAX_CALL_BYTES} bytes at most.`);
    try {
      return await this.#handle(request, body);
    } catch (error) {
      // The SDK parses a body before it checks the signature.
      if (error instanceof SyntaxError) return refusal(401, "Unauthorized");
      throw error;
    }
  }
}
