import type { Completion, ReplyPart } from "../../adapters/providers/types.ts";
import type { Model } from "../models/facts.ts";
import { fileBlocks } from "./text-files.ts";
import type { ToolSpec } from "./types.ts";

const WRITING_TOOL = "createOrUpdateFiles";
const CALL_START = /\{\s*"(?:name|type|function|tool)"\s*:|<function=([\w.-]+)>/g;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|["{}]/gs;
const XML_PARAMETER = /<parameter=(\w+)>\n?(.*?)\n?<\/parameter>/gs;
/** What is left around a call once it has been taken out. */
const WRAPPERS =
  /<\/?(?:tool_calls?|tools)>|\[TOOL_CALLS\][\s[\],]*|<\|python_tag\|>|```\w*[\s[\],]*```|^[ \t[\],]+$/gm;

/** A call that a model wrote as text, and where in the text. */
interface TextCall {
  name: string;
  /** JSON, or else what the model wrote in its place. */
  input: string;
  start: number;
  end: number;
}

/** Turns calls that arrived as text into real ones. Hosted models do not make this slip, so theirs is left alone. */
export function recoverCalls(
  completion: Completion,
  { small, takesTools, info }: Model,
  tools: ToolSpec[],
): Completion {
  const { parts } = completion;
  const liable = small || !takesTools || info.provider === "ollama" || info.provider === "compatible";
  if (!liable || tools.length === 0 || parts.some(({ type }) => type === "tool-call")) return completion;

  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  let calls = writtenCalls(text, tools);
  if (calls.length === 0 && small && tools.some(({ name }) => name === WRITING_TOOL)) {
    calls = fileBlocks(text).map(({ file, ...place }) => ({
      ...place,
      name: WRITING_TOOL,
      input: JSON.stringify({ files: [file] }),
    }));
  }
  if (calls.length === 0) return completion;

  const around = [0, ...calls.map(({ end }) => end)].map((from, index) => text.slice(from, calls[index]?.start));
  const recovered: ReplyPart[] = [
    ...parts.filter(({ type }) => type !== "text"),
    { type: "text", text: around.join("").replace(WRAPPERS, "").trim() },
    ...calls.map(({ name, input }): ReplyPart => ({ type: "tool-call", toolCallId: "", toolName: name, input })),
  ];
  return { ...completion, parts: recovered };
}

function writtenCalls(text: string, tools: ToolSpec[]): TextCall[] {
  const calls: TextCall[] = [];
  const starts = new RegExp(CALL_START);
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    const start = match.index;
    const end = match[1] ? endOfXml(text, start) : endOfJson(text, start);
    const call = match[1] ? readXml(match[1], text.slice(start, end), tools) : readJson(text.slice(start, end));
    if (call && tools.some(({ name }) => name === call.name)) calls.push({ ...call, start, end });
    starts.lastIndex = end;
  }
  return calls;
}

function endOfJson(text: string, start: number): number {
  const tokens = new RegExp(JSON_TOKEN);
  tokens.lastIndex = start;
  for (let depth = 0, token = tokens.exec(text); token && token[0] !== '"'; token = tokens.exec(text)) {
    depth += Number(token[0] === "{") - Number(token[0] === "}");
    if (depth === 0) return tokens.lastIndex;
  }
  return text.length;
}

function endOfXml(text: string, start: number): number {
  const close = text.indexOf("</function>", start);
  return close < 0 ? text.length : close + "</function>".length;
}

/** A call that is broken is still a call, so that the model is told what is wrong with it. */
function readJson(source: string): Pick<TextCall, "name" | "input"> | undefined {
  // Small models write a file's line breaks into the string as they are.
  const escaped = source.replace(JSON_TOKEN, (token) =>
    token.replace(/[\n\r\t]/g, (c) => JSON.stringify(c).slice(1, -1)),
  );
  try {
    const whole = JSON.parse(escaped);
    const call = typeof whole.function === "object" ? whole.function : whole;
    const given = call.arguments ?? call.parameters ?? call.args ?? call.input;
    const name = call.name ?? call.tool ?? call.function;
    // A tool's description, echoed back, is not a call of it.
    if (given === undefined || call.description !== undefined) return undefined;
    return { name, input: typeof given === "string" ? given : JSON.stringify(given) };
  } catch {
    const name = /^\{\s*"name"\s*:\s*"(\w+)"\s*,\s*"(?:arguments|parameters)"/.exec(source)?.[1];
    return name ? { name, input: source } : undefined;
  }
}

/** Qwen's form, in which a parameter that is not a string is written as JSON. */
function readXml(name: string, source: string, tools: ToolSpec[]): Pick<TextCall, "name" | "input"> {
  if (!source.endsWith("</function>")) return { name, input: source };
  const schemas = (tools.find((tool) => tool.name === name)?.parameters.properties ?? {}) as Record<
    string,
    { type?: string }
  >;
  const fields = [...source.matchAll(XML_PARAMETER)].map(
    ([, key = "", value = ""]) =>
      `"${key}":${(schemas[key]?.type ?? "string") === "string" ? JSON.stringify(value) : value}`,
  );
  return { name, input: `{${fields.join(",")}}` };
}
