import { useState } from "react";
import { Button, ConfirmDialog, toast } from "@/components/ui";
import { useHabits } from "@/data/habits";

export function SampleNotice() {
  const { habits, removeSamples } = useHabits();
  const [open, setOpen] = useState(false);
  const names = habits.filter((h) => h.sample).map((h) => h.name);
  if (names.length === 0) return null;

  return (
    <div className="flex flex-wrap items-center justify-between gap-2 text-sm text-muted-foreground">
      <p>Includes sample habits and history.</p>
      <Button variant="outline" size="sm" onClick={() => setOpen(true)}>
        Remove samples
      </Button>
      <ConfirmDialog
        open={open}
        onOpenChange={setOpen}
        title="Remove the sample habits?"
        description={`This deletes ${names.join(", ")} and their ticks. Habits you added or edited stay.`}
        confirmLabel="Remove"
        destructive
        onConfirm={() => {
          removeSamples();
          toast("Samples removed");
        }}
      />
    </div>
  );
}
