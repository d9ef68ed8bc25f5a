import { listing } from "../text/words.js";
import { byX, type Figure, type Point, type Series } from "./figure.js";
import { wrap } from "./layout/text.js";
import { SERIES_COLORS } from "./palette.js";
import { domainOf, valuesOf } from "./scales.js";

// What both renderers settle before they draw.

export type ColoredSeries = Series & { color: number };

export interface Drawable extends Figure {
  series: ColoredSeries[];
}

const onOneLine = (text: string) => wrap(text, Infinity).join("");

/** Each keeps its own colour, unless two would then share one. */
function colored(series: Series[]): ColoredSeries[] {
  const own = series.map((one, index) => ({ ...one, color: (one.color ?? index) % SERIES_COLORS }));
  const present = own.filter(({ isPinned }) => !isPinned);
  const isClear = new Set(present.map(({ color }) => color)).size === present.length;
  return isClear || present.length < own.length ? own : own.map((one, color) => ({ ...one, color }));
}

function toldApart(series: Series[]): Series[] {
  const uses = new Map<string, number>();
  return series.map((one) => {
    const label = onOneLine(one.label);
    const use = uses.set(label, (uses.get(label) ?? 0) + 1).get(label)!;
    const points = one.points.map((point) =>
      typeof point.x === "string" ? { ...point, x: onOneLine(point.x) } : point,
    );
    return { ...one, points, label: use > 1 ? `${label} (${use})` : label };
  });
}

function onLogScale(figure: Figure): Figure {
  const positive = ({ x, value, low, high, color }: Point): Point =>
    value !== null && value <= 0
      ? { x, value: null }
      : { x, value, color, ...(low !== undefined && low > 0 && { low, high }) };
  const series = figure.series.map(({ bands: _bands, ...one }) => ({
    ...one,
    points: one.points.map(positive),
    rolled: one.rolled?.map(positive),
  }));
  return { ...figure, series, kind: figure.kind === "bars" || figure.kind === "dots" ? "dots" : "lines" };
}

/** The figure with labels and colours that tell its series apart. More series than colours are drawn as a heat map. */
export function drawable(given: Figure): Drawable {
  const figure = given.isLog && given.kind !== "heat" ? onLogScale(given) : { ...given, isLog: false };
  const present = figure.series.filter(({ isPinned }) => !isPinned);
  const series = colored(toldApart(present.length > SERIES_COLORS ? present : figure.series));
  return present.length > SERIES_COLORS ? { ...figure, series, kind: "heat", isLog: false } : { ...figure, series };
}

/** Lines nearer than this share of the scale look like one. */
const HIDDEN_WITHIN = 0.004;

function sayHidden(figure: Drawable): string[] {
  const along = figure.isLog ? Math.log : Number;
  const [low, high] = domainOf(figure, valuesOf(figure)).map(along) as [number, number];
  const hides = (top: Series, { points }: Series) => {
    const find = byX(top.points);
    const known = points.filter(({ value }) => value !== null);
    return (
      known.length > 0 &&
      known.every(
        ({ x, value }) => Math.abs(along(find(x)?.value ?? NaN) - along(value!)) <= HIDDEN_WITHIN * (high - low),
      )
    );
  };
  const lines = figure.series.filter(({ isPinned }) => !isPinned);
  const covers = lines.map((line, index) => lines.slice(0, index).find((top) => hides(top, line)));
  return lines.flatMap((top) => {
    const hidden = lines.filter((_, index) => covers[index] === top).map(({ label }) => `“${label}”`);
    return hidden.length > 0 ? [`${listing(hidden)} ${hidden.length > 1 ? "lie" : "lies"} under “${top.label}”.`] : [];
  });
}

/** The figure's note, and what the drawing cannot show. */
export function captionOf(given: Figure): string {
  const figure = drawable(given);
  const hasZero =
    figure.isLog && given.series.some(({ points }) => points.some(({ value }) => value !== null && value <= 0));
  return [
    given.note,
    ...(figure.isLog ? [`The scale is logarithmic${hasZero ? ", so it leaves out what is 0 or less" : ""}.`] : []),
    ...(figure.kind === "lines" ? sayHidden(figure) : []),
  ]
    .filter(Boolean)
    .join(" ");
}
