import { Fragment, type KeyboardEvent } from "react";
import { addDays, formatDay, longDay, WEEKDAYS, weekday } from "@/data/dates";
import type { Habit } from "@/data/habits";
import { tally } from "@/data/stats";
import { cn } from "@/lib";

const WEEKS = 16;
const SHADES = ["bg-foreground/8", "bg-primary/25", "bg-primary/45", "bg-primary/70", "bg-primary"];
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -7, ArrowRight: 7 };

interface Props {
  habits: Habit[];
  today: string;
  selected: string;
  onSelect: (day: string) => void;
}

export function Heatmap({ habits, today, selected, onSelect }: Props) {
  const start = addDays(today, -weekday(today) - (WEEKS - 1) * 7);
  const mondays = Array.from({ length: WEEKS }, (_, i) => addDays(start, i * 7));
  const focusable = selected < start ? today : selected;

  function move(event: KeyboardEvent<HTMLButtonElement>, day: string) {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const next = addDays(day, step);
    if (next < start || next > today) return;
    onSelect(next);
    event.currentTarget.parentElement?.querySelector<HTMLElement>(`[data-day="${next}"]`)?.focus();
  }

  return (
    <div>
      <div
        role="group"
        aria-label="Heatmap of the last 16 weeks"
        className="grid items-center gap-[3px] text-[11px] leading-none text-muted-foreground"
        style={{ gridTemplateColumns: `1.75rem repeat(${WEEKS}, minmax(0, 1fr))` }}
      >
        <span />
        {mondays.map((monday) => (
          <span key={monday} className="whitespace-nowrap pb-1">
            {Number(monday.slice(8)) <= 7 && formatDay(monday, { month: "short" })}
          </span>
        ))}
        {WEEKDAYS.map((name, row) => (
          <Fragment key={name}>
            <span>{row % 2 === 0 && name}</span>
            {mondays.map((monday) => {
              const day = addDays(monday, row);
              if (day > today) return <span key={day} />;
              const { done, total } = tally(habits, day);
              const level = done === 0 ? 0 : done === total ? 4 : Math.ceil((done / total) * 3);
              const label = `${longDay(day)}: ${total ? `${done} of ${total} done` : "nothing due"}`;
              return (
                <button
                  key={day}
                  type="button"
                  data-day={day}
                  title={label}
                  aria-label={label}
                  aria-pressed={day === selected}
                  tabIndex={day === focusable ? 0 : -1}
                  onClick={() => onSelect(day)}
                  onKeyDown={(event) => move(event, day)}
                  className={cn(
                    "aspect-square w-full rounded-[4px] transition-colors",
                    total ? SHADES[level] : "border border-foreground/10",
                    day === selected && "ring-2 ring-highlight",
                  )}
                />
              );
            })}
          </Fragment>
        ))}
      </div>
      <div className="mt-4 flex items-center gap-1 text-xs text-muted-foreground">
        <span className="size-3 rounded-[3px] border border-foreground/10" />
        <span className="mr-auto">Nothing due</span>
        <span>None</span>
        {SHADES.map((shade) => (
          <span key={shade} className={cn("size-3 rounded-[3px]", shade)} />
        ))}
        <span>All done</span>
      </div>
    </div>
  );
}
