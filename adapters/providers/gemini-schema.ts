type Schema = Record<string, unknown>;

const PLAIN = ["type", "format", "title", "description", "enum", "required", "$id", "$ref", "$anchor"];
const BOUNDS = ["minItems", "maxItems", "minimum", "maximum"];
const NESTED = ["items", "prefixItems", "anyOf", "oneOf", "additionalProperties"];
const NAMED = ["properties", "$defs"];

/** Keeps the keywords that Gemini accepts. A tool validates its own input, so the other rules still hold. */
export function toGeminiSchema(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(toGeminiSchema);
  if (typeof schema !== "object" || schema === null) return schema;
  return Object.fromEntries(Object.entries(schema).flatMap(([keyword, value]) => convert(keyword, value)));
}

function convert(keyword: string, value: unknown): [string, unknown][] {
  if (keyword === "const") return [["enum", [value]]];
  if (keyword === "definitions") return convert("$defs", value);
  if (keyword === "$ref") return [[keyword, String(value).replace(/^#\/definitions\//, "#/$$defs/")]];
  if (PLAIN.includes(keyword) || BOUNDS.includes(keyword)) return [[keyword, value]];
  if (NESTED.includes(keyword)) return [[keyword, toGeminiSchema(value)]];
  if (!NAMED.includes(keyword)) return [];
  const members = Object.entries(value as Schema).map(([name, member]) => [name, toGeminiSchema(member)]);
  return [[keyword, Object.fromEntries(members)]];
}
