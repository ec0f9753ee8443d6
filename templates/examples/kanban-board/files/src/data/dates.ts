const parse = (iso: string) => new Date(`${iso}T00:00:00`);
const pad = (value: number) => String(value).padStart(2, "0");

export function dateFromToday(days: number): string {
  const date = new Date();
  date.setDate(date.getDate() + days);
  return `${date.getFullYear()}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`;
}

export function daysUntil(iso: string): number {
  return Math.round((parse(iso).getTime() - parse(dateFromToday(0)).getTime()) / 86_400_000);
}

export function formatDue(iso: string): string {
  const days = daysUntil(iso);
  if (days === 0) return "Today";
  if (days === 1) return "Tomorrow";
  const date = parse(iso);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString(undefined, { month: "short", day: "numeric", year });
}
