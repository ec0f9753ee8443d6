import { useEffect, useState } from "react";

export const ADDRESS = "14 Orchard Lane, Millbrook";
export const LEAD_MINUTES = 30;
export const HOURS = [
  { label: "Monday to Friday", days: [1, 2, 3, 4, 5], open: 7, close: 17 },
  { label: "Saturday", days: [6], open: 8, close: 16 },
  { label: "Sunday", days: [0], open: 9, close: 14 },
];

export const hoursOn = (date: Date) => HOURS.find((h) => h.days.includes(date.getDay())) ?? HOURS[0];
export const hourLabel = (hour: number) => `${hour % 12 || 12}${hour < 12 ? "am" : "pm"}`;

export const timeLabel = (iso: string) =>
  new Date(iso).toLocaleTimeString("en-GB", { hour: "numeric", minute: "2-digit", hourCycle: "h12" });
export const dateLabel = (iso: string) =>
  new Date(iso).toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long" });
export const pickupLabel = (iso: string) => `${dateLabel(iso)} at ${timeLabel(iso)}`;

export interface PickupDay {
  value: string;
  label: string;
  slots: string[];
}

/** The coming week's days that still have quarter-hour pickup times. */
export function pickupDays(now: Date): PickupDay[] {
  const earliest = now.getTime() + LEAD_MINUTES * 60_000;
  return Array.from({ length: 7 }, (_, offset) => {
    const day = new Date(now.getFullYear(), now.getMonth(), now.getDate() + offset);
    const { open, close } = hoursOn(day);
    const slots: string[] = [];
    for (let minutes = open * 60; minutes < close * 60; minutes += 15) {
      const slot = new Date(day.getFullYear(), day.getMonth(), day.getDate(), 0, minutes);
      if (slot.getTime() >= earliest) slots.push(slot.toISOString());
    }
    const value = day.toISOString();
    const prefix = ["Today, ", "Tomorrow, "][offset] ?? "";
    return { value, label: prefix + dateLabel(value), slots };
  }).filter((day) => day.slots.length > 0);
}

export function openStatus(now: Date): string {
  const { open, close } = hoursOn(now);
  if (now.getHours() < open) return `Opening today at ${hourLabel(open)}`;
  if (now.getHours() < close) return `Open today until ${hourLabel(close)}`;
  const tomorrow = new Date(now.getFullYear(), now.getMonth(), now.getDate() + 1);
  return `Back tomorrow at ${hourLabel(hoursOn(tomorrow).open)}`;
}

export function useNow(): Date {
  const [now, setNow] = useState(() => new Date());
  useEffect(() => {
    const timer = setInterval(() => setNow(new Date()), 30_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}
