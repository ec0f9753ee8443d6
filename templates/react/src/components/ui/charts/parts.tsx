import { cn } from "@/lib";

export type Format = (value: number) => string;

export const formatNumber: Format = (value) =>
  value.toLocaleString(undefined, { maximumFractionDigits: Math.abs(value) < 1 ? 4 : 2 });

/** The theme's six chart colours, then paler rounds of the same. */
export function chartColor(index: number) {
  const color = `var(--chart-${(index % 6) + 1})`;
  return index < 6 ? color : `color-mix(in oklab, ${color} ${index < 12 ? 55 : 30}%, var(--card))`;
}

export function Swatch({ color }: { color: string }) {
  return <span className="size-2.5 shrink-0 rounded-[3px]" style={{ background: color }} />;
}

export function NoData({ label, height, className }: { label: string; height: number; className?: string }) {
  return (
    <figure
      aria-label={label}
      className={cn(
        "grid place-items-center rounded-lg border border-dashed border-input text-sm text-muted-foreground",
        className,
      )}
      style={{ height }}
    >
      No data to show
    </figure>
  );
}
