import { CalendarDays, GripVertical, ListChecks } from "lucide-react";
import { Avatar, Badge, Menu, type MenuItem } from "@/components/ui";
import { daysUntil, formatDue } from "@/data/dates";
import { isOverdue } from "@/data/filters";
import type { CardLabel, Named, Task } from "@/data/types";
import { cn } from "@/lib";

interface Props {
  task: Task;
  members: Named[];
  labels: CardLabel[];
  actions?: MenuItem[];
  onOpen?: () => void;
}

export function TaskCard({ task, members, labels, actions, onOpen }: Props) {
  const people = members.filter((member) => task.assigneeIds.includes(member.id));
  const tags = labels.filter((label) => task.labelIds.includes(label.id));
  const done = task.checklist.filter((item) => item.done).length;
  const overdue = isOverdue(task);
  const soon = task.column !== "done" && task.due !== "" && daysUntil(task.due) <= 1;

  return (
    <article className="relative grid grid-cols-1 gap-2.5 rounded-lg border bg-card p-3 shadow-xs transition-colors select-none hover:border-primary/50">
      <div className="flex items-start gap-1">
        <span
          data-grip
          aria-hidden="true"
          className="relative z-[1] -my-2 -ml-3 cursor-grab touch-none p-2.5 text-muted-foreground lg:pr-0.5 lg:pl-2"
        >
          <GripVertical className="size-4" />
        </span>
        <h3 className="min-w-0 flex-1 text-sm leading-5 font-medium">
          <button
            type="button"
            onClick={onOpen}
            className="w-full cursor-pointer text-left break-words after:absolute after:inset-0"
          >
            {task.title}
          </button>
        </h3>
        <div data-no-drag className="relative -my-1.5 -mr-1.5 min-w-8 shrink-0">
          {actions && <Menu label={`Actions for ${task.title}`} items={actions} variant="ghost" size="icon-sm" />}
        </div>
      </div>
      {tags.length > 0 && (
        <div className="flex flex-wrap gap-1.5">
          {tags.map((label) => (
            <span
              key={label.id}
              className="inline-flex max-w-full items-center gap-1.5 rounded px-1.5 py-0.5 text-xs font-medium"
              style={{ background: `color-mix(in srgb, ${label.color} 12%, transparent)` }}
            >
              <span className="size-1.5 shrink-0 rounded-full" style={{ background: label.color }} />
              <span className="truncate">{label.name}</span>
            </span>
          ))}
        </div>
      )}
      <div className="flex flex-wrap items-center gap-2 text-xs text-muted-foreground">
        {task.due && (
          <Badge variant={overdue ? "destructive" : soon ? "warning" : "outline"}>
            <CalendarDays className="size-3" />
            {overdue && "Overdue · "}
            {formatDue(task.due)}
          </Badge>
        )}
        {task.checklist.length > 0 && (
          <span
            className={cn(
              "inline-flex items-center gap-1 tabular-nums",
              done === task.checklist.length && "text-success",
            )}
          >
            <ListChecks className="size-3.5" />
            <span className="sr-only">Checklist</span>
            {done}/{task.checklist.length}
          </span>
        )}
        <div className="ml-auto flex flex-wrap gap-0.5">
          {people.length === 0 && "Unassigned"}
          {people.map((person) => (
            <Avatar key={person.id} name={person.name} className="size-6 text-[10px]" />
          ))}
        </div>
      </div>
    </article>
  );
}
