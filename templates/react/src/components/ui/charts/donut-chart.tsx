import { useState } from "react";
import { cn } from "@/lib";
import { chartColor, type Format, formatNumber, NoData, Swatch } from "./parts";

type DonutChartProps = {
  /** The chart's accessible name. */
  label: string;
  data: readonly { label: string; value: number; color?: string }[];
  format?: Format;
  totalLabel?: string;
  className?: string;
};

const RADIUS = 43;
const CIRCUMFERENCE = 2 * Math.PI * RADIUS;

const sum = (slices: { value: number }[]) => slices.reduce((total, { value }) => total + value, 0);

export function DonutChart({ label, data, format = formatNumber, totalLabel = "Total", className }: DonutChartProps) {
  const [pointed, setPointed] = useState<number | null>(null);
  // Colours are given out first, so that a slice keeps its own when another drops to zero.
  const slices = data
    .map((slice, id) => ({ ...slice, id, color: slice.color ?? chartColor(id) }))
    .filter(({ value }) => Number.isFinite(value) && value > 0);
  if (slices.length === 0) return <NoData label={label} height={176} className={className} />;

  const total = sum(slices);
  const gap = slices.length > 1 ? 1.5 : 0;
  const active = slices.find(({ id }) => id === pointed);
  const figure = format(active?.value ?? total);
  const hover = (id: number) => ({ onPointerEnter: () => setPointed(id), onPointerLeave: () => setPointed(null) });

  return (
    <figure className={cn("flex min-w-0 flex-wrap items-center justify-center gap-x-8 gap-y-4", className)}>
      <div className="relative size-44 shrink-0">
        <svg role="img" aria-label={label} viewBox="0 0 100 100" className="size-full -rotate-90">
          {slices.map(({ id, value, color }, index) => (
            <circle
              key={id}
              cx={50}
              cy={50}
              r={RADIUS}
              fill="none"
              strokeDasharray={`${Math.max((value / total) * CIRCUMFERENCE - gap, 0.4)} ${CIRCUMFERENCE}`}
              strokeDashoffset={(-sum(slices.slice(0, index)) / total) * CIRCUMFERENCE}
              className="transition-[opacity,stroke-width]"
              style={{
                stroke: color,
                strokeWidth: id === pointed ? 14 : 12,
                opacity: active && id !== pointed ? 0.45 : 1,
              }}
              {...hover(id)}
            />
          ))}
        </svg>
        <div className="pointer-events-none absolute inset-7 flex flex-col justify-center text-center">
          <p className={cn("font-heading font-semibold tracking-tight", figure.length > 9 ? "text-base" : "text-xl")}>
            {figure}
          </p>
          <p className="truncate text-xs text-muted-foreground">{active?.label ?? totalLabel}</p>
        </div>
      </div>
      <ul className="min-w-0 max-w-sm grow basis-52 text-[0.8125rem]">
        {slices.map((slice) => (
          <li
            key={slice.id}
            className={cn("flex items-center gap-2 rounded-sm px-1.5 py-1", slice === active && "bg-foreground/5")}
            {...hover(slice.id)}
          >
            <Swatch color={slice.color} />
            <span className="w-0 grow wrap-break-word">{slice.label}</span>
            <span className="font-medium tabular-nums">{format(slice.value)}</span>
            <span className="w-9 text-right text-muted-foreground tabular-nums">
              {Math.round((slice.value / total) * 100)}%
            </span>
          </li>
        ))}
      </ul>
    </figure>
  );
}
