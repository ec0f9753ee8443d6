import { renderPrompt } from "../../prompts/render.ts";
import { clip, oneLine } from "../runs/clip.ts";
import { cutToTokens, estimateTokens } from "./tokens.ts";
import type { StoredTurn } from "./transcript.ts";
import type { InputMessage, ModelCall, ToolCall } from "./types.ts";

const MAX_LINE_CHARS = 240;
const MIN_PROGRESS_TOKENS = 200;
/** A digest that filled the window would have to be made again at the very next turn. */
const LOG_SHARE = 0.2;

/**
 * One message that stands for a whole conversation: its opening, which holds the user's instructions and is never cut,
 * a line for each thing done since, and the latest results. No model writes it, so it is free and the same on every
 * replay. Undefined when not even the instructions fit in `maxTokens`.
 */
export function writeDigest(history: StoredTurn[], call: ModelCall, maxTokens: number): string | undefined {
  const brief = (history[0]?.input ?? call.input).map(({ text }) => text).join("\n\n");
  const opening = estimateTokens(brief) <= maxTokens / 2 ? brief : (call.essentials ?? brief);
  if (history.length === 0) return estimateTokens(opening) <= maxTokens ? opening : undefined;

  const render = (log: string, latest: string): string => renderPrompt("messages/digest", { opening, log, latest });
  const room = maxTokens - estimateTokens(render("", ""));
  if (room < MIN_PROGRESS_TOKENS) return undefined;
  const log = describeWork(history, call.input, room * LOG_SHARE);
  return render(log, describeLatest(history.at(-1)?.reply.calls ?? [], call.input, room - estimateTokens(log)));
}

function describeWork(history: StoredTurn[], latest: InputMessage[], maxTokens: number): string {
  const lines = history.flatMap(({ reply }, turn) => {
    const results = history[turn + 1]?.input ?? latest;
    const done = reply.calls.map((call) => {
      const result = results.find((input) => input.role === "tool" && input.callId === call.id)?.text.trim() ?? "";
      const ending = call.name === "readFiles" ? "" : ` → ${logLine(result.slice(result.lastIndexOf("\n") + 1))}`;
      return `- ${describeCall(call)}${ending}`;
    });
    return reply.text.trim() ? [`- You said: ${logLine(reply.text)}`, ...done] : done;
  });
  let room = maxTokens - 10;
  const firstKept =
    1 +
    lines.findLastIndex((line) => {
      room -= estimateTokens(line) + 1;
      return room < 0;
    });
  return [...(firstKept > 0 ? [`- (${firstKept} earlier steps)`] : []), ...lines.slice(firstKept)].join("\n");
}

/** Short results are kept whole, and long ones share the rest. */
function describeLatest(calls: ToolCall[], input: InputMessage[], maxTokens: number): string {
  const texts = input.map((message) => {
    const call = message.role === "tool" && calls.find(({ id }) => id === message.callId);
    return call ? `## ${describeCall(call)}\n${message.text}` : message.text;
  });
  const kept: string[] = [];
  let room = maxTokens;
  for (const [rank, [index, text]] of [...texts.entries()].sort(([, a], [, b]) => a.length - b.length).entries()) {
    kept[index] = cutToTokens(text, Math.floor(room / (texts.length - rank)) - 2);
    room -= estimateTokens(kept[index]) + 2;
  }
  return kept.filter(Boolean).join("\n\n");
}

/** The contents of a file are left out: the project has them. */
function describeCall({ name, input }: ToolCall): string {
  const brief = JSON.stringify(input, (key, value) => (/^(content|oldText|newText)$/.test(key) ? undefined : value));
  return logLine(`${name} ${brief}`);
}

function logLine(text: string): string {
  return clip(oneLine(text), MAX_LINE_CHARS);
}
