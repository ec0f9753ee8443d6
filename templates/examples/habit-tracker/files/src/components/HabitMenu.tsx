import { Archive, Pencil, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog, Menu, toast } from "@/components/ui";
import { type Habit, useHabits } from "@/data/habits";
import { HabitDialog } from "./HabitDialog";

export function HabitMenu({ habit }: { habit: Habit }) {
  const { archive, restore, remove } = useHabits();
  const [editing, setEditing] = useState(false);
  const [deleting, setDeleting] = useState(false);

  function onArchive() {
    archive(habit.id);
    toast(`${habit.name} archived`, { action: { label: "Undo", onClick: () => restore(habit.id) } });
  }
  function onRestore() {
    restore(habit.id);
    toast.success(`${habit.name} restored`);
  }

  return (
    <>
      <Menu
        label={`Options for ${habit.name}`}
        variant="ghost"
        size="icon"
        items={[
          { label: "Edit", icon: Pencil, onSelect: () => setEditing(true) },
          habit.archivedOn
            ? { label: "Restore", icon: RotateCcw, onSelect: onRestore }
            : { label: "Archive", icon: Archive, onSelect: onArchive },
          { label: "Delete", icon: Trash2, destructive: true, onSelect: () => setDeleting(true) },
        ]}
      />
      {editing && <HabitDialog habit={habit} onClose={() => setEditing(false)} />}
      <ConfirmDialog
        open={deleting}
        onOpenChange={setDeleting}
        title={`Delete ${habit.name}?`}
        description="Its whole history will be deleted too. This cannot be undone."
        confirmLabel="Delete"
        destructive
        onConfirm={() => {
          remove(habit.id);
          toast("Habit deleted");
        }}
      />
    </>
  );
}
