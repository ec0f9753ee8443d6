import { AISDKError, APICallError } from "ai";
import { z } from "zod";
import { ForgeError } from "../../contracts/errors.ts";
import { type Endpoint, PROVIDERS } from "./providers.ts";

const MAX_DETAIL_CHARS = 600;
/** Anything shorter is a placeholder for a server that needs no key, and hiding it would garble the message. */
const MIN_SECRET_CHARS = 4;
const OUT_OF_CREDIT = /insufficient_quota|credit_balance_exhausted|(usage|spend)_limit_exceeded/;
const NEVER_FITS = /context_length_exceeded/;

const EXPLANATIONS = {
  model_key_rejected: ["rejected the API key", "Check the key, then enter it again or correct OPENAI_API_KEY."],
  model_out_of_credit: ["says the account is out of credit", "Add credit or raise the spending limit, then try again."],
  model_rejected: ["refused the request", "Check the model's name and the base URL, or change the request."],
  model_unavailable: ["is unavailable", "Check the connection and the base URL, or try again in a few minutes."],
} as const;

/**
 * A provider's failure, in its own words. Only `model_unavailable` is worth trying again.
 * It keeps no `cause`: the library's errors hold the whole request, and may quote the key.
 */
export class ProviderFailure extends ForgeError {
  readonly detail: string;
  readonly retryAfterMs: number | undefined;

  constructor(endpoint: Endpoint, code: keyof typeof EXPLANATIONS, said: string, retryAfterMs?: number) {
    const { apiKey = "" } = endpoint;
    const scrubbed = apiKey.length < MIN_SECRET_CHARS ? said : said.replaceAll(apiKey, "[key]");
    const detail = scrubbed.slice(0, MAX_DETAIL_CHARS).trim().replace(/\.?$/, ".");
    const [problem, advice] = EXPLANATIONS[code];
    super(code, `${PROVIDERS[endpoint.provider].label(endpoint)} ${problem}: ${detail} ${advice}`);
    this.detail = detail;
    this.retryAfterMs = retryAfterMs;
  }
}

/** An error as providers write it, in a response's body or in a stream. */
const WireError = z.object({
  message: z.string(),
  type: z.string().nullish(),
  code: z.union([z.string(), z.number()]).nullish(),
  statusCode: z.number().optional(),
});
type WireError = z.infer<typeof WireError>;

const Described = z.union([z.string().transform((message): WireError => ({ message })), WireError]);
const ErrorBody = z.union([z.object({ error: Described }).transform(({ error }) => error), Described]);

/** Sorts whatever the library threw or streamed. */
export function toFailure(endpoint: Endpoint, error: unknown): ProviderFailure {
  if (error instanceof ProviderFailure) return error;
  if (APICallError.isInstance(error) && error.statusCode !== undefined && error.statusCode >= 300) {
    const said = readBody(error.responseBody) ?? { message: error.message };
    return fromResponse(endpoint, error.statusCode, said, new Headers(error.responseHeaders));
  }
  if (error instanceof Error) return new ProviderFailure(endpoint, "model_unavailable", describeBreak(error));

  const said = ErrorBody.safeParse(error).data ?? { message: "The reply ended in an error" };
  const status = said.statusCode ?? Number(said.code);
  return fromResponse(endpoint, status >= 400 && status < 600 ? status : 500, said, new Headers());
}

export async function failureOfResponse(endpoint: Endpoint, response: Response): Promise<ProviderFailure> {
  const said = readBody(await response.text()) ?? { message: response.statusText };
  return fromResponse(endpoint, response.status, said, response.headers);
}

function fromResponse(endpoint: Endpoint, status: number, said: WireError, headers: Headers): ProviderFailure {
  const kind = `${said.type} ${said.code}`;
  const wait = retryAfterMs(headers);
  const message = said.message || `HTTP ${status}`;
  if (OUT_OF_CREDIT.test(kind) || (status === 402 && wait === undefined)) {
    return new ProviderFailure(endpoint, "model_out_of_credit", message);
  }
  if (status === 401) return new ProviderFailure(endpoint, "model_key_rejected", message);
  const passing = (status >= 500 || [402, 408, 409, 429].includes(status)) && !NEVER_FITS.test(kind);
  return new ProviderFailure(endpoint, passing ? "model_unavailable" : "model_rejected", message, wait);
}

function readBody(body = ""): WireError | undefined {
  try {
    return ErrorBody.safeParse(JSON.parse(body)).data;
  } catch {
    return undefined;
  }
}

function retryAfterMs(headers: Headers): number | undefined {
  const header = headers.get("retry-after") ?? "";
  const waits = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    header ? Number(header) * 1000 : Number.NaN,
    Date.parse(header) - Date.now(),
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** The innermost cause is the one that names a network fault: "connect ECONNREFUSED", not "fetch failed". */
function describeBreak(error: Error): string {
  if (AISDKError.isInstance(error) && !APICallError.isInstance(error)) return error.message;
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return cause instanceof Error ? describeBreak(cause) : `The connection failed (${error.message})`;
}
