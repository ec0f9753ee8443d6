export type Point = [x: number, y: number];

/** Round values (steps of 1, 2 or 5 times a power of ten) that enclose a range. */
export function niceTicks(min: number, max: number, count: number, wholeNumbers: boolean) {
  const rough = (max - min || Math.abs(max) || count) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const multiple = [1, 2, 5].find((candidate) => candidate * power * 1.25 >= rough) ?? 10;
  const step = Math.max(multiple * power, wholeNumbers ? 1 : 0);
  const first = Math.floor(min / step);
  const last = Math.max(Math.ceil(max / step), first + 1);
  return Array.from({ length: last - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** A smooth path that never overshoots its points, so it shows no peak that the data lacks. */
export function smoothPath(points: Point[]) {
  const slope = (a?: Point, b?: Point) => (a && b ? (b[1] - a[1]) / (b[0] - a[0]) : undefined);
  const tangents = points.map((point, index) => {
    const before = slope(points[index - 1], point);
    const after = slope(point, points[index + 1]);
    if (before === undefined || after === undefined) return before ?? after ?? 0;
    return before * after > 0 ? (2 * before * after) / (before + after) : 0;
  });
  return points
    .map(([x, y], index) => {
      if (index === 0) return `M${x},${y}`;
      const [fromX, fromY] = points[index - 1];
      const third = (x - fromX) / 3;
      return `C${fromX + third},${fromY + tangents[index - 1] * third} ${x - third},${y - tangents[index] * third} ${x},${y}`;
    })
    .join("");
}

/** The region between a smooth path and a horizontal line. */
export function areaPath(points: Point[], floor: number) {
  return `${smoothPath(points)}V${floor}H${points[0][0]}Z`;
}

/** Splits a line wherever a value is missing. */
export function unbrokenRuns(points: (Point | null)[]) {
  const runs: Point[][] = [[]];
  for (const point of points) {
    if (point) runs[runs.length - 1].push(point);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

// An estimate for 12px text, which spares measuring every label.
const CHARACTER_WIDTH = 6.8;

export const widestText = (texts: string[]) =>
  texts.reduce((most, text) => Math.max(most, text.length), 0) * CHARACTER_WIDTH;

export function truncate(text: string, width: number) {
  const room = Math.max(2, Math.round(width / CHARACTER_WIDTH));
  return text.length > room ? `${text.slice(0, room - 1).trimEnd()}…` : text;
}
