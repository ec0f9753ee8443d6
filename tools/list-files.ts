import { z } from "zod";
import { projectPath } from "../features/revisions/paths.ts";
import type { Tree } from "../features/revisions/tree.ts";
import { renderPrompt } from "../prompts/render.ts";
import { defineTool, type ToolOutcome } from "./tool.ts";

const MAX_LISTED = 500;

export const folderParameter = z.string().optional().describe("Only this folder or file");

export function pathsUnder(tree: Tree, folder = ""): string[] {
  const trimmed = folder.replace(/\/+$/, "");
  if (trimmed === "" || trimmed === ".") return [...tree.keys()];
  const root = projectPath(trimmed);
  return [...tree.keys()].filter((path) => path === root || path.startsWith(`${root}/`));
}

export const listFiles = defineTool({
  description: renderPrompt("tools/listFiles"),
  parameters: z.object({ path: folderParameter }),
  subject: ({ path }): string => path ?? "",
  async run({ path }, { draft: { tree } }): Promise<ToolOutcome> {
    const paths = pathsUnder(tree, path);
    const lines = paths.slice(0, MAX_LISTED).map((file) => `${file} (${tree.get(file)?.size} bytes)`);
    if (paths.length > MAX_LISTED) lines.push(`… and ${paths.length - MAX_LISTED} more. List one folder to see them.`);
    return { text: lines.join("\n") || "No files there." };
  },
});
