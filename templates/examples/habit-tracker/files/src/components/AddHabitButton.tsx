import { Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui";
import { HabitDialog } from "./HabitDialog";

export function AddHabitButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Plus /> Add habit
      </Button>
      {open && <HabitDialog onClose={() => setOpen(false)} />}
    </>
  );
}
