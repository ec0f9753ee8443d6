import { daysUntil } from "./dates";
import type { CardLabel, Named, Task } from "./types";

export interface Filters {
  query: string;
  assignee: string;
  label: string;
  due: string;
}

export const NO_FILTERS: Filters = { query: "", assignee: "", label: "", due: "" };

export const DUE_OPTIONS = [
  { value: "overdue", label: "Overdue" },
  { value: "today", label: "Due today" },
  { value: "week", label: "Due within 7 days" },
  { value: "none", label: "No due date" },
];

export const hasFilters = (filters: Filters) => Object.values(filters).some(Boolean);
export const isOverdue = (task: Task) => task.column !== "done" && task.due !== "" && daysUntil(task.due) < 0;

function matchesDue(task: Task, due: string): boolean {
  if (!due) return true;
  if (due === "none") return !task.due;
  if (due === "overdue") return isOverdue(task);
  if (!task.due) return false;
  const days = daysUntil(task.due);
  return due === "today" ? days === 0 : days >= 0 && days <= 7;
}

const matchesId = (ids: string[], wanted: string) =>
  !wanted || (wanted === "none" ? ids.length === 0 : ids.includes(wanted));

export function matches(task: Task, filters: Filters, members: Named[], labels: CardLabel[]): boolean {
  const text = [
    task.title,
    task.description,
    ...task.checklist.map((item) => item.text),
    ...members.filter((member) => task.assigneeIds.includes(member.id)).map((member) => member.name),
    ...labels.filter((label) => task.labelIds.includes(label.id)).map((label) => label.name),
  ]
    .join(" ")
    .toLowerCase();
  return (
    filters.query
      .toLowerCase()
      .split(/\s+/)
      .every((word) => text.includes(word)) &&
    matchesId(task.assigneeIds, filters.assignee) &&
    matchesId(task.labelIds, filters.label) &&
    matchesDue(task, filters.due)
  );
}
