import { demand } from "./model-protocol.ts";

// biome-ignore lint/suspicious/noExplicitAny: a client may send anything as a schema
export type Schema = Record<string, any>;

const words = (text: string): string[] => text.split(" ");
const COMMON = "type title description enum items anyOf properties required format minItems";
const FORMATS = words("date-time time date duration email hostname ipv4 ipv6 uuid");
const KEYWORDS = {
  openai: words(
    `${COMMON} $schema $defs definitions $ref const default additionalProperties pattern minLength maxLength maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`,
  ),
  anthropic: words(`${COMMON} $schema $defs definitions $ref const default additionalProperties pattern allOf`),
  geminiJson: words(
    `${COMMON} $id $defs $ref $anchor additionalProperties prefixItems maxItems minimum maximum oneOf propertyOrdering`,
  ),
  geminiOpenApi: words(
    `${COMMON} nullable default example pattern minLength maxLength maxItems minimum maximum minProperties maxProperties propertyOrdering`,
  ),
};

function* walk(schema: Schema, path: string, depth = 1): Iterable<[node: Schema, path: string, depth: number]> {
  yield [schema, path, depth];
  for (const keyword of words("properties $defs definitions anyOf oneOf allOf prefixItems")) {
    for (const [name, child] of Object.entries<Schema>(schema[keyword] ?? {})) {
      yield* walk(child, `${path}.${keyword}.${name}`, depth + Number(keyword === "properties"));
    }
  }
  for (const keyword of ["items", "additionalProperties"]) {
    if (typeof schema[keyword] === "object") yield* walk(schema[keyword], `${path}.${keyword}`, depth);
  }
}

function demandKeywords(node: Schema, path: string, allowed: string[]): void {
  const unknown = Object.keys(node).find((keyword) => !allowed.includes(keyword));
  demand(!unknown, `Invalid schema at ${path}: '${unknown}' is not permitted.`);
}

const is = (node: Schema, type: string): boolean => [node.type].flat().includes(type);

function demandClosed(node: Schema, path: string, formats: string[]): void {
  const at = `Invalid schema at ${path}:`;
  demand(node.type ?? node.anyOf ?? node.allOf ?? node.$ref, `${at} it must have a 'type'.`);
  demand(!node.format || formats.includes(node.format), `${at} '${node.format}' is not a valid format.`);
  demand(!is(node, "object") || node.additionalProperties === false, `${at} 'additionalProperties' must be false.`);
}

export function demandOpenAiStrict(schema: Schema, name: string): void {
  demand(schema.type === "object" && !schema.anyOf, `Invalid schema at ${name}: the root must be an object.`);
  let [properties, values] = [0, 0];
  for (const [node, path, depth] of walk(schema, name)) {
    demandKeywords(node, path, KEYWORDS.openai);
    demandClosed(node, path, FORMATS);
    const names = Object.keys(node.properties ?? {});
    const optional = names.find((property) => !node.required?.includes(property));
    demand(!optional, `Invalid schema at ${path}: 'required' must include '${optional}'.`);
    demand(!is(node, "array") || node.items, `Invalid schema at ${path}: an array needs 'items'.`);
    demand(!is(node, "object") || depth <= 10, `Invalid schema at ${path}: over 10 levels of nesting.`);
    properties += names.length;
    values += node.enum?.length ?? 0;
  }
  demand(properties <= 5000 && values <= 1000, `Invalid schema at ${name}: too many properties or enum values.`);
}

function isRecursive(root: Schema, schema: Schema, trail: string[]): boolean {
  return [...walk(schema, "")].some(([{ $ref }]) => {
    if (!$ref) return false;
    const [, group, name] = $ref.split("/");
    return !group || trail.includes($ref) || isRecursive(root, root[group][name], [...trail, $ref]);
  });
}

export function demandAnthropicStrict(schema: Schema, name: string): void {
  for (const [node, path] of walk(schema, name)) {
    demandKeywords(node, path, KEYWORDS.anthropic);
    demandClosed(node, path, [...FORMATS, "uri"]);
    demand((node.minItems ?? 0) <= 1, `Invalid schema at ${path}: 'minItems' must be 0 or 1.`);
  }
  demand(!isRecursive(schema, schema, []), `Invalid schema at ${name}: recursion is not supported.`);
}

/** Gemini takes a schema in one of two dialects, each in a field of its own. */
export function demandGemini(openApi: Schema | undefined, json: Schema | undefined, name: string): void {
  demand(!(openApi && json), `${name}: only one of the two schema fields may be set.`);
  for (const [node, path] of json ? walk(json, name) : []) demandKeywords(node, path, KEYWORDS.geminiJson);
  for (const [node, path] of openApi ? walk(openApi, name) : []) {
    const at = `Invalid schema at ${path}:`;
    demandKeywords(node, path, KEYWORDS.geminiOpenApi);
    demand(!Array.isArray(node.type), `${at} 'type' cannot be a list.`);
    demand(node.type?.toLowerCase() !== "array" || node.items, `${at} an array needs 'items'.`);
    demand(!node.enum?.some((value: unknown) => typeof value !== "string"), `${at} 'enum' takes only strings.`);
    const undefinedName = node.required?.find((property: string) => !node.properties?.[property]);
    demand(!undefinedName, `${at} the required property '${undefinedName}' is not defined.`);
  }
}
