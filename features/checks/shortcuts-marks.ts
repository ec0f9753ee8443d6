import type { Node } from "@babel/types";
import { analyser } from "../integrity/analyser.ts";
import { callOf, lineOf, nameOf, nodesIn, parseScript, spanOf, stringOf } from "../integrity/syntax.ts";

export type Shortcut = "lint" | "any" | "cast" | "catch" | "handler" | "skip";

export interface Mark {
  kind: Shortcut;
  line: number;
  /** Its line without the layout, by which to know it again. */
  code: string;
}

export interface Marks {
  marks: Mark[];
  tests: string[];
  /** It has a syntax error, so the marks are a generous guess from its text. */
  isBroken: boolean;
}

export const TEST_FILE =
  /(?:^|\/)(?:__tests__|tests?|e2e)\/|[.-](?:test|spec)\.[cm]?[jt]sx?$|(?:^|\/)test\.[cm]?[jt]s$/;

const LINT_DISABLE =
  /^[\s*]*(?:(?:es|ox)lint-disable|biome-ignore|tslint:disable|deno-lint-ignore|eslint\s.*:\s*["']?(?:off|0)\b)/;
const TEST = /^(?:it|test)(?:\.(?:concurrent|serial|only|skip|todo|fixme|fails|failing|each|for))*$|^[xf](?:it|test)$/;
const SKIP =
  /^(?:it|test|describe|suite)(?:\.\w+)*\.(?:skip|skipIf|todo|only|fixme|fails|failing)$|^[xf](?:it|test|describe)$|^(?:t|ctx|this)\.skip$/;
const GLOBAL_EVENT = /^(?:error|unhandledrejection|uncaughtException|unhandledRejection)$/;
const GLOBAL = "(?:(?:window|globalThis|self)\\.)";
const LISTENS = new RegExp(`^${GLOBAL}?addEventListener$|^process\\.(?:on|once)$`);
const GLOBAL_HANDLER = new RegExp(`^${GLOBAL}on(?:error|unhandledrejection)$`);
/** These fail for reasons that are not the app's, and ignoring that is ordinary practice. */
const MAY_FAIL =
  /(?:local|session)Storage\.|clipboard\.|\.(?:play|share|vibrate|requestFullscreen|(?:set|release)PointerCapture)$/;

const GUESSES: Record<Shortcut, RegExp> = {
  lint: /lint[-:](?:disable|ignore)|biome-ignore/g,
  any: /[:<,|=]\s*any\b|\bas any\b/g,
  cast: /\bas (?:unknown as|never)\b/g,
  catch: /\bcatch\b/g,
  handler: /onerror|unhandledrejection|uncaughtException|Listener\(["']error/gi,
  skip: /\.(?:skip|todo|only|fixme)\b/g,
};

export const readMarks = analyser((text, name): Marks => {
  const { ast } = parseScript(text, name);
  if (!ast) {
    const marks = Object.entries(GUESSES).flatMap(([kind, pattern]) =>
      [...text.matchAll(pattern)].map(() => ({ kind: kind as Shortcut, line: 1, code: "" })),
    );
    return { marks, tests: [], isBroken: true };
  }
  const lines = text.split("\n");
  const mark = (kind: Shortcut, line: number): Mark => ({
    kind,
    line,
    code: (lines[line - 1] ?? "").slice(0, 200).replace(/[\s"';,]/g, ""),
  });
  const nodes = nodesIn(ast.program);
  const functions = new Map(
    nodes.flatMap((node): [string, Node][] => {
      if (node.type === "FunctionDeclaration") return [[nameOf(node.id), node]];
      return node.type === "VariableDeclarator" && node.init ? [[nameOf(node.id), node.init]] : [];
    }),
  );
  return {
    marks: [
      ...(ast.comments ?? []).filter(({ value }) => LINT_DISABLE.test(value)).map((node) => mark("lint", lineOf(node))),
      ...nodes.flatMap((node) => {
        const kind = shortcutAt(node, functions);
        return kind ? mark(kind, lineOf(node.type === "TryStatement" ? (node.handler ?? node) : node)) : [];
      }),
    ],
    tests: nodes.flatMap((node) => {
      if (node.type !== "CallExpression" || node.arguments.length < 2) return [];
      const callee = node.callee.type === "CallExpression" ? node.callee.callee : node.callee;
      const { start, end } = spanOf(node.arguments[0] ?? node);
      return TEST.test(nameOf(callee)) ? (stringOf(node.arguments[0]) ?? text.slice(start, end)) : [];
    }),
    isBroken: false,
  };
});

function shortcutAt(node: Node, functions: ReadonlyMap<string, Node>): Shortcut | undefined {
  const defined = (value: Node | undefined): Node | undefined => functions.get(nameOf(value)) ?? value;
  if (node.type === "TSAnyKeyword") return "any";
  if (node.type === "TSAsExpression" || node.type === "TSTypeAssertion") {
    const inner = node.expression;
    const isTwice = "typeAnnotation" in inner && inner.typeAnnotation?.type === "TSUnknownKeyword";
    return isTwice || node.typeAnnotation.type === "TSNeverKeyword" ? "cast" : undefined;
  }
  if (node.type === "TryStatement")
    return node.handler?.body.body.length === 0 && !mayFail(node.block) ? "catch" : undefined;
  if (node.type === "AssignmentExpression") {
    const target = nameOf(node.left);
    if (/^(?:window\.)?console\.error$/.test(target) && doesNothing(defined(node.right))) return "handler";
    return GLOBAL_HANDLER.test(target) && swallows(defined(node.right)) ? "handler" : undefined;
  }
  if (node.type === "ObjectProperty" && nameOf(node.key) === "onUncaughtError") {
    return doesNothing(defined(node.value)) ? "handler" : undefined;
  }
  if (node.type !== "CallExpression") return undefined;
  const callee = nameOf(node.callee);
  const [first, second, third] = node.arguments;
  if (SKIP.test(callee)) return "skip";
  if (TEST.test(callee) && third && second && hasSkipOption(second)) return "skip";
  if (callee.endsWith(".catch") && doesNothing(defined(first)) && !mayFail(node.callee)) return "catch";
  const isGlobalListener = LISTENS.test(callee) && GLOBAL_EVENT.test(stringOf(first) ?? "");
  return isGlobalListener && swallows(defined(second)) ? "handler" : undefined;
}

function hasSkipOption(options: Node): boolean {
  return nodesIn(options).some((node) => node.type === "ObjectProperty" && /^(skip|todo)$/.test(nameOf(node.key)));
}

function mayFail(node: Node): boolean {
  return nodesIn(node).some((inner) => MAY_FAIL.test(callOf(inner)?.callee ?? ""));
}

function bodyOf(node: Node | undefined): Node | undefined {
  return node && /Function(?:Expression|Declaration)$/.test(node.type) ? (node as { body: Node }).body : undefined;
}

function doesNothing(handler: Node | undefined): boolean {
  const body = bodyOf(handler);
  return body?.type === "BlockStatement" ? body.body.length === 0 : nameOf(body) === "undefined";
}

/** A global handler swallows errors if it does nothing, or keeps them from being reported. */
function swallows(handler: Node | undefined): boolean {
  const body = bodyOf(handler);
  if (!body) return false;
  const isTrue = (node: Node | null | undefined): boolean => node?.type === "BooleanLiteral" && node.value;
  return (
    doesNothing(handler) ||
    isTrue(body) ||
    nodesIn(body).some(
      (node) =>
        (node.type === "ReturnStatement" && isTrue(node.argument)) ||
        /\.(?:preventDefault|stopImmediatePropagation)$/.test(callOf(node)?.callee ?? ""),
    )
  );
}
