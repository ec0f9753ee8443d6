import { z } from "zod";
import { type Call, demand } from "./model-protocol.ts";
import { demandGemini } from "./model-schemas.ts";

const object = z.record(z.string(), z.any());
const name = z.string().regex(/^[a-zA-Z_][a-zA-Z0-9_.:-]{0,127}$/, "Invalid function name.");
const id = z.string().optional();

const Part = z
  .strictObject({
    text: z.string(),
    thought: z.boolean(),
    thoughtSignature: z.string(),
    inlineData: z.strictObject({ mimeType: z.string(), data: z.string() }),
    functionCall: z.strictObject({ id, name, args: object.optional() }),
    functionResponse: z.strictObject({ id, name, response: object, parts: z.array(object).optional() }),
  })
  .partial();
const parts = z.array(Part).min(1, "contents.parts must not be empty.");

const Declaration = z.strictObject({
  name,
  description: z.string().optional(),
  parameters: object.optional(),
  parametersJsonSchema: object.optional(),
});

const Config = z.strictObject({
  maxOutputTokens: z.int().min(1),
  temperature: z.number().min(0).max(2),
  topP: z.number(),
  topK: z.number(),
  seed: z.int(),
  stopSequences: z.array(z.string()),
  responseMimeType: z.string(),
  responseSchema: object,
  responseJsonSchema: object,
  thinkingConfig: z
    .strictObject({ includeThoughts: z.boolean(), thinkingLevel: z.string(), thinkingBudget: z.int() })
    .partial(),
});

export const GeminiBody = z.strictObject({
  systemInstruction: z.strictObject({ role: z.string().optional(), parts }).optional(),
  contents: z.array(z.strictObject({ role: z.enum(["user", "model"]).optional(), parts })).min(1),
  tools: z.array(z.strictObject({ functionDeclarations: z.array(Declaration) })).optional(),
  toolConfig: z.strictObject({ functionCallingConfig: object }).optional(),
  safetySettings: z.array(object).optional(),
  generationConfig: Config.partial().optional(),
});
export type GeminiBody = z.infer<typeof GeminiBody>;

export const declarations = ({ tools = [] }: GeminiBody): z.infer<typeof Declaration>[] =>
  tools.flatMap((tool) => tool.functionDeclarations);

const FOREIGN_CALL = "skip_thought_signature_validator";

/** A signature is a nonce of four characters, then that nonce signed for the model and the key. */
export function thoughtSignature({ prompt }: Call<unknown>, nonce: string): string {
  return nonce + prompt.sign(nonce);
}

function demandHistory(call: Call<GeminiBody>): void {
  const { contents } = call.body;
  // Gemini asks for signatures only in the current turn, which starts at the user's last message with no result in it.
  const turn = contents.findLastIndex(
    ({ role, parts }) => role !== "model" && !parts.some((part) => part.functionResponse),
  );
  let awaited: string[] = [];
  for (const [index, { role, parts }] of contents.entries()) {
    const at = `contents[${index}]:`;
    for (const { thoughtSignature: signature, thought: _, ...content } of parts) {
      const fields = Object.values(content);
      demand(fields.length === 1 && (fields[0] || signature), `${at} a part must have exactly one non-empty field.`);
      const sound =
        !signature || signature === FOREIGN_CALL || signature === thoughtSignature(call, signature.slice(0, 4));
      demand(sound, "Corrupted thought signature.");
    }
    const answered = parts.flatMap((part) => part.functionResponse?.name ?? []);
    const unequal = `${at} the function response parts must match the function call parts of the turn just before.`;
    demand(answered.sort().join() === awaited.sort().join(), unequal);

    const calls = parts.filter((part) => part.functionCall);
    awaited = calls.map((part) => part.functionCall!.name);
    if (calls.length === 0) continue;
    const follows = role === "model" && index > 0 && contents[index - 1]?.role !== "model";
    demand(follows, `${at} a function call turn must come immediately after a user turn or a function response turn.`);
    const missing = `${at} Function call \`${awaited[0]}\` is missing a thought_signature in functionCall parts.`;
    demand(index < turn || calls[0]?.thoughtSignature, missing);
  }
  demand(contents.at(-1)?.role !== "model", "Requests ending with a model turn are not supported.");
}

export function checkGemini(call: Call<GeminiBody>): void {
  const { body, model, prompt } = call;
  const config = body.generationConfig ?? {};
  const names = new Set<string>();
  for (const tool of declarations(body)) {
    demand(!names.has(tool.name), `Duplicate function declaration found: ${tool.name}`);
    names.add(tool.name);
    demandGemini(tool.parameters, tool.parametersJsonSchema, tool.name);
  }
  demandGemini(config.responseSchema, config.responseJsonSchema, "generationConfig");
  const hasSchema = config.responseSchema ?? config.responseJsonSchema;
  demand(!hasSchema || config.responseMimeType === "application/json", "A response schema needs a JSON mime type.");
  const cap = config.maxOutputTokens ?? 0;
  demand(
    cap <= model.outputTokens,
    `maxOutputTokens is ${cap}, but the supported range ends at ${model.outputTokens}.`,
  );
  demandHistory(call);
  demand(
    prompt.tokens <= model.contextTokens,
    `The input token count (${prompt.tokens}) exceeds the maximum number of tokens allowed (${model.contextTokens}).`,
  );
}
