import { Check, Flame } from "lucide-react";
import { type Habit, ICONS, useHabits } from "@/data/habits";
import { streaks } from "@/data/stats";
import { cn } from "@/lib";
import { HabitMenu } from "./HabitMenu";

export function HabitRow({ habit, day, today }: { habit: Habit; day: string; today: string }) {
  const { toggle } = useHabits();
  const done = habit.done.includes(day);
  const { current } = streaks(habit, today);
  const Icon = ICONS[habit.icon];

  return (
    <li
      className={cn(
        "flex items-center rounded-2xl border pr-2 transition-colors",
        done ? "border-primary/25 bg-primary/8" : "bg-card",
      )}
    >
      <button
        type="button"
        role="checkbox"
        aria-checked={done}
        onClick={() => toggle(habit.id, day)}
        className="flex min-w-0 flex-1 items-center gap-3 rounded-2xl p-3.5 text-left"
      >
        <span
          className={cn(
            "grid size-10 shrink-0 place-items-center rounded-full border-2 transition-colors",
            done ? "border-primary bg-primary text-primary-foreground" : "border-foreground/35 text-muted-foreground",
          )}
        >
          {done ? <Check className="size-5 animate-enter" /> : <Icon className="size-4" />}
        </span>
        <span className="min-w-0 flex-1">
          <span className="block break-words font-medium">{habit.name}</span>
          {habit.note && <span className="block break-words text-sm text-muted-foreground">{habit.note}</span>}
          <span
            className={cn("mt-1 flex items-center gap-1 text-xs", current ? "text-highlight" : "text-muted-foreground")}
          >
            <Flame className="size-3.5" /> {current ? `${current}-day streak` : "Ready for a new streak"}
          </span>
        </span>
      </button>
      <HabitMenu habit={habit} />
    </li>
  );
}
