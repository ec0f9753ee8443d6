import { addDays, lastDays, WEEKDAYS, weekday } from "./dates";
import type { Habit } from "./habits";

const firstDay = (habit: Habit) => habit.done.reduce((a, b) => (b < a ? b : a), habit.startedOn);

export function isDue(habit: Habit, day: string): boolean {
  if (day < firstDay(habit) || (habit.archivedOn && day >= habit.archivedOn)) return false;
  if (habit.pauses.some((p) => day >= p.from && day < p.to)) return false;
  const days = habit.pastSchedules.find((s) => day < s.before)?.days ?? habit.days;
  return days.includes(weekday(day));
}

export const counts = (habit: Habit, day: string) => habit.done.includes(day) || isDue(habit, day);

/** Rest days, archived days and an unfinished today never break a streak. */
export function streaks(habit: Habit, today: string) {
  const done = new Set(habit.done);
  let current = 0;
  let best = 0;
  for (let day = firstDay(habit); day <= today; day = addDays(day, 1)) {
    if (done.has(day)) current += 1;
    else if (day < today && isDue(habit, day)) current = 0;
    best = Math.max(best, current);
  }
  return { current, best };
}

export function tally(habits: Habit[], day: string) {
  return {
    done: habits.filter((h) => h.done.includes(day)).length,
    total: habits.filter((h) => counts(h, day)).length,
  };
}

export function monthRate(habits: Habit[], today: string): string {
  let done = 0;
  let total = 0;
  for (const day of lastDays(today, 30)) {
    const result = tally(habits, day);
    done += result.done;
    total += day === today ? result.done : result.total;
  }
  return total ? `${Math.round((done / total) * 100)}%` : "–";
}

export function scheduleLabel(days: number[]): string {
  if (days.length === 7) return "Every day";
  if (days.join() === "0,1,2,3,4") return "Weekdays";
  return days.map((d) => WEEKDAYS[d]).join(", ");
}
