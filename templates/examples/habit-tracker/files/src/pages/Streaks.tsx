import { Flame } from "lucide-react";
import { useState } from "react";
import { AddHabitButton } from "@/components/AddHabitButton";
import { Heatmap } from "@/components/Heatmap";
import { Button, Card, EmptyState, PageHeader } from "@/components/ui";
import { dayCount, longDay, useToday } from "@/data/dates";
import { type Habit, ICONS, useHabits } from "@/data/habits";
import { monthRate, streaks } from "@/data/stats";

function StreakCard({ habit, today }: { habit: Habit; today: string }) {
  const { toggle } = useHabits();
  const [picked, setPicked] = useState<string | null>(null);
  const day = picked ?? today;
  const { current, best } = streaks(habit, today);
  const Icon = ICONS[habit.icon];
  const figures = [
    { label: "Current streak", value: dayCount(current) },
    { label: "Best streak", value: dayCount(best) },
    { label: "Last 30 days", value: monthRate([habit], today) },
  ];

  return (
    <Card className="p-4 sm:p-6">
      <h2 className="flex items-center gap-2 text-xl">
        <Icon className="size-5 shrink-0 text-primary" />
        <span className="min-w-0 break-words">{habit.name}</span>
      </h2>
      <dl className="my-5 grid grid-cols-3 gap-2">
        {figures.map(({ label, value }) => (
          <div key={label} className="first:text-highlight">
            <dt className="text-xs text-muted-foreground">{label}</dt>
            <dd className="font-heading text-xl tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <Heatmap habits={[habit]} today={today} selected={day} onSelect={setPicked} />
      <div className="mt-4 flex items-center justify-between gap-3 border-t pt-3 text-sm">
        <span>{longDay(day)}</span>
        <Button variant="outline" onClick={() => toggle(habit.id, day)}>
          {habit.done.includes(day) ? "Untick" : "Tick off"}
        </Button>
      </div>
    </Card>
  );
}

export default function Streaks() {
  const today = useToday();
  const { active } = useHabits();
  return (
    <>
      <PageHeader title="Streaks" description="Each habit over the last 16 weeks." />
      {active.length === 0 && (
        <EmptyState icon={Flame} title="No streaks yet" description="Add a habit and tick it off to begin.">
          <AddHabitButton />
        </EmptyState>
      )}
      <div className="grid grid-cols-1 gap-4 md:grid-cols-2">
        {active.map((h) => (
          <StreakCard key={h.id} habit={h} today={today} />
        ))}
      </div>
    </>
  );
}
