import { eq } from "drizzle-orm";
import { complete } from "../../adapters/providers/completion.ts";
import { ProviderFailure } from "../../adapters/providers/failure.ts";
import type { Completion } from "../../adapters/providers/types.ts";
import { ForgeError } from "../../contracts/errors.ts";
import { projects } from "../../db/schema/projects.ts";
import { runs } from "../../db/schema/runs.ts";
import { chooseModel, type Wish } from "../models/choice.ts";
import { learnWindow, type Model } from "../models/facts.ts";
import type { Models } from "../models/models.ts";
import { explainMissing } from "../models/refusals.ts";
import { loadSetup } from "../models/setup.ts";
import { requireUnderCap } from "./cap.ts";
import { addEntry, chargeFor } from "./ledger.ts";
import { type Preamble, preambleFor } from "./preamble.ts";
import { Progress } from "./progress.ts";
import { repair } from "./repair.ts";
import { PATIENCE, type Patience, persistently, timeLimits, withRetries } from "./retry.ts";
import { recoverCalls } from "./text-calls.ts";
import { estimateTokens } from "./tokens.ts";
import { appendTurn, findTurn, loadHistory, type StoredTurn } from "./transcript.ts";
import type { CallKey, ModelCall, StoredReply } from "./types.ts";
import { doesNotFit, type FittedRequest, fitRequest, narrowed, tokensUsed, windowOf } from "./window.ts";

const MAX_NARROWINGS = 5;

interface Exchange {
  model: Model;
  preamble: Preamble;
  request: FittedRequest;
  completion: Completion;
}

/** The one way to a model. It owns streaming, retries, the repair of replies, the window, the cap and the ledger. */
export class Gateway {
  readonly #models: Models;
  readonly #patience: Patience;

  constructor(models: Models, patience: Partial<Patience> = {}) {
    this.#models = models;
    this.#patience = { ...PATIENCE, ...patience };
  }

  /** Makes the call and stores its reply, unless one is stored already. */
  async call(call: ModelCall): Promise<void> {
    const { db } = this.#models;
    if (await findTurn(db, call)) return;
    const history = await loadHistory(db, call);
    const progress = new Progress(call, this.#patience.quietMs);
    const exchange = await withRetries(() => this.#attempt(call, history, progress), this.#patience, call);
    await this.#store(call, history, exchange);
  }

  async reply(key: CallKey): Promise<StoredReply> {
    const { db } = this.#models;
    const turn = await findTurn(db, key);
    if (!turn) throw new ForgeError("not_found", "The model's reply is not stored. Its run may have been deleted.");
    return turn;
  }

  /** The model that the role's next call in this run would go to. */
  async modelFor(runId: string, role: Wish["role"]): Promise<Model & { capUsd: number }> {
    const [run] = await this.#models.db
      .select({ ownerId: runs.ownerId, capUsd: runs.capUsd, message: runs.model, project: projects.model })
      .from(runs)
      .innerJoin(projects, eq(projects.id, runs.projectId))
      .where(eq(runs.id, runId));
    if (!run) throw new ForgeError("not_found", "This run no longer exists.");
    return { ...(await chooseModel(await loadSetup(this.#models, run.ownerId), { role, ...run })), capUsd: run.capUsd };
  }

  /** The model is chosen anew for each attempt, so not even a retry goes elsewhere once the local model is on. */
  async #attempt(call: ModelCall, history: StoredTurn[], progress: Progress): Promise<Exchange> {
    const model = await this.modelFor(call.runId, call.role);
    if (model.info.provider !== "ollama") await requireUnderCap(this.#models.db, call.runId, model.capUsd);
    const last = history.at(-1);
    const sameModel = last?.model === model.info.ref;

    let windowTokens = Math.min(windowOf(model), sameModel ? last.windowTokens : Infinity);
    const refusals: ProviderFailure[] = [];
    for (;;) {
      const preamble = preambleFor(model, call, windowTokens);
      const request = fitRequest({ history, call, model, preamble }, windowTokens);
      if (!request) throw refusals[0] ?? doesNotFit(model, windowTokens);
      if (last && request.digest)
        await call.onProgress?.({ type: "compacted", reason: sameModel ? "length" : "model" });
      try {
        const completion = await progress.during(model.info.id, (listeners) =>
          complete(model.endpoint, {
            system: preamble.system,
            tools: preamble.tools,
            messages: request.messages,
            maxOutputTokens: request.maxOutputTokens,
            contextTokens: model.info.contextTokens ?? windowTokens,
            headers: { "X-Forge-Role": call.role.id, "X-Forge-Task": call.task && headerValue(call.task) },
            signal: call.signal,
            ...timeLimits(this.#patience, model.info.provider),
            ...listeners,
          }),
        );
        return { model, preamble, request, completion };
      } catch (error) {
        if (!(error instanceof ProviderFailure)) throw error;
        if (error.code === "model_not_found") throw explainMissing(this.#models, model.info, error);
        if (error.code !== "model_context_full" || refusals.push(error) > MAX_NARROWINGS) throw error;
        if (error.contextTokens) learnWindow(this.#models, model.endpoint, error.contextTokens);
        windowTokens = narrowed(request, error.contextTokens);
      }
    }
  }

  #store(call: ModelCall, history: StoredTurn[], { model, preamble, request, completion }: Exchange): Promise<void> {
    const earlierIds = history.flatMap(({ reply }) => reply.calls.map(({ id }) => id));
    const repaired = repair(recoverCalls(completion, model, call.tools), earlierIds);
    // A model that takes no tools sees its own text again, not the calls that were read from it.
    const { message } = model.takesTools ? repaired : repair(completion, earlierIds);
    const estimate = { inputTokens: request.inputTokens, outputTokens: estimateTokens(JSON.stringify(repaired.reply)) };
    const answered = {
      message,
      reply: repaired.reply,
      digest: request.digest,
      setup: preamble.setup,
      windowTokens: request.windowTokens,
      usedTokens: tokensUsed(request, completion.usage, estimate.outputTokens),
    };
    const { ownerId, runId, transcript, turn, role } = call;
    const entry = { ownerId, runId, transcript, turn, role: role.id, ...chargeFor(model, completion.usage, estimate) };
    return persistently(call.signal, () =>
      this.#models.db.transaction(async (tx) => {
        // Of two callers that race, the one whose entry goes in supplies the reply.
        if (await addEntry(tx, entry)) await appendTurn(tx, call, { ...answered, model: entry.model });
      }),
    );
  }
}

function headerValue(text: string): string {
  return text.slice(0, 200).replace(/[^\x20-\x7e]/g, "?");
}
