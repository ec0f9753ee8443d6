export const COLUMNS = [
  { id: "backlog", name: "Backlog", color: "var(--input)" },
  { id: "progress", name: "In progress", color: "var(--primary)" },
  { id: "review", name: "In review", color: "var(--warning)" },
  { id: "done", name: "Done", color: "var(--success)" },
] as const;

export type Column = (typeof COLUMNS)[number];
export type ColumnId = Column["id"];

export interface Named {
  id: string;
  name: string;
}

export interface CardLabel extends Named {
  color: string;
}

export interface ChecklistItem {
  id: string;
  text: string;
  done: boolean;
}

export interface Task {
  id: string;
  column: ColumnId;
  title: string;
  description: string;
  labelIds: string[];
  assigneeIds: string[];
  /** Local date as YYYY-MM-DD, or empty. */
  due: string;
  checklist: ChecklistItem[];
}

export interface DropTarget {
  column: ColumnId;
  /** The card to land above, or null for the end of the column. */
  beforeId: string | null;
}
