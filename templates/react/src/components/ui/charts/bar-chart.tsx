import { Frame } from "./frame";
import { widestText } from "./geometry";
import { type ChartProps, extent, layOut, type Plot, readData, type Series } from "./plot";

type BarChartProps = ChartProps & {
  stacked?: boolean;
  /** Left unset, bars turn horizontal when their names would not fit beneath them. */
  horizontal?: boolean;
};

type Bar = { id: string; color: string; category: number; slot: number; from: number; to: number; outermost: boolean };

/** Stacked bars grow away from zero on both sides. */
function toBars(series: Series[], stacked: boolean) {
  return series.flatMap(({ key, color, values }, order) =>
    values.flatMap((value, category): Bar[] => {
      if (!value) return [];
      const sameSide = (others: Series[]) =>
        stacked ? others.map((other) => other.values[category] ?? 0).filter((other) => other * value > 0) : [];
      const from = sameSide(series.slice(0, order)).reduce((sum, other) => sum + other, 0);
      const outermost = sameSide(series.slice(order + 1)).length === 0;
      return [
        { id: `${key}-${category}`, color, category, slot: stacked ? 0 : order, from, to: from + value, outermost },
      ];
    }),
  );
}

/** A rectangle whose end, away from zero, is rounded. */
function barPath(bar: Bar, slots: number, plot: Plot) {
  const rows = plot.kind === "rows";
  const pitch = Math.min((plot.band * 0.7) / slots, rows ? 24 : 46);
  const thickness = pitch - (slots > 1 ? Math.min(3, pitch / 4) : 0);
  const near = plot.center(bar.category) + (bar.slot - (slots - 1) / 2) * pitch - thickness / 2;
  const far = near + thickness;
  const [base, end] = [plot.scale(bar.from), plot.scale(bar.to)];
  const radius = bar.outermost ? Math.min(5, thickness / 2, Math.abs(end - base)) : 0;
  const shoulder = end - Math.sign(end - base) * radius;
  const at = (across: number, along: number) => (rows ? `${along},${across}` : `${across},${along}`);
  return [
    `M${at(near, base)}L${at(near, shoulder)}Q${at(near, end)} ${at(near + radius, end)}`,
    `L${at(far - radius, end)}Q${at(far, end)} ${at(far, shoulder)}L${at(far, base)}Z`,
  ].join("");
}

export function BarChart({ stacked = false, horizontal, ...props }: BarChartProps) {
  const data = readData(props);
  const bars = toBars(data.series, stacked);
  const range = extent([0, ...bars.map(({ to }) => to)]);
  const slots = stacked ? 1 : data.series.length;
  const count = data.categories.length;

  const plotFor = (width: number) => {
    const nameWidth = widestText(data.categories);
    // Names with digits are mostly dates, which read well left to right even with some skipped.
    const areDates = data.categories.every((name) => /\d/.test(name));
    const crowded = count <= 16 && !areDates && nameWidth > Math.max(30, (width - 70) / count - 6);
    const rows = horizontal ?? crowded;
    const height = Math.max(props.height ?? 260, rows ? count * (14 + slots * 12) + 36 : 0);
    return layOut(props, data, { width, height, range, kind: rows ? "rows" : "columns" });
  };

  return (
    <Frame label={props.label} className={props.className} plotFor={plotFor}>
      {(plot, active) =>
        bars.map((bar) => (
          <path
            key={bar.id}
            d={barPath(bar, slots, plot)}
            className="transition-opacity"
            style={{ fill: bar.color, opacity: active === null || active === bar.category ? 1 : 0.45 }}
          />
        ))
      }
    </Frame>
  );
}
