import type { Figure, Point } from "./figure.js";
import { sayPoint, sayX } from "./numbers.js";

const KINDS: Record<Figure["kind"], string> = {
  lines: "Line chart",
  shares: "Stacked column chart",
  columns: "Column chart",
  bars: "Bar chart",
  dots: "Dot plot",
  heat: "Heat map",
};
const MOST_SERIES = 6;

/** What the figure shows, for a reader who cannot see it. */
export function altText(figure: Figure): string {
  const { kind, unit, title, xLabel, valueLabel, seriesLabel } = figure;
  const at = (point: Point) => `${sayPoint(point, unit)} at ${sayX(point.x)}`;
  const extremes = (points: Point[]) => {
    const sorted = points.toSorted((a, b) => b.value! - a.value!);
    return `highest ${at(sorted[0]!)}${sorted.length > 1 ? `; lowest ${at(sorted.at(-1)!)}` : ""}`;
  };
  const course = (points: Point[]) =>
    points.length > 1 ? `from ${at(points[0]!)} to ${at(points.at(-1)!)}` : at(points[0]!);

  const series = figure.series
    .map(({ label, points }) => ({ label, points: points.filter(({ value }) => value !== null) }))
    .filter(({ points }) => points.length > 0);
  const cells = series.flatMap(({ label, points }) => points.map((one) => ({ ...one, x: `${sayX(one.x)}, ${label}` })));
  const parts = kind === "heat" && cells.length > 0 ? [{ label: valueLabel, points: cells }] : series;
  const describe = kind === "lines" || kind === "shares" ? course : extremes;
  return [
    `${KINDS[kind]}: ${title}.`,
    `${valueLabel}, by ${xLabel}${kind === "heat" && seriesLabel ? ` and ${seriesLabel}` : ""}.`,
    ...parts.slice(0, MOST_SERIES).map(({ label, points }) => `${label}: ${describe(points)}.`),
    ...(parts.length > MOST_SERIES ? [`The table has ${parts.length - MOST_SERIES} more.`] : []),
  ].join(" ");
}
