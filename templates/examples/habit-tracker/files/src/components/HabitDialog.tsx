import { type FormEvent, useState } from "react";
import { Button, Dialog, DialogFooter, Field, Input, toast } from "@/components/ui";
import { EVERY_DAY, WEEKDAYS } from "@/data/dates";
import { type Habit, ICONS, type IconName, useHabits } from "@/data/habits";

export function HabitDialog({ habit, onClose }: { habit?: Habit; onClose: () => void }) {
  const { habits, add, edit } = useHabits();
  const [name, setName] = useState(habit?.name ?? "");
  const [note, setNote] = useState(habit?.note ?? "");
  const [icon, setIcon] = useState<IconName>(habit?.icon ?? "Leaf");
  const [days, setDays] = useState(habit?.days ?? EVERY_DAY);
  const [tried, setTried] = useState(false);

  const twin = habits.find((h) => h.id !== habit?.id && h.name.toLowerCase() === name.trim().toLowerCase());
  let nameError: string | undefined;
  if (!name.trim()) nameError = "Give your habit a name.";
  else if (twin) nameError = `You already have ${twin.archivedOn ? "an archived" : "a"} habit with this name.`;

  function submit(event: FormEvent) {
    event.preventDefault();
    setTried(true);
    if (nameError || days.length === 0) return;
    const draft = { name: name.trim(), note: note.trim(), icon, days };
    if (habit) edit(habit.id, draft);
    else add(draft);
    toast.success(habit ? "Changes saved" : "Habit added");
    onClose();
  }

  return (
    <Dialog
      open
      onOpenChange={(open) => {
        if (!open) onClose();
      }}
      title={habit ? "Edit habit" : "Add habit"}
    >
      <form onSubmit={submit} className="grid gap-4" noValidate>
        <Field label="Name" error={tried ? nameError : undefined}>
          <Input value={name} maxLength={50} placeholder="Drink more water" onChange={(e) => setName(e.target.value)} />
        </Field>
        <Field label="Note (optional)">
          <Input
            value={note}
            maxLength={80}
            placeholder="A glass with every meal"
            onChange={(e) => setNote(e.target.value)}
          />
        </Field>
        <fieldset className="min-w-0">
          <legend className="mb-2 text-sm font-medium">Icon</legend>
          <div className="grid grid-cols-5 gap-2">
            {(Object.keys(ICONS) as IconName[]).map((key) => {
              const Icon = ICONS[key];
              return (
                <Button
                  key={key}
                  aria-label={key}
                  aria-pressed={key === icon}
                  variant={key === icon ? "default" : "outline"}
                  className="h-11 px-0"
                  onClick={() => setIcon(key)}
                >
                  <Icon />
                </Button>
              );
            })}
          </div>
        </fieldset>
        <fieldset className="min-w-0">
          <legend className="mb-2 text-sm font-medium">Repeat on</legend>
          <div className="grid grid-cols-7 gap-1">
            {WEEKDAYS.map((label, i) => {
              const on = days.includes(i);
              return (
                <Button
                  key={label}
                  aria-pressed={on}
                  variant={on ? "default" : "outline"}
                  className="h-11 px-0 text-xs"
                  onClick={() => setDays(EVERY_DAY.filter((d) => (d === i ? !on : days.includes(d))))}
                >
                  {label}
                </Button>
              );
            })}
          </div>
          {days.length === 0 ? (
            <p role="alert" className="mt-2 text-sm text-destructive">
              Choose at least one day.
            </p>
          ) : (
            <p className="mt-2 text-sm text-muted-foreground">Days off never break a streak.</p>
          )}
        </fieldset>
        <DialogFooter>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit">{habit ? "Save changes" : "Add habit"}</Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
