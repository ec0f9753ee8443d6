import type { ModelMessage } from "ai";
import { type Completion, complete, type StreamingCall } from "../../adapters/providers/completion.ts";
import type { Endpoint } from "../../adapters/providers/providers.ts";
import { ForgeError } from "../../contracts/errors.ts";
import type { ModelCredentials, ModelStatus } from "../../contracts/models.ts";
import type { Db } from "../../db/database.ts";
import { type CredentialOptions, Credentials } from "./credentials.ts";
import { addEntry } from "./ledger.ts";
import { PathScanner } from "./paths.ts";
import { repair } from "./repair.ts";
import { PATIENCE, type Patience, persistently, withRetries } from "./retry.ts";
import { appendTurn, findReply, loadConversation } from "./transcript.ts";
import type { CallKey, ModelCall, ModelReply } from "./types.ts";

interface GatewayOptions extends CredentialOptions {
  patience?: Partial<Patience>;
}

/** The one way to a model. It owns keys, streaming, retries, the repair of replies, the transcript and the ledger. */
export class Gateway {
  readonly #db: Db;
  readonly #credentials: Credentials;
  readonly #patience: Patience;

  constructor(options: GatewayOptions) {
    this.#db = options.db;
    this.#credentials = new Credentials(options);
    this.#patience = { ...PATIENCE, ...options.patience };
  }

  /** Makes the call and stores its reply, unless one is stored already. */
  async call(call: ModelCall): Promise<void> {
    if (await findReply(this.#db, call)) return;
    const { source, endpoint } = await this.#credentials.resolve(call.ownerId);
    if (!source) {
      throw new ForgeError("model_not_configured", "No model is set up. Enter an API key, or set OPENAI_API_KEY.");
    }

    const { messages, callIds } = await loadConversation(this.#db, call);
    const completion = await this.#ask(endpoint, call, messages);
    const answer = repair(completion, callIds);

    const { ownerId, runId, transcript, turn, role } = call;
    const entry = { ownerId, runId, transcript, turn, role, model: endpoint.model, ...completion.charge };
    await persistently(call.signal, () =>
      this.#db.transaction(async (tx) => {
        // Of two callers that race, the one whose entry goes in supplies the reply.
        if (await addEntry(tx, entry)) await appendTurn(tx, call, answer);
      }),
    );
  }

  async reply(key: CallKey): Promise<ModelReply> {
    const reply = await findReply(this.#db, key);
    if (!reply) throw new ForgeError("not_found", "The model's reply is not stored. Its run may have been deleted.");
    return reply;
  }

  async status(ownerId: string): Promise<ModelStatus> {
    const { source, endpoint } = await this.#credentials.resolve(ownerId);
    return { source, model: endpoint.model, baseUrl: endpoint.provider === "openai" ? null : endpoint.baseUrl };
  }

  /** Tests the credentials, and stores them only if they work. */
  async saveCredentials(ownerId: string, credentials: ModelCredentials): Promise<ModelStatus> {
    await this.#credentials.save(ownerId, credentials);
    return this.status(ownerId);
  }

  #ask(endpoint: Endpoint, call: ModelCall, messages: ModelMessage[]): Promise<Completion> {
    const { system, tools, signal } = call;
    const headers = { "X-Forge-Role": headerValue(call.role), "X-Forge-Task": call.task && headerValue(call.task) };
    const request = { system, messages, tools, headers, signal, stallMs: this.#patience.stallMs };
    const reported = new Set<string>();
    const attempt = (): Promise<Completion> =>
      complete(endpoint, { ...request, onArguments: pathReporter(call, reported) });
    return withRetries(attempt, this.#patience, call);
  }
}

/** Reports the paths that one attempt's tool calls name, except those already `reported`. */
function pathReporter(
  call: ModelCall,
  reported: Set<string>,
): (streaming: StreamingCall, piece: string) => Promise<void> {
  const scanners = new Map<string, PathScanner>();
  return async ({ id, tool }: StreamingCall, piece: string): Promise<void> => {
    if (!call.tools.some(({ name, writes }) => writes && name === tool)) return;
    const scanner = scanners.get(id) ?? new PathScanner();
    scanners.set(id, scanner);
    for (const path of scanner.scan(piece)) {
      if (reported.has(path)) continue;
      reported.add(path);
      await call.onProgress?.({ type: "writing", path });
    }
  };
}

function headerValue(text: string): string {
  return text.slice(0, 200).replace(/[^\x20-\x7e]/g, "?");
}
