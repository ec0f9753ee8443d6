import { posix } from "node:path";
import type { Node, ObjectExpression, Program } from "@babel/types";
import { callOf, nameOf, nodesIn, spanOf, stringOf } from "./syntax.ts";

export const VITE_CONFIG = /^vite(?:st)?\.config\.[cm]?[jt]s$/;

/** `pattern` and `target` may hold one `*`, as in tsconfig. With no target, where it leads is not known. */
export interface Alias {
  pattern: string;
  target?: string;
}

/** What can be told of a Vite config without running it. */
export interface ViteConfig {
  aliases: Alias[];
  /** Some aliases are computed, so any name could be one. */
  hasHiddenAliases: boolean;
  keys: string[];
  strings: string[];
  identifiers: string[];
  /** Where a plugin would go: just inside the list, or inside the config when that has no list. */
  pluginsAt?: { offset: number; inList: boolean; isEmpty: boolean };
}

export function readViteConfig(program: Program, nodes: Node[]): ViteConfig {
  const properties = nodes.filter((node) => node.type === "ObjectProperty");
  const aliases = properties.filter(({ key }) => nameOf(key) === "alias").flatMap(({ value }) => aliasesIn(value));
  const code = program.body.filter((node) => node.type !== "ImportDeclaration").flatMap(nodesIn);
  return {
    aliases: aliases.filter((alias) => alias !== undefined),
    hasHiddenAliases: aliases.includes(undefined),
    keys: properties.map(({ key }) => nameOf(key)),
    strings: code.flatMap((node) => stringOf(node) ?? []),
    identifiers: nodes.flatMap((node) => (node.type === "Identifier" ? node.name : [])),
    pluginsAt: placeForPlugins(program),
  };
}

function aliasesIn(value: Node): (Alias | undefined)[] {
  const alias = (name: string | undefined, replacement: Node | undefined): (Alias | undefined)[] => {
    if (!name) return [undefined];
    const target = folderOf(replacement);
    return [
      { pattern: name, target },
      { pattern: posix.join(name, "*"), target: target && posix.join(target, "*") },
    ];
  };
  if (value.type === "ObjectExpression") {
    return value.properties.flatMap((entry) =>
      entry.type === "ObjectProperty" && !entry.computed ? alias(nameOf(entry.key), entry.value) : [undefined],
    );
  }
  if (value.type !== "ArrayExpression") return [undefined];
  return value.elements.flatMap((entry) =>
    entry?.type === "ObjectExpression"
      ? alias(stringOf(property(entry, "find")), property(entry, "replacement"))
      : [undefined],
  );
}

/** Reads `"/src"`, `resolve(__dirname, "src")` and `fileURLToPath(new URL("./src", import.meta.url))`. */
function folderOf(node: Node | undefined): string | undefined {
  if (!node) return undefined;
  if (/^\/src\b/.test(stringOf(node) ?? "")) return posix.join(".", stringOf(node) ?? "");
  const { callee = "", args = [] } = callOf(node) ?? {};
  if (callee === "fileURLToPath") return folderOf(args[0]);
  if (callee !== "URL" && !/^(path\.)?(resolve|join)$/.test(callee)) return undefined;
  const parts = args.filter((part) => !/^(__dirname|\.dirname|\.url)$/.test(nameOf(part))).map(stringOf);
  return parts.every((part) => part !== undefined) ? posix.join(".", ...parts) : undefined;
}

function property(object: ObjectExpression, name: string): Node | undefined {
  return object.properties.filter((entry) => entry.type === "ObjectProperty").find(({ key }) => nameOf(key) === name)
    ?.value;
}

function placeForPlugins(program: Program): ViteConfig["pluginsAt"] {
  const config = configIn(program.body.find((node) => node.type === "ExportDefaultDeclaration")?.declaration);
  if (!config || config.properties.some((entry) => entry.type !== "ObjectProperty")) return undefined;
  const list = property(config, "plugins");
  if (!list) return { offset: spanOf(config).start + 1, inList: false, isEmpty: true };
  if (list.type !== "ArrayExpression") return undefined;
  const [first] = list.elements;
  return { offset: first ? spanOf(first).start : spanOf(list).start + 1, inList: true, isEmpty: !first };
}

function configIn(node: Node | null | undefined): ObjectExpression | undefined {
  if (node?.type === "ObjectExpression") return node;
  if (node?.type === "TSSatisfiesExpression") return configIn(node.expression);
  if (node?.type === "ArrowFunctionExpression") return configIn(node.body);
  const call = node && callOf(node);
  return call?.callee === "defineConfig" ? configIn(call.args[0]) : undefined;
}
