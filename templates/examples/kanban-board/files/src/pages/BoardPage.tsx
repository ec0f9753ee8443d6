import { Plus, Search, X } from "lucide-react";
import { useState } from "react";
import { Board } from "@/components/Board";
import { TaskDialog } from "@/components/TaskDialog";
import { Button, EmptyState, Input, PageHeader, Select, toast } from "@/components/ui";
import { DUE_OPTIONS, type Filters, hasFilters, isOverdue, matches, NO_FILTERS } from "@/data/filters";
import { blankTask, useLabels, useMembers, useTasks } from "@/data/store";
import type { Named, Task } from "@/data/types";

const toOptions = (items: Named[], none: string) => [
  ...items.map(({ id, name }) => ({ value: id, label: name })),
  { value: "none", label: none },
];

export function BoardPage() {
  const [tasks, setTasks] = useTasks();
  const [members] = useMembers();
  const [labels] = useLabels();
  const [filters, setFilters] = useState(NO_FILTERS);
  const [editing, setEditing] = useState<Task | null>(null);

  const filter = (changes: Partial<Filters>) => setFilters({ ...filters, ...changes });
  const clear = () => setFilters(NO_FILTERS);
  const filtered = hasFilters(filters);
  const visible = tasks.filter((task) => matches(task, filters, members, labels));
  const done = tasks.filter((task) => task.column === "done").length;
  const isNew = !tasks.some((task) => task.id === editing?.id);

  function save(task: Task) {
    setTasks((all) => (isNew ? [...all, task] : all.map((other) => (other.id === task.id ? task : other))));
    setEditing(null);
    toast.success(
      isNew ? "Card created" : "Card saved",
      matches(task, filters, members, labels)
        ? undefined
        : { description: "Your filters are hiding it.", action: { label: "Show", onClick: clear } },
    );
  }

  function remove(task: Task) {
    const index = tasks.findIndex((other) => other.id === task.id);
    setTasks((all) => all.filter((other) => other.id !== task.id));
    setEditing(null);
    toast("Card deleted", {
      description: task.title,
      action: { label: "Undo", onClick: () => setTasks((all) => [...all.slice(0, index), task, ...all.slice(index)]) },
    });
  }

  return (
    <>
      <PageHeader
        title="Product board"
        description={`${tasks.length - done} open · ${tasks.filter(isOverdue).length} overdue · ${done} done`}
      >
        <Button onClick={() => setEditing(blankTask("backlog"))}>
          <Plus /> New card
        </Button>
      </PageHeader>
      <div role="search" className="mb-4 grid grid-cols-2 gap-2 md:grid-cols-5">
        <div className="col-span-2">
          <Input
            type="search"
            icon={Search}
            aria-label="Search cards"
            placeholder="Search cards"
            value={filters.query}
            onChange={(event) => filter({ query: event.target.value })}
          />
        </div>
        <Select
          aria-label="Filter by assignee"
          placeholder="All assignees"
          value={filters.assignee}
          onValueChange={(assignee) => filter({ assignee })}
          options={toOptions(members, "Unassigned")}
        />
        <Select
          aria-label="Filter by label"
          placeholder="All labels"
          value={filters.label}
          onValueChange={(label) => filter({ label })}
          options={toOptions(labels, "No label")}
        />
        <div className="col-span-2 md:col-span-1">
          <Select
            aria-label="Filter by due date"
            placeholder="Any due date"
            value={filters.due}
            onValueChange={(due) => filter({ due })}
            options={DUE_OPTIONS}
          />
        </div>
      </div>
      {filtered && (
        <div className="mb-3 flex items-center gap-3 text-sm text-muted-foreground">
          <p role="status">
            Showing {visible.length} of {tasks.length}
          </p>
          <Button variant="ghost" size="sm" onClick={clear}>
            <X /> Clear filters
          </Button>
        </div>
      )}
      {filtered && visible.length === 0 ? (
        <EmptyState icon={Search} title="No matching cards" description="Try another search, or clear the filters." />
      ) : (
        <Board
          visible={visible}
          filtered={filtered}
          onOpen={setEditing}
          onAdd={(column) => setEditing(blankTask(column))}
          onDelete={remove}
        />
      )}
      {editing && (
        <TaskDialog
          key={editing.id}
          task={editing}
          isNew={isNew}
          onSave={save}
          onDelete={() => remove(editing)}
          onClose={() => setEditing(null)}
        />
      )}
    </>
  );
}
