import { type PointerEvent, type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { cn } from "@/lib";
import { truncate, widestText } from "./geometry";
import { NoData, Swatch } from "./parts";
import type { ChartProps, Plot } from "./plot";

type FrameProps = Pick<ChartProps, "label" | "className"> & {
  plotFor: (width: number) => Plot;
  children: (plot: Plot, active: number | null) => ReactNode;
};

/** What charts with axes share: measuring, axes, legend, tooltip and keyboard access. */
export function Frame({ label, className, plotFor, children }: FrameProps) {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(600);

  useLayoutEffect(() => {
    const element = ref.current as HTMLDivElement;
    const measure = () => setWidth((previous) => element.clientWidth || previous);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  const plot = plotFor(width);
  const hasData = plot.series.some(({ values }) => values.some((value) => value !== null));
  return (
    <div ref={ref} className={cn("w-full min-w-0", className)}>
      {hasData ? (
        <Figure label={label} plot={plot}>
          {children}
        </Figure>
      ) : (
        <NoData label={label} height={plot.height} />
      )}
    </div>
  );
}

function Figure({ label, plot, children }: Pick<FrameProps, "label" | "children"> & { plot: Plot }) {
  const [pointed, setPointed] = useState<number | null>(null);
  const last = plot.categories.length - 1;
  const active = pointed === null ? null : Math.min(pointed, last);
  const spoken = readings(plot, active ?? 0).map(({ label, text }) => `${label} ${text}`);

  const point = (event: PointerEvent) => {
    const box = event.currentTarget.getBoundingClientRect();
    setPointed(plot.indexAt(plot.kind === "rows" ? event.clientY - box.top : event.clientX - box.left));
  };

  return (
    <figure className="text-xs">
      <div
        className="relative rounded-sm outline-ring outline-offset-4 has-focus-visible:outline-2"
        style={{ height: plot.height }}
      >
        <svg
          role="img"
          aria-label={label}
          className="absolute inset-0 size-full select-none overflow-visible"
          onPointerMove={point}
          onPointerDown={point}
          onPointerLeave={() => setPointed(null)}
        >
          <ValueAxis plot={plot} />
          <CategoryAxis plot={plot} />
          {children(plot, active)}
        </svg>
        {/* A hidden slider lets a keyboard or a screen reader step through the values. */}
        <input
          type="range"
          className="sr-only"
          aria-label={`${label}: values`}
          aria-valuetext={`${plot.categories[active ?? 0]}: ${spoken.join(", ")}`}
          max={last}
          value={active ?? 0}
          onChange={(event) => setPointed(event.target.valueAsNumber)}
          onFocus={() => setPointed(0)}
          onBlur={() => setPointed(null)}
        />
        {active !== null && <Tooltip plot={plot} index={active} />}
      </div>
      {plot.series.length > 1 && (
        <ul className="mt-2 flex flex-wrap justify-center gap-x-4 gap-y-1 text-muted-foreground">
          {plot.series.map(({ key, label, color }) => (
            <li key={key} className="flex items-center gap-1.5">
              <Swatch color={color} />
              {label}
            </li>
          ))}
        </ul>
      )}
    </figure>
  );
}

function ValueAxis({ plot }: { plot: Plot }) {
  const { left, right, top, bottom } = plot;
  const rows = plot.kind === "rows";
  const room = (right - left) / (plot.ticks.length - 1);
  const every = rows ? Math.ceil((widestText(plot.ticks.map(({ text }) => text)) + 8) / room) : 1;
  const zero = plot.ticks.findIndex(({ value }) => value === 0);
  return plot.ticks.map(({ value, text, at }, index) => (
    <g key={value}>
      <path
        d={rows ? `M${at},${top}V${bottom}` : `M${left},${at}H${right}`}
        shapeRendering="crispEdges"
        className={value === 0 ? "stroke-input" : "stroke-border"}
        strokeDasharray={value === 0 ? undefined : "3 4"}
      />
      <text
        x={rows ? at : left - 10}
        y={rows ? bottom + 20 : at + 4}
        textAnchor={rows ? "middle" : "end"}
        className="fill-muted-foreground"
      >
        {(index - zero) % every === 0 && text}
      </text>
    </g>
  ));
}

function CategoryAxis({ plot }: { plot: Plot }) {
  const { categories, band, width } = plot;
  const rows = plot.kind === "rows";
  const needed = rows ? 16 : Math.min(widestText(categories), 90) + (plot.kind === "line" ? 20 : 6);
  const every = Math.ceil(needed / band);
  const labels = categories.flatMap((name, index) => {
    if (index % every !== 0) return [];
    const text = truncate(name, rows ? plot.left - 14 : band * every - 6);
    const half = widestText([text]) / 2;
    const at = plot.center(index);
    return { index, text, half, at: rows ? at : Math.min(Math.max(at, half), width - half) };
  });
  // The last label is nudged in from the edge, and gives way if it then touches its neighbour.
  const [before, last] = labels.slice(-2);
  const touching = !rows && last && last.at - last.half < before.at + before.half;
  return (touching ? labels.slice(0, -1) : labels).map(({ index, text, at }) => (
    <text
      key={index}
      x={rows ? plot.left - 10 : at}
      y={rows ? at + 4 : plot.bottom + 20}
      textAnchor={rows ? "end" : "middle"}
      className="fill-muted-foreground"
    >
      {text}
    </text>
  ));
}

function readings({ series, format }: Plot, index: number) {
  return series.flatMap(({ values, ...rest }) => {
    const value = values[index];
    return value === null ? [] : [{ ...rest, text: format(value) }];
  });
}

function Tooltip({ plot, index }: { plot: Plot; index: number }) {
  const at = plot.center(index);
  const rows = plot.kind === "rows";
  const offset = plot.kind === "line" ? 12 : Math.min(plot.band / 2, 40);
  const inFirstHalf = at < (rows ? plot.height : plot.width) / 2;
  const position = rows
    ? { right: 0, ...(inFirstHalf ? { top: at + offset } : { bottom: plot.height - at + offset }) }
    : { top: plot.top, ...(inFirstHalf ? { left: at + offset } : { right: plot.width - at + offset }) };
  return (
    <div
      aria-hidden
      style={position}
      className="pointer-events-none absolute z-10 max-w-64 space-y-1.5 rounded-lg bg-popover px-3 py-2.5 text-popover-foreground shadow-lg ring-1 ring-border"
    >
      <p className="font-medium">{plot.categories[index]}</p>
      {readings(plot, index).map(({ key, label, color, text }) => (
        <p key={key} className="flex items-center gap-1.5">
          <Swatch color={color} />
          <span className="opacity-75">{label}</span>
          <span className="ml-auto whitespace-nowrap pl-2 font-medium tabular-nums">{text}</span>
        </p>
      ))}
    </div>
  );
}
