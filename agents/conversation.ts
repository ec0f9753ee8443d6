import { z } from "zod";
import { ForgeError } from "../contracts/errors.ts";
import type { Forge } from "../features/forge.ts";
import type { CallProgress, InputMessage, ModelReply, ToolCall, ToolSpec } from "../features/gateway/types.ts";
import type { Role, ToolName } from "../features/roles/roles.ts";
import { untilCancelled } from "../features/runs/cancel.ts";
import { logEvent, type RunRef } from "../features/runs/events.ts";
import { TOOLS } from "../tools/tools.ts";
import { splitSummary } from "./replies.ts";
import { runStep, type Step } from "./steps.ts";

/** agent-kit fails a run on a tool that it does not know, so such calls are handed to it under this name. */
export const UNKNOWN_TOOL = "unknownTool";

/** What agent-kit passes to a tool's handler in place of bare arguments. */
export interface KeyedCall {
  key: string;
  call: ToolCall;
}

/** The parts of a Chat Completions request that agent-kit writes. */
export interface ChatRequest {
  messages: { role: "system" | "user" | "assistant" | "tool"; content: string; tool_call_id?: string }[];
}

/** One task's exchange with a model. It turns agent-kit's requests into gateway calls, and stored replies back. */
export class Conversation {
  readonly #forge: Forge;
  readonly #run: RunRef;
  readonly #role: Role;
  readonly #task: string;
  #turn = 0;
  #messagesSent = 0;
  /** The reply that agent-kit is acting on. */
  lastReply: ModelReply | undefined;

  constructor(forge: Forge, run: RunRef, role: Role, task: string) {
    this.#forge = forge;
    this.#run = run;
    this.#role = role;
    this.#task = task;
  }

  async answer(step: Step, request: ChatRequest): Promise<unknown> {
    const key = { runId: this.#run.id, transcript: `${this.#run.attempt}/${this.#task}`, turn: this.#turn++ };
    const occasion = `${key.transcript}/${key.turn}`;
    const input = request.messages.slice(this.#messagesSent).flatMap(toInput);
    this.#messagesSent = request.messages.length;

    const { db, gateway } = this.#forge;
    await runStep(step, `model-${key.turn}`, () =>
      untilCancelled(this.#forge, this.#run, async (signal) => {
        await logEvent(db, this.#run, `${occasion}/started`, { type: "model.started", role: this.#role.id });
        await gateway.call({
          ...key,
          ownerId: this.#run.ownerId,
          role: this.#role.id,
          task: this.#task,
          system: request.messages[0]?.content ?? "",
          tools: this.#role.tools.map(specOf),
          input,
          signal,
          // Progress that cannot be logged is no reason to hang up on a reply that is being paid for.
          onProgress: (progress) => this.#report(occasion, progress).catch(() => {}),
        });
        const { said } = splitSummary((await gateway.reply(key)).text);
        if (said) await logEvent(db, this.#run, `${occasion}/said`, { type: "message", text: said });
      }),
    );

    const reply = await gateway.reply(key);
    if (reply.finish === "refused") {
      throw new ForgeError("model_rejected", `The model declined this request. ${reply.text.slice(0, 500)}`.trim());
    }
    this.lastReply = reply;
    return this.#toCompletion(reply, occasion);
  }

  #report(occasion: string, progress: CallProgress): Promise<void> {
    const { db } = this.#forge;
    if (progress.type === "writing") {
      const { path } = progress;
      return logEvent(db, this.#run, `${occasion}/writing/${JSON.stringify(path.slice(0, 300))}`, {
        type: "model.writing",
        path,
      });
    }
    const { retry, reason, waitMs } = progress;
    return logEvent(db, this.#run, `${occasion}/retry/${retry}`, { type: "model.retrying", reason, waitMs });
  }

  #toCompletion({ text, calls }: ModelReply, occasion: string): unknown {
    const toolCalls = calls.map((call, index) => ({
      id: call.id,
      function: {
        name: this.#role.tools.find((name) => name === call.name) ?? UNKNOWN_TOOL,
        arguments: JSON.stringify({ key: `${occasion}/${index}`, call } satisfies KeyedCall),
      },
    }));
    return { choices: [{ message: { role: "assistant", content: text, tool_calls: toolCalls } }] };
  }
}

/** The gateway has the system prompt and the model's own turns already. */
function toInput({ role, content, tool_call_id }: ChatRequest["messages"][number]): InputMessage[] {
  if (role === "user") return [{ role, text: content }];
  // agent-kit wraps what a handler returns.
  if (role === "tool") return [{ role, callId: tool_call_id ?? "", text: JSON.parse(content).data }];
  return [];
}

function specOf(name: ToolName): ToolSpec {
  const { description, parameters, writes } = TOOLS[name];
  const { $schema: _, ...schema } = z.toJSONSchema(parameters);
  return { name, description, parameters: schema, writes };
}
