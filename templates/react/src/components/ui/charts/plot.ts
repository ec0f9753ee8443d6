import { niceTicks, widestText } from "./geometry";
import { chartColor, type Format, formatNumber } from "./parts";

export type ChartProps = {
  /** The chart's accessible name. */
  label: string;
  data: readonly object[];
  /** The key of each row's category or date. */
  x: string;
  series: readonly { key: string; label?: string; color?: string }[];
  format?: Format;
  axisFormat?: Format;
  height?: number;
  className?: string;
};

export type Series = { key: string; label: string; color: string; values: (number | null)[] };

function toNumber(value: unknown) {
  const number = typeof value === "string" ? Number.parseFloat(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : null;
}

export function readData({ data, x, series }: ChartProps) {
  return {
    categories: data.map((row) => String(Reflect.get(row, x) ?? "")),
    series: series.map(
      ({ key, label = key, color }, index): Series => ({
        key,
        label,
        color: color ?? chartColor(index),
        values: data.map((row) => toNumber(Reflect.get(row, key))),
      }),
    ),
  };
}

const formatCompact: Format = (value) =>
  value.toLocaleString(undefined, { notation: "compact", maximumSignificantDigits: 6 });

type Layout = {
  width: number;
  height: number;
  /** The lowest and highest value that the axis must reach. */
  range: [number, number];
  kind: "line" | "columns" | "rows";
};

/** Where everything in a chart with axes goes, in pixels. */
export function layOut(props: ChartProps, data: ReturnType<typeof readData>, { width, height, range, kind }: Layout) {
  const rows = kind === "rows";
  const wholeNumbers = data.series.every(({ values }) => values.every((value) => Number.isInteger(value ?? 0)));
  const tickCount = rows ? Math.min(5, Math.max(2, width / 170)) : Math.max(2, height / 60);
  const values = niceTicks(...range, tickCount, wholeNumbers);
  const texts = values.map(props.axisFormat ?? props.format ?? formatCompact);

  const left = 14 + (rows ? Math.min(widestText(data.categories), width * 0.36) : widestText(texts) + 2);
  const right = width - (rows ? widestText(texts) / 2 : 6);
  const top = 8;
  const bottom = height - 28;

  const [low, high] = [values[0], values[values.length - 1]];
  const [from, to] = rows ? [left, right] : [bottom, top];
  const scale = (value: number) => from + ((value - low) / (high - low)) * (to - from);

  // A line runs from edge to edge; a bar sits in the middle of its band.
  const count = data.categories.length;
  const edgeToEdge = kind === "line" && count > 1;
  const band = (rows ? bottom - top : right - left) / (edgeToEdge ? count - 1 : count);
  const start = (rows ? top : left) + (edgeToEdge ? 0 : band / 2);

  return {
    ...data,
    ...{ kind, width, height, left, right, top, bottom, band, scale },
    format: props.format ?? formatNumber,
    ticks: values.map((value, index) => ({ value, text: texts[index], at: scale(value) })),
    center: (index: number) => start + index * band,
    indexAt: (position: number) => Math.min(count - 1, Math.max(0, Math.round((position - start) / band))),
  };
}

export type Plot = ReturnType<typeof layOut>;

export function extent(values: readonly (number | null)[]): [number, number] {
  const present = values.filter((value) => value !== null);
  if (present.length === 0) return [0, 0];
  return [present.reduce((a, b) => Math.min(a, b)), present.reduce((a, b) => Math.max(a, b))];
}
