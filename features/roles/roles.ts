import { renderPrompt } from "../../prompts/render.ts";
import type { Stack } from "../stacks/stack.ts";

export type ToolName = "terminal" | "createOrUpdateFiles" | "readFiles" | "editFile" | "listFiles" | "searchFiles";

/** A job that a model does. Its prompt is prompts/roles/ID.md. */
export interface Role {
  id: string;
  tools: ToolName[];
  maxTurns: number;
}

export const CODER: Role = {
  id: "coder",
  tools: ["terminal", "createOrUpdateFiles", "readFiles", "editFile", "listFiles", "searchFiles"],
  maxTurns: 20,
};

export const NAMER: Role = { id: "namer", tools: [], maxTurns: 1 };

/** The same for every project of a stack, so that providers can cache it. */
export function systemPrompt(role: Role, stack: Stack): string {
  return renderPrompt(`roles/${role.id}`, { maxTurns: role.maxTurns, stack: renderPrompt(`stacks/${stack.id}`) });
}
