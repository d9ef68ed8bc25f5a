import { type Answer, BELOW_ONE } from "../answer/answer.js";
import { refuse } from "../language/diagnostic.js";

/** A chart as plain data. It can be cloned, stored as JSON, and drawn by either renderer. */
export interface Figure {
  /**
   * - `lines`: a line for each series, along `x`.
   * - `shares`: columns along `x`, the series stacked up to 100%.
   * - `columns`: the same, on a scale that fits the values.
   * - `bars`, `dots`: a row for each `x`, and in it a bar or a dot for each series.
   * - `heat`: a row of cells for each series, the first at the bottom.
   */
  kind: "lines" | "shares" | "columns" | "bars" | "dots" | "heat";
  /** Names its place in a page, and its CSV file. */
  id: string;
  title: string;
  subtitle?: string | undefined;
  /** What it shows, as a sentence. A report puts that over the title. */
  finding?: string | undefined;
  /** Who is counted, and how it was computed. */
  note: string;
  xLabel: string;
  valueLabel: string;
  /** What the series are: a heat map's upright axis. */
  seriesLabel?: string | undefined;
  /** A chance runs from 0 to 1 and is shown as a percentage. */
  unit: "chance" | "number";
  /** Whether the values lie on a log scale. Bars then become dots, and columns a line. */
  isLog?: boolean | undefined;
  series: Series[];
  /** A dashed line to compare with: at an `x` among lines, and at a value among bars or dots. */
  guide?: { at: number | string; label: string } | undefined;
}

export interface Series {
  label: string;
  points: Point[];
  /** A place in the palette. By default, the series' own place in the figure. */
  color?: number | undefined;
  /** An earlier result, drawn dashed or faint. */
  isPinned?: boolean | undefined;
  /** Among lines: a simulation of the same numbers, drawn as dots with their intervals. */
  rolled?: Point[] | undefined;
  /** Among lines: shaded ranges around the line, the widest first. */
  bands?: Band[] | undefined;
}

export interface Point {
  /** If any `x` in a figure is text, all are categories, in order of first appearance. */
  x: number | string;
  /** `null` if there is no such number, or it is only bounded. */
  value: number | null;
  /** A simulated value's 95% interval, or the bounds on an unknown one. */
  low?: number | undefined;
  high?: number | undefined;
  /** Among bars and dots: a colour in place of its series'. */
  color?: number | undefined;
}

export interface Band {
  label: string;
  points: { x: number | string; low: number; high: number }[];
}

/** An answer as a point. An exact one keeps its bounds only where they are all that is known. */
export function pointOf(x: Point["x"], { value = null, low, high, method, isNeither }: Answer): Point {
  // A double cannot hold a chance this near to 1, and it must not read as certain.
  if (value === 1 && isNeither) return { x, value: BELOW_ONE };
  const isSettled = method === "exact" && value !== null && (value !== 0 || low === high);
  return {
    x,
    value,
    ...(!isSettled && low !== undefined && { low }),
    ...(!isSettled && high !== undefined && { high }),
  };
}

export const hasInterval = <P extends Omit<Point, "x" | "value">>(
  point: P,
): point is P & { low: number; high: number } =>
  point.low !== undefined && point.high !== undefined && point.low < point.high;

/** Bounds on a chance that are this far apart say next to nothing. */
const IDLE_WIDTH = 0.5;

/** Whether a reader learns anything from it. */
const isInformative = ({ value, low = -Infinity, high = Infinity }: Omit<Point, "x">, unit: Figure["unit"]): boolean =>
  value !== null || high - low < (unit === "chance" ? IDLE_WIDTH : Infinity);

/** Whether it has something to show other than zeros and wide bounds. */
export function saysSomething({ series, unit }: Figure): boolean {
  const points = series.flatMap((one) => one.points);
  const known = points.filter((point) => isInformative(point, unit));
  return known.length === points.length ? known.length > 0 : known.some(({ value }) => value !== 0);
}

export function needSomething(figure: Figure): Figure {
  if (saysSomething(figure)) return figure;
  return refuse(
    `There is nothing to draw: too little is known of these numbers. ${figure.note}`,
    undefined,
    "Try `--method exact`, or a fixed horizon.",
  );
}

/** One question's answers by life, as points. */
export const pointsByLife = (curve: Answer[]): Point[] => curve.map((answer) => pointOf(answer.after, answer));

/** Every `x` in the figure, in the order in which it is drawn. */
export function xsOf({ series, kind }: Figure): Point["x"][] {
  const xs = [...new Set(series.flatMap(({ points }) => points.map(({ x }) => x)))];
  const isOrdered = kind !== "bars" && kind !== "dots" && xs.every((x) => typeof x === "number");
  return isOrdered ? xs.toSorted((a, b) => a - b) : xs;
}

/** Finds these points by their `x`. */
export function byX<P extends { x: Point["x"] }>(points: P[]): (x: Point["x"]) => P | undefined {
  const known = new Map(points.map((point) => [point.x, point]));
  return (x) => known.get(x);
}

/** The figure with an earlier one laid over it. A heat map has no room for that. */
export function withPinned(figure: Figure, pinned: Figure | undefined): Figure {
  if (!pinned || figure.kind === "heat" || pinned.kind !== figure.kind || pinned.unit !== figure.unit) return figure;
  const earlier = pinned.series.map(({ label, points, color }, index) => ({
    label: `${label} (pinned)`,
    points,
    color: color ?? index,
    isPinned: true,
  }));
  return { ...figure, series: [...figure.series, ...earlier] };
}
