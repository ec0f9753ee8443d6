import { type Inngest, InngestCommHandler, type InngestFunction } from "inngest";
import { type Reply, readReply, type SdkResponse } from "./embedded-replies.ts";
import type { RunState } from "./embedded-store.ts";

/** Only ever seen by the engine's own `fetch`. The reserved name could not resolve even if it got out. */
export const ORIGIN = "http://engine.invalid";

const DEFAULT_RETRIES = 4;
const SUPPORTED_OPTIONS = ["id", "name", "triggers", "steps"];

/** A function as the SDK registers it. */
export interface FunctionConfig {
  id: string;
  triggers: { event?: string; expression?: string }[];
  steps: { step: { retries?: { attempts: number } } };
}

interface SdkRequest {
  method: "PUT" | "POST";
  query?: Record<string, string>;
  body?: string;
}

class InProcessHandler extends InngestCommHandler<[SdkRequest], SdkResponse> {
  /** Set here because the constructor's option gives way to INNGEST_STREAMING. */
  protected override readonly streaming = false;
}

/** Refuses what would otherwise be ignored in silence. */
function assertSupported(config: FunctionConfig, isFailureHandler: boolean): void {
  const unsupported = Object.keys(config).filter((option) => !SUPPORTED_OPTIONS.includes(option));
  const plain = config.triggers.every(({ event, expression }) => event && !expression && !/^inngest\/|\*/.test(event));
  if (!plain && !isFailureHandler) unsupported.push("a trigger other than a plain event name");
  if (unsupported.length > 0) {
    throw new Error(
      `Function "${config.id}" uses ${unsupported.join(", ")}, which the embedded engine does not support.`,
    );
  }
}

/** The functions, behind the SDK's serve handler. It checks no signature, so it must never be put on a socket. */
export class App {
  readonly #serve: (request: SdkRequest) => Promise<SdkResponse>;
  readonly #configs = new Map<string, FunctionConfig>();

  constructor(client: Inngest.Like, functions: InngestFunction.Like[]) {
    this.#serve = new InProcessHandler({
      frameworkName: "forge",
      client,
      functions,
      serveOrigin: ORIGIN,
      servePath: "/",
      handler: ({ method, query, body }: SdkRequest) => ({
        method: (): string => method,
        url: (): URL => new URL(`/?${new URLSearchParams(query)}`, ORIGIN),
        body: (): string | undefined => body,
        headers: (): undefined => undefined,
        env: (): Record<string, string> => ({ INNGEST_STREAMING: "false" }),
        transformResponse: (response: SdkResponse): SdkResponse => response,
      }),
    }).createHandler();
  }

  /** Asks the SDK to describe its functions, which it does through the client's `fetch`, ending in `register`. */
  async sync(): Promise<void> {
    const { status, body } = await this.#serve({ method: "PUT" });
    if (status !== 200) throw new Error(`The functions could not be registered: ${body}`);
    const handlers = [...this.#configs.keys()].map((id) => this.failureHandlerOf(id));
    for (const config of this.#configs.values()) assertSupported(config, handlers.includes(config.id));
  }

  register(configs: FunctionConfig[]): void {
    for (const config of configs) this.#configs.set(config.id, config);
  }

  triggeredBy(eventName: string): string[] {
    return [...this.#configs.values()]
      .filter(({ triggers }) => triggers.some(({ event, expression }) => event === eventName && !expression))
      .map(({ id }) => id);
  }

  failureHandlerOf(functionId: string): string | undefined {
    const handler = this.#configs.get(`${functionId}-failure`);
    return handler?.triggers[0]?.event === "inngest/function.failed" ? handler.id : undefined;
  }

  maxAttempts(functionId: string): number {
    const config = this.#configs.get(functionId);
    return config ? 1 + (config.steps.step.retries?.attempts ?? DEFAULT_RETRIES) : 1;
  }

  /** Replays the function over its finished steps, to run the step named or else to learn what comes next. */
  async call({ run, steps }: RunState, attempt: number, stepId = "step"): Promise<Reply> {
    const finished = steps.filter(({ outcome }) => outcome);
    const body = JSON.stringify({
      event: run.event,
      events: [run.event],
      steps: Object.fromEntries(finished.map(({ id, outcome }) => [id, outcome])),
      ctx: {
        run_id: run.id,
        fn_id: run.functionId,
        qi_id: run.id,
        attempt,
        max_attempts: this.maxAttempts(run.functionId),
        // Left to itself the SDK would run a step that is already running, or charge it with the function's failures.
        disable_immediate_execution: finished.length < steps.length || attempt > 0,
        stack: { stack: finished.map(({ id }) => id), current: finished.length },
      },
    });
    return readReply(await this.#serve({ method: "POST", query: { fnId: run.functionId, stepId }, body }));
  }
}
