import { Leaf } from "lucide-react";
import { useState } from "react";
import { AddHabitButton } from "@/components/AddHabitButton";
import { HabitRow } from "@/components/HabitRow";
import { Heatmap } from "@/components/Heatmap";
import { SampleNotice } from "@/components/SampleNotice";
import { Button, Card, EmptyState, Progress } from "@/components/ui";
import { formatDay, lastDays, longDay, useToday } from "@/data/dates";
import { useHabits } from "@/data/habits";
import { counts, isDue, tally } from "@/data/stats";
import { cn } from "@/lib";

export default function Today() {
  const today = useToday();
  const { habits, active } = useHabits();
  const [picked, setPicked] = useState<string | null>(null);
  const day = picked ?? today;
  const select = (next: string) => setPicked(next === today ? null : next);

  // Archived habits still belong to the past days on which they were tracked.
  const listed = (d: string) => habits.filter((h) => !h.archivedOn || (d < h.archivedOn && counts(h, d)));
  const shown = listed(day);
  const { done, total } = tally(shown, day);
  const groups = [
    { title: "", items: shown.filter((h) => isDue(h, day)) },
    { title: "Not scheduled this day", items: shown.filter((h) => !isDue(h, day)) },
  ];

  return (
    <>
      <div className="mb-6 flex items-center justify-between gap-4">
        <div>
          <h1 className="text-3xl">{picked ? formatDay(day, { month: "short", day: "numeric" }) : "Today"}</h1>
          <p className="mt-1 text-sm text-muted-foreground">{longDay(day)}</p>
        </div>
        <AddHabitButton />
      </div>
      <div className="grid grid-cols-1 items-start gap-8 lg:grid-cols-2">
        <section aria-label="Checklist" className="space-y-5">
          <div className="grid grid-cols-7 gap-1">
            {lastDays(today, 7).map((d) => {
              const result = tally(listed(d), d);
              return (
                <button
                  key={d}
                  type="button"
                  aria-pressed={d === day}
                  onClick={() => select(d)}
                  className={cn(
                    "grid gap-0.5 rounded-xl border py-2 text-center transition-colors",
                    d === day ? "border-primary/50 bg-primary/10" : "border-transparent hover:bg-card",
                  )}
                >
                  <span className="text-xs text-muted-foreground">{formatDay(d, { weekday: "short" })}</span>
                  <span className="font-medium">{Number(d.slice(8))}</span>
                  <span className="text-[11px] tabular-nums text-primary">
                    {result.total ? `${result.done}/${result.total}` : "–"}
                  </span>
                </button>
              );
            })}
          </div>
          <div>
            <div className="mb-2 flex h-8 items-center justify-between gap-3 text-sm">
              <p aria-live="polite">
                {total === 0 ? "Nothing due" : done === total ? "All done. Rest easy." : `${done} of ${total} done`}
              </p>
              {picked && (
                <Button variant="outline" size="sm" onClick={() => setPicked(null)}>
                  Back to today
                </Button>
              )}
            </div>
            <Progress value={done} max={total || 1} label="Habits done" />
          </div>
          {active.length === 0 && (
            <EmptyState
              icon={Leaf}
              title="Start with one small thing"
              description="Choose Add habit, and it will be here to tick off each day."
            />
          )}
          {groups
            .filter((g) => g.items.length > 0)
            .map((group) => (
              <div key={group.title}>
                {group.title && <h2 className="mb-2 font-sans text-sm text-muted-foreground">{group.title}</h2>}
                <ul className="space-y-2">
                  {group.items.map((h) => (
                    <HabitRow key={h.id} habit={h} day={day} today={today} />
                  ))}
                </ul>
              </div>
            ))}
        </section>
        <div className="space-y-4">
          <Card className="p-4 sm:p-6">
            <h2 className="text-xl">Heatmap</h2>
            <p className="mb-5 mt-1 text-sm text-muted-foreground">
              Your last 16 weeks. Pick a day to open its checklist.
            </p>
            <Heatmap habits={habits} today={today} selected={day} onSelect={select} />
            <p className="mt-4 border-t pt-3 text-sm">
              {longDay(day)}: {total ? `${done} of ${total} done` : "nothing due"}
            </p>
          </Card>
          <SampleNotice />
        </div>
      </div>
    </>
  );
}
