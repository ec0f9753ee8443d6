import { checkLint } from "../checks/lint.ts";
import { checkTypes } from "../checks/types.ts";
import { checkViteBuild } from "../checks/vite-build.ts";
import type { Stack } from "./stack.ts";

const react: Stack = {
  id: "react",
  serve: ({ tools }) => ["node", `${tools}/vite-serve.mjs`],
  warmUp: ({ tools }) => ["node", `${tools}/vite-serve.mjs`, "--warm-up"],
  serverConfig: /^(vite|postcss)\.config\.|^tsconfig.*\.json$/,
  checks: { types: checkTypes, lint: checkLint, build: checkViteBuild },
};

const STACKS = [react];

export const DEFAULT_STACK: Stack = react;

export function stackOf(project: { stack: string }): Stack {
  const stack = STACKS.find(({ id }) => id === project.stack);
  if (!stack) throw new Error(`Unknown stack ${project.stack}.`);
  return stack;
}
