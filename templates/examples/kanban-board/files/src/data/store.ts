import { usePersistentState } from "@/lib";
import { seedLabels, seedMembers, seedTasks } from "./seed";
import type { CardLabel, ColumnId, DropTarget, Named, Task } from "./types";

export const useTasks = () => usePersistentState<Task[]>("board-cards", seedTasks);
export const useMembers = () => usePersistentState<Named[]>("board-members", seedMembers);
export const useLabels = () => usePersistentState<CardLabel[]>("board-labels", seedLabels);

export const newId = () => Date.now().toString(36) + Math.random().toString(36).slice(2, 8);

export function blankTask(column: ColumnId): Task {
  return { id: newId(), column, title: "", description: "", labelIds: [], assigneeIds: [], due: "", checklist: [] };
}

export function moveTask(tasks: Task[], id: string, target: DropTarget): Task[] {
  const task = tasks.find((item) => item.id === id);
  if (!task) return tasks;
  const next = tasks.filter((item) => item.id !== id);
  const index = next.findIndex((item) => item.id === target.beforeId);
  next.splice(index < 0 ? next.length : index, 0, { ...task, column: target.column });
  return next;
}
