import { ArrowDown, ArrowRight, ArrowUp, Pencil, Plus, Trash2 } from "lucide-react";
import { createPortal } from "react-dom";
import { Button, type MenuItem, toast } from "@/components/ui";
import { moveTask, useLabels, useMembers, useTasks } from "@/data/store";
import { COLUMNS, type ColumnId, type DropTarget, type Task } from "@/data/types";
import { cn } from "@/lib";
import { TaskCard } from "./TaskCard";
import { useCardDrag } from "./useCardDrag";

interface Props {
  visible: Task[];
  filtered: boolean;
  onOpen: (task: Task) => void;
  onAdd: (column: ColumnId) => void;
  onDelete: (task: Task) => void;
}

export function Board({ visible, filtered, onOpen, onAdd, onDelete }: Props) {
  const [, setTasks] = useTasks();
  const [members] = useMembers();
  const [labels] = useLabels();
  const move = (id: string, target: DropTarget) => setTasks((tasks) => moveTask(tasks, id, target));
  const { drag, startDrag } = useCardDrag(move);
  const dragged = visible.find((task) => task.id === drag?.id);

  function actionsFor(task: Task, index: number, cards: Task[]): MenuItem[] {
    const placeAbove = (position: number) =>
      move(task.id, { column: task.column, beforeId: cards[position]?.id ?? null });
    return [
      { label: "Edit card", icon: Pencil, onSelect: () => onOpen(task) },
      ...COLUMNS.filter((column) => column.id !== task.column).map((column) => ({
        label: `Move to ${column.name}`,
        icon: ArrowRight,
        onSelect: () => {
          move(task.id, { column: column.id, beforeId: null });
          toast.success(`Moved to ${column.name}`);
        },
      })),
      { label: "Move up", icon: ArrowUp, disabled: index === 0, onSelect: () => placeAbove(index - 1) },
      {
        label: "Move down",
        icon: ArrowDown,
        disabled: index === cards.length - 1,
        onSelect: () => placeAbove(index + 2),
      },
      { label: "Delete card", icon: Trash2, destructive: true, onSelect: () => onDelete(task) },
    ];
  }

  return (
    <div className="grid grid-cols-1 gap-3 sm:grid-cols-2 lg:grid-cols-4">
      {COLUMNS.map((column) => {
        const cards = visible.filter((task) => task.column === column.id);
        const target = drag && drag.target?.column === column.id ? drag.target : null;
        return (
          <section
            key={column.id}
            data-column={column.id}
            aria-label={column.name}
            className={cn(
              "min-w-0 rounded-xl p-2 transition-colors lg:min-h-[60vh]",
              target ? "bg-accent ring-1 ring-primary/40" : "bg-muted",
            )}
          >
            <header className="flex items-center gap-2 px-2 pt-1.5 pb-3 text-sm">
              <span className="size-2.5 rounded-full" style={{ background: column.color }} />
              <h2 className="font-semibold">{column.name}</h2>
              <span className="ml-auto text-muted-foreground tabular-nums">{cards.length}</span>
            </header>
            <ul className="grid grid-cols-1 gap-2">
              {cards.map((task, index) => (
                <li
                  key={task.id}
                  data-card={task.id}
                  onPointerDown={(event) => startDrag(event, task.id)}
                  className={cn("relative", drag?.id === task.id && "opacity-40")}
                >
                  {target?.beforeId === task.id && (
                    <span className="absolute inset-x-0 -top-[5px] h-0.5 rounded bg-primary" />
                  )}
                  <TaskCard
                    task={task}
                    members={members}
                    labels={labels}
                    actions={actionsFor(task, index, cards)}
                    onOpen={() => onOpen(task)}
                  />
                </li>
              ))}
            </ul>
            <div className={cn("my-[3px] h-0.5 rounded", target?.beforeId === null && "bg-primary")} />
            {cards.length === 0 && (
              <p className="mb-2 rounded-lg border border-dashed px-3 py-6 text-center text-sm text-muted-foreground">
                {filtered ? "No matching cards" : "No cards yet. Drop one here."}
              </p>
            )}
            <Button
              variant="ghost"
              size="sm"
              className="w-full justify-start text-muted-foreground"
              onClick={() => onAdd(column.id)}
            >
              <Plus /> Add card <span className="sr-only">to {column.name}</span>
            </Button>
          </section>
        );
      })}
      {drag &&
        dragged &&
        createPortal(
          <div
            inert
            className="pointer-events-none fixed z-50 rotate-2 rounded-lg shadow-xl"
            style={{ left: drag.left, top: drag.top, width: drag.width }}
          >
            <TaskCard task={dragged} members={members} labels={labels} />
          </div>,
          document.body,
        )}
    </div>
  );
}
