import type { ToolName } from "../features/roles/roles.ts";
import { createOrUpdateFiles } from "./create-or-update-files.ts";
import { editFile } from "./edit-file.ts";
import { listFiles } from "./list-files.ts";
import { readFiles } from "./read-files.ts";
import { searchFiles } from "./search-files.ts";
import { terminal } from "./terminal.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: Record<ToolName, Tool> = {
  terminal,
  createOrUpdateFiles,
  readFiles,
  editFile,
  listFiles,
  searchFiles,
};
