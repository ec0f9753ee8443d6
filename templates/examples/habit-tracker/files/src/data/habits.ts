import { BookOpen, Droplets, Dumbbell, Footprints, Heart, Leaf, Moon, Music, PenLine, Sun } from "lucide-react";
import { usePersistentState } from "@/lib";
import { addDays, EVERY_DAY, lastDays, toDay, weekday } from "./dates";

export const ICONS = {
  Leaf,
  Book: BookOpen,
  Walk: Footprints,
  Water: Droplets,
  Exercise: Dumbbell,
  Pen: PenLine,
  Moon,
  Sun,
  Music,
  Heart,
};
export type IconName = keyof typeof ICONS;

export interface HabitDraft {
  name: string;
  note: string;
  icon: IconName;
  days: number[];
}

export interface Habit extends HabitDraft {
  id: string;
  startedOn: string;
  done: string[];
  archivedOn?: string;
  /** Earlier spells in the archive; `to` is the day it was restored. */
  pauses: { from: string; to: string }[];
  /** Earlier schedules, oldest first, so that an edit never rewrites history. */
  pastSchedules: { before: string; days: number[] }[];
  sample?: boolean;
}

function sample(n: number, draft: HabitDraft, age: number, run: number, archivedAgo = 0): Habit {
  const today = toDay(new Date());
  const done = lastDays(today, age).filter((day, i) => {
    const ago = age - 1 - i;
    if (!draft.days.includes(weekday(day))) return false;
    if (archivedAgo && ago <= archivedAgo) return false;
    if (ago === 0) return n <= 2;
    if (ago <= run + 1) return ago <= run;
    return Math.abs(Math.sin(ago * 12.9898 + n * 78.233) * 43758.5453) % 1 < 0.86 - ago / 350;
  });
  return {
    ...draft,
    id: `sample-${n}`,
    startedOn: addDays(today, 1 - age),
    done,
    archivedOn: archivedAgo ? addDays(today, -archivedAgo) : undefined,
    pauses: [],
    pastSchedules: [],
    sample: true,
  };
}

const SEED: Habit[] = [
  sample(1, { name: "Meditate", note: "Ten minutes, before coffee", icon: "Leaf", days: EVERY_DAY }, 126, 23),
  sample(2, { name: "Morning walk", note: "Once around the park", icon: "Walk", days: EVERY_DAY }, 120, 8),
  sample(3, { name: "Read", note: "Twenty pages", icon: "Book", days: EVERY_DAY }, 126, 12),
  sample(4, { name: "Strength training", note: "Half an hour", icon: "Exercise", days: [0, 2, 4] }, 90, 15),
  sample(5, { name: "Screens off by ten", note: "Phone stays in the kitchen", icon: "Moon", days: EVERY_DAY }, 60, 3),
  sample(6, { name: "Practise guitar", note: "Scales and one song", icon: "Music", days: EVERY_DAY }, 110, 0, 35),
];

export function useHabits() {
  const [habits, setHabits] = usePersistentState<Habit[]>("habits", SEED);
  const change = (id: string, apply: (habit: Habit) => Habit) =>
    setHabits((all) => all.map((h) => (h.id === id ? apply(h) : h)));
  const now = () => toDay(new Date());

  return {
    habits,
    active: habits.filter((h) => !h.archivedOn),
    archived: habits.filter((h) => h.archivedOn),
    add(draft: HabitDraft) {
      const habit: Habit = {
        ...draft,
        id: Date.now().toString(36),
        startedOn: now(),
        done: [],
        pauses: [],
        pastSchedules: [],
      };
      setHabits((all) => [...all, habit]);
    },
    edit: (id: string, draft: HabitDraft) =>
      change(id, (h) => ({
        ...h,
        ...draft,
        sample: false,
        pastSchedules:
          h.days.join() === draft.days.join() ? h.pastSchedules : [...h.pastSchedules, { before: now(), days: h.days }],
      })),
    toggle: (id: string, day: string) =>
      change(id, (h) => ({ ...h, done: h.done.includes(day) ? h.done.filter((d) => d !== day) : [...h.done, day] })),
    archive: (id: string) => change(id, (h) => ({ ...h, archivedOn: now() })),
    restore: (id: string) =>
      change(id, (h) =>
        h.archivedOn ? { ...h, archivedOn: undefined, pauses: [...h.pauses, { from: h.archivedOn, to: now() }] } : h,
      ),
    remove: (id: string) => setHabits((all) => all.filter((h) => h.id !== id)),
    removeSamples: () => setHabits((all) => all.filter((h) => !h.sample)),
  };
}
