import { useEffect, useState } from "react";

/** Days are local calendar dates, written YYYY-MM-DD, so they sort as text. */
export function toDay(date: Date): string {
  const pad = (n: number) => String(n).padStart(2, "0");
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

const toDate = (day: string) => new Date(`${day}T12:00:00`);

export function addDays(day: string, count: number): string {
  const date = toDate(day);
  date.setDate(date.getDate() + count);
  return toDay(date);
}

export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
export const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];

/** Monday is 0. */
export const weekday = (day: string) => (toDate(day).getDay() + 6) % 7;
export const lastDays = (end: string, count: number) =>
  Array.from({ length: count }, (_, i) => addDays(end, i - count + 1));
export const formatDay = (day: string, options: Intl.DateTimeFormatOptions) =>
  toDate(day).toLocaleDateString("en", options);
export const longDay = (day: string) => formatDay(day, { weekday: "long", month: "long", day: "numeric" });
export const dayCount = (n: number) => `${n} ${n === 1 ? "day" : "days"}`;

/** Rolls over at midnight, even if the app is left open. */
export function useToday(): string {
  const [today, setToday] = useState(() => toDay(new Date()));
  useEffect(() => {
    const refresh = () => setToday(toDay(new Date()));
    const timer = window.setInterval(refresh, 30_000);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      window.clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, []);
  return today;
}
