import type { ModelMessage } from "ai";
import { and, eq, lt, type SQL } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { turns } from "../../db/schema/gateway.ts";
import { runs } from "../../db/schema/runs.ts";
import type { Answer } from "./repair.ts";
import type { CallKey, InputMessage, ModelCall, ModelReply } from "./types.ts";

export interface Conversation {
  messages: ModelMessage[];
  /** The id of every tool call so far. */
  callIds: string[];
}

export async function findReply(db: Db, key: CallKey): Promise<ModelReply | undefined> {
  const [row] = await db
    .select({ reply: turns.reply })
    .from(turns)
    .where(and(inTranscript(key), eq(turns.turn, key.turn)));
  return row?.reply as ModelReply | undefined;
}

/** The request for a call: every earlier turn exactly as it was sent and answered, then the call's own input. */
export async function loadConversation(db: Db, call: ModelCall): Promise<Conversation> {
  const earlier = await db
    .select({ input: turns.input, message: turns.message })
    .from(turns)
    .where(and(inTranscript(call), lt(turns.turn, call.turn)))
    .orderBy(turns.turn);
  if (earlier.length !== call.turn) {
    throw new Error(`Turn ${call.turn} of "${call.transcript}" was called after only ${earlier.length} turns.`);
  }

  const toolNames = new Map<string, string>();
  for (const part of earlier.flatMap(({ message }) => (Array.isArray(message.content) ? message.content : []))) {
    if (part.type === "tool-call") toolNames.set(part.toolCallId, part.toolName);
  }
  const asSent = (input: InputMessage[]): ModelMessage[] => input.map((each) => toMessage(each, toolNames));
  const history = earlier.flatMap(({ input, message }) => [...asSent(input as InputMessage[]), message]);
  return { messages: [...history, ...asSent(call.input)], callIds: [...toolNames.keys()] };
}

/** Adds nothing when the run was deleted while the model was answering. */
export async function appendTurn(db: Db, call: ModelCall, answer: Answer): Promise<void> {
  const { ownerId, runId, transcript, turn, input } = call;
  const [run] = await db.select({ id: runs.id }).from(runs).where(eq(runs.id, runId)).for("key share");
  if (run) await db.insert(turns).values({ ownerId, runId, transcript, turn, input, ...answer });
}

function inTranscript({ runId, transcript }: CallKey): SQL | undefined {
  return and(eq(turns.runId, runId), eq(turns.transcript, transcript));
}

function toMessage(input: InputMessage, toolNames: Map<string, string>): ModelMessage {
  // Text that was cut to a length can end in half a surrogate pair, which providers refuse.
  const text = input.text.toWellFormed();
  if (input.role === "user") return { role: "user", content: text };
  const toolName = toolNames.get(input.callId);
  if (!toolName) throw new Error(`A tool result answers "${input.callId}", which the model never called.`);
  return {
    role: "tool",
    content: [{ type: "tool-result", toolCallId: input.callId, toolName, output: { type: "text", value: text } }],
  };
}
