import { z } from "zod";
import { lenient } from "./lenient.ts";

const text = lenient(z.string());

/** One of the `details` that Google attaches to an error. */
const Detail = z.object({
  reason: text,
  retryDelay: text,
  violations: lenient(z.array(z.object({ quotaId: text, quotaValue: text }))),
});

const Fields = z.object({
  message: z.string(),
  type: text,
  code: lenient(z.union([z.string(), z.number()])),
  statusCode: lenient(z.number()),
  /** A list at Google, and an object at Anthropic. */
  details: lenient(z.array(Detail).or(z.object({ error_code: z.string() }).transform(toReason))),
  /** OpenRouter passes on the vendor's own error in `raw`. */
  metadata: lenient(z.object({ raw: z.unknown().optional() })),
  /** The window, at llama.cpp. */
  n_ctx: lenient(z.number()),
});

/** An error as providers write it, in a response's body or in a stream. */
export type WireError = z.infer<typeof Fields>;

/** Takes an error out of whatever wraps it: JSON text, a list, an envelope, or several of them. */
export function readError(body: unknown): WireError | undefined {
  if (typeof body === "string") return readText(body.trim());
  if (typeof body !== "object" || body === null) return undefined;
  if (Array.isArray(body)) return readError(body[0]);

  const { error, response, detail } = body as Record<string, unknown>;
  const own = Fields.safeParse(body).data;
  // Beside a message, an `error` that is text is only the status's name.
  const inner = own && typeof error === "string" ? undefined : readError(error ?? response ?? detail);
  if (inner || !own) return inner;
  const vendor = readError(own.metadata?.raw);
  return vendor ? { ...own, message: `${own.message}: ${vendor.message}` } : own;
}

function readText(body: string): WireError | undefined {
  try {
    return readError(JSON.parse(body));
  } catch {
    // A proxy's error page says nothing that its status does not.
    return body === "" || body.startsWith("<") ? undefined : { message: body };
  }
}

function toReason({ error_code }: { error_code: string }): z.infer<typeof Detail>[] {
  return [{ reason: error_code }];
}
