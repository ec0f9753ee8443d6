import { useId } from "react";
import { cn } from "@/lib";
import { Frame } from "./frame";
import { areaPath, type Point, smoothPath, unbrokenRuns } from "./geometry";
import { type ChartProps, extent, layOut, readData } from "./plot";

export function LineChart({ area, ...props }: ChartProps & { area?: boolean }) {
  const data = readData(props);
  const [min, max] = extent(data.series.flatMap(({ values }) => values));
  // Start at zero, unless the values sit so far above it that the line would look flat.
  const range: [number, number] = [min > max / 2 && min < max ? min : Math.min(min, 0), Math.max(max, 0)];
  const { label, className, height = 260 } = props;

  return (
    <Frame
      label={label}
      className={className}
      plotFor={(width) => layOut(props, data, { width, height, range, kind: "line" })}
    >
      {(plot, active) => (
        <>
          {active !== null && (
            <path d={`M${plot.center(active)},${plot.top}V${plot.bottom}`} className="stroke-input" />
          )}
          {plot.series.toReversed().map(({ key, color, values }) => {
            const points = values.map((value, index): Point | null =>
              value === null ? null : [plot.center(index), plot.scale(value)],
            );
            const marked = active === null ? null : points[active];
            return (
              <g key={key} style={{ color }}>
                <Curve points={points} floor={area ? Math.min(plot.scale(0), plot.bottom) : undefined} />
                {marked && (
                  <circle cx={marked[0]} cy={marked[1]} r={4.5} className="fill-current stroke-card stroke-2" />
                )}
              </g>
            );
          })}
        </>
      )}
    </Frame>
  );
}

export function AreaChart(props: ChartProps) {
  return <LineChart area {...props} />;
}

type SparklineProps = { values: readonly number[]; label?: string; color?: string; className?: string };

/** A bare trend line that fills its box. Without a label it counts as decoration. */
export function Sparkline({ values, label, color = "var(--chart-1)", className }: SparklineProps) {
  const finite = values.filter(Number.isFinite);
  const [min, max] = extent(finite);
  const points = finite.map(
    (value, index): Point => [
      finite.length > 1 ? (index / (finite.length - 1)) * 100 : 50,
      max > min ? 85 - ((value - min) / (max - min)) * 80 : 50,
    ],
  );
  return (
    <svg
      role="img"
      aria-label={label}
      aria-hidden={!label}
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className={cn("h-10 w-full overflow-visible", className)}
      style={{ color }}
    >
      <Curve points={points} floor={100} />
    </svg>
  );
}

/** A line in the current colour, shaded down to `floor` if there is one. A lone point shows as a dot. */
function Curve({ points, floor }: { points: (Point | null)[]; floor?: number }) {
  const gradient = useId();
  return (
    <>
      <linearGradient id={gradient} x2={0} y2={1}>
        <stop stopColor="currentColor" stopOpacity={0.22} />
        <stop offset={1} stopColor="currentColor" stopOpacity={0.01} />
      </linearGradient>
      {unbrokenRuns(points).map((run) => (
        <g key={run[0][0]}>
          {floor !== undefined && <path d={areaPath(run, floor)} fill={`url(#${gradient})`} />}
          <path
            d={`${smoothPath(run)}h0`}
            fill="none"
            stroke="currentColor"
            strokeWidth={run.length > 1 ? 2 : 7}
            strokeLinecap="round"
            strokeLinejoin="round"
            vectorEffect="non-scaling-stroke"
          />
        </g>
      ))}
    </>
  );
}
