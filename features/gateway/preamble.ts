import { renderPrompt } from "../../prompts/render.ts";
import { type Model, SMALL_CONTEXT_TOKENS } from "../models/facts.ts";
import { hashOf } from "../revisions/tree.ts";
import { estimateTokens } from "./tokens.ts";
import type { ModelCall, ToolSpec } from "./types.ts";

/** What providers' templates say about tools in general. */
const TOOL_TEMPLATE_TOKENS = 300;

/** What goes ahead of the messages in every request. */
export interface Preamble {
  system: string;
  tools: ToolSpec[];
  tokens: number;
  small: boolean;
  /** Signed reasoning is accepted back only while this stays the same. */
  setup: string;
}

/**
 * A model that refuses tools is told of them in its prompt, and its calls are read from its text. If it is small too, it
 * is only distracted by them, and is left with code blocks for writing.
 */
export function preambleFor(
  { endpoint, takesTools, ...model }: Model,
  call: ModelCall,
  windowTokens: number,
): Preamble {
  const small = model.small || windowTokens < SMALL_CONTEXT_TOKENS;
  const given = (small && call.forSmallModels) || call;
  const offered = takesTools || !small ? given.tools : [];
  const specs = offered.map(({ name, description, parameters }) => ({ name, description, parameters }));
  const lines = specs.map((spec) => JSON.stringify(spec)).join("\n");
  const inPrompt = !takesTools && specs.length > 0;
  const system = inPrompt
    ? `${renderPrompt("messages/text-tools", { tools: lines })}\n\n${given.system}`
    : given.system;
  const tools = inPrompt ? [] : specs;
  return {
    system,
    tools,
    small,
    tokens: estimateTokens(system) + (tools.length > 0 ? estimateTokens(lines) + TOOL_TEMPLATE_TOKENS : 0),
    setup: hashOf(JSON.stringify([endpoint, system, tools])),
  };
}
