import { z } from "zod";
import { digest } from "./model-prompt.ts";
import { type Call, demand, TOOL_NAME } from "./model-protocol.ts";
import { demandAnthropicStrict } from "./model-schemas.ts";

const object = z.record(z.string(), z.any());
const cache_control = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() }).nullish();
const words = z
  .string()
  .regex(/\S/, "text content blocks must contain non-whitespace text")
  .regex(/^\P{Surrogate}*$/u, "no low surrogate in string");
const toolId = z.string().regex(/^[a-zA-Z0-9_-]+$/);
const Text = z.strictObject({ type: z.literal("text"), text: words, cache_control });
const Image = z.strictObject({ type: z.literal("image"), source: object, cache_control });
const Block = z.discriminatedUnion("type", [
  Text,
  Image,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: toolId,
    name: z.string().regex(TOOL_NAME),
    input: object,
    caller: object.optional(),
    cache_control,
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: toolId,
    content: z.union([z.string().regex(/^\P{Surrogate}*$/u), z.array(z.union([Text, Image]))]).optional(),
    is_error: z.boolean().optional(),
    cache_control,
  }),
]);
type Block = z.infer<typeof Block>;

export const blocks = (content: string | Block[]): Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;
const asBlocks = (content: unknown): unknown => (typeof content === "string" ? blocks(content) : content);

/** The 5.x models take no sampling settings and no thinking budget. */
export const MessagesBody = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  stream: z.boolean(),
  system: z.union([z.string(), z.array(Text)]).optional(),
  messages: z
    .array(
      z.strictObject({ role: z.enum(["user", "assistant"]), content: z.preprocess(asBlocks, z.array(Block).min(1)) }),
    )
    .min(1),
  tools: z
    .array(
      z.strictObject({
        name: z.string().regex(TOOL_NAME),
        description: z.string().optional(),
        input_schema: z.looseObject({ type: z.literal("object") }),
        strict: z.boolean().optional(),
        eager_input_streaming: z.boolean().optional(),
        cache_control,
      }),
    )
    .optional(),
  tool_choice: z.looseObject({ type: z.enum(["auto", "none", "any", "tool"]) }).optional(),
  thinking: z
    .strictObject({
      type: z.enum(["adaptive", "disabled"]).optional(),
      display: z.string().optional(),
      block_binding: z.strictObject({ prefix_mismatch_behavior: z.enum(["error", "drop_block"]) }).optional(),
    })
    .optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: object }).optional(),
    })
    .optional(),
  stop_sequences: z.array(z.string()).optional(),
  metadata: object.optional(),
  cache_control,
});
export type MessagesBody = z.infer<typeof MessagesBody>;

const BINDING_BETA = "thinking-binding-controls-2026-08-01";

/** It has three parts: for the thinking, for the model and the key, and for all that precedes the message. */
export function claudeSignature({ prompt }: Call<unknown>, thinking: string, index?: number): string {
  return [digest(thinking), prompt.sign(thinking), prompt.binding(index)].join(".");
}

export function demandClaudeSignature(
  call: Call<unknown>,
  index: number,
  { thinking, signature }: { thinking: string; signature: string },
  bound = true,
): void {
  const [given, expected] = [signature, claudeSignature(call, thinking, index)].map((whole) => whole.split("."));
  const [intact, own, inPlace] = expected!.map((part, n) => part === given![n]);
  const invalid = `messages.${index}: Invalid \`signature\` in \`thinking\` block.`;
  demand(intact && given!.length === 3, invalid);
  if (own) demand(inPlace || !bound, `${invalid} The block is bound to a different conversation.`);
  else call.note(`messages.${index}: The thinking of another model or key was silently dropped.`);
}

function demandHistory(call: Call<MessagesBody>): void {
  const { messages, thinking } = call.body;
  const bound = thinking?.block_binding?.prefix_mismatch_behavior !== "drop_block";
  const seen = new Set<string>();
  let unanswered = new Set<string>();
  for (const [index, { role, content }] of messages.entries()) {
    const at = `messages.${index}:`;
    const calls: string[] = [];
    for (const block of blocks(content)) {
      const isResult = block.type === "tool_result";
      const misplaced = role === "user" ? ["tool_use", "thinking"] : ["tool_result", "image"];
      demand(!misplaced.includes(block.type), `${at} \`${block.type}\` blocks cannot be in a ${role} message.`);
      if (!isResult && unanswered.size > 0) break;
      if (isResult) {
        demand(unanswered.delete(block.tool_use_id), `${at} unexpected \`tool_use_id\`: ${block.tool_use_id}.`);
        demand(!block.is_error || block.content?.length, `${at} content cannot be empty if \`is_error\` is true.`);
      } else if (block.type === "tool_use") {
        demand(!seen.has(block.id), `${at} \`tool_use\` ids must be unique.`);
        seen.add(block.id);
        calls.push(block.id);
      } else if (block.type === "thinking") {
        demandClaudeSignature(call, index, block, bound);
      }
    }
    demand(unanswered.size === 0, `${at} \`tool_use\` ids without \`tool_result\` blocks immediately after.`);
    unanswered = new Set(calls);
    if (role === "user") continue;
    demand(index < messages.length - 1, "This model does not support assistant message prefill.");
    demand(blocks(content).at(-1)?.type !== "thinking", `${at} The final block cannot be \`thinking\`.`);
    // A history with no thinking is a fresh one, so only the reply that is being answered must keep its own.
    const lost = index === messages.length - 2 && blocks(content)[0]?.type !== "thinking";
    const modified = `${at} \`thinking\` blocks in the latest assistant message cannot be modified.`;
    demand(!lost || !call.prompt.hadReasoning(index, calls[0]), modified);
  }
}

export function checkMessages(call: Call<MessagesBody>): void {
  const { body, headers, model, prompt } = call;
  const { tools = [], thinking, max_tokens: cap } = body;
  demand(cap <= model.outputTokens, `max_tokens: ${cap} > ${model.outputTokens}, the maximum for ${model.id}`);
  if (!model.id.includes("haiku")) {
    demand(!["any", "tool"].includes(body.tool_choice?.type ?? ""), "tool_choice: forced tool use is not supported.");
    demand(thinking?.type !== "disabled", "thinking.type: 'disabled' is not supported for this model.");
  }
  const hasBeta = headers["anthropic-beta"]?.includes(BINDING_BETA);
  demand(!thinking?.block_binding || hasBeta, "thinking.block_binding: Extra inputs are not permitted");
  const marks = JSON.stringify(body).split('"cache_control":{').length - 1;
  demand(marks <= 4, `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`);

  demand(new Set(tools.map(({ name }) => name)).size === tools.length, "tools: Tool names must be unique.");
  for (const { name, input_schema: schema, strict } of tools) {
    demand(
      !(schema.anyOf ?? schema.oneOf ?? schema.allOf),
      `${name}: input_schema cannot be a union at the top level.`,
    );
    if (strict) demandAnthropicStrict(schema, name);
  }
  if (body.output_config?.format) demandAnthropicStrict(body.output_config.format.schema, "output_config.format");
  demandHistory(call);
  const { contextTokens } = model;
  demand(prompt.tokens <= contextTokens, `prompt is too long: ${prompt.tokens} tokens > ${contextTokens} maximum`);
}
