import { renderPrompt } from "../../prompts/render.ts";
import type { Stack } from "../stacks/stack.ts";

export type ToolName = "terminal" | "createOrUpdateFiles" | "readFiles" | "editFile" | "listFiles" | "searchFiles";

/** A job that a model does. Its prompt is prompts/roles/ID.md. */
export interface Role {
  id: string;
  name: string;
  /** The model that a message or a project names is for such a role first. */
  writesCode: boolean;
  tools: ToolName[];
  /** The tools that a small model is offered, along with the prompt ID.small.md. */
  smallTools?: ToolName[];
  maxTurns: number;
}

export const CODER: Role = {
  id: "coder",
  name: "Senior Dev",
  writesCode: true,
  tools: ["terminal", "createOrUpdateFiles", "readFiles", "editFile", "listFiles", "searchFiles"],
  // A small model cannot quote a file exactly, so it writes files whole. Given a shell, it installs things instead.
  smallTools: ["createOrUpdateFiles", "readFiles", "searchFiles"],
  maxTurns: 20,
};

export const NAMER: Role = { id: "namer", name: "Namer", writesCode: false, tools: [], maxTurns: 1 };

export const ROLES: Role[] = [CODER, NAMER];

/** The same for every project of a stack, so that providers can cache it. */
export function systemPrompt(role: Role, stack: Stack, variant: "" | ".small" = ""): string {
  const variables = { maxTurns: role.maxTurns, stack: renderPrompt(`stacks/${stack.id}${variant}`) };
  return renderPrompt(`roles/${role.id}${variant}`, variables);
}
