import { type Figure, xsOf } from "./figure.js";
import { type Color, HEAT_STEPS } from "./palette.js";

// What the scales must span. Both renderers leave the ticks to their library.

/** The least of 1, 2 and 5 times a power of ten that is no smaller than `rough`. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((step) => step * power >= rough * (1 - 1e-9))!;
}

/** Every number that the figure draws. */
export const valuesOf = ({ series }: Figure): number[] =>
  series
    .flatMap(({ points, rolled = [], bands = [] }) => [...points, ...rolled, ...bands.flatMap((band) => band.points)])
    .flatMap((point) => ["value" in point ? point.value : null, point.low, point.high])
    .filter((value) => typeof value === "number");

/** The least and the greatest of some values. */
export const extentOf = (values: number[]): [number, number] => [
  values.reduce((a, b) => Math.min(a, b), Infinity),
  values.reduce((a, b) => Math.max(a, b), -Infinity),
];

/** The values' span: with zero in it, or on a log scale from one power of ten to another. */
export function domainOf({ isLog }: Figure, values: number[]): [number, number] {
  const [least, most] = extentOf(isLog ? values : [0, ...values]);
  if (!isLog) return [least, most || (least < 0 ? 0 : 1)];
  const top = Math.ceil(Math.log10(values.length > 0 ? most : 1) - 1e-9);
  return [10 ** Math.min(top - 1, Math.floor(Math.log10(least) + 1e-9)), 10 ** top];
}

/** At most `most`, and so few that whole numbers and powers of ten get no tick between them. */
export function tickCountOf({ isLog, unit }: Figure, values: number[], [low, high]: number[], most: number): number {
  if (isLog) return Math.min(most, Math.round(Math.log10(high! / low!)));
  return unit === "number" && values.every(Number.isInteger) ? Math.min(most, high! - low!) : most;
}

/** Whether `x` is a scale of numbers, and not a list of names. */
export function isAlongScale(figure: Figure): boolean {
  const xs = xsOf(figure);
  return figure.kind === "lines" && xs.length > 1 && xs.every((x) => typeof x === "number");
}

/** Where each row or column is a distribution, most chances are small, and even steps would show only the peak. */
const SHARE_STEPS = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5];
/** Chances that range widely share one scale, so that maps can be compared. */
const FIFTHS = [0.2, 0.4, 0.6, 0.8];

function thresholdsOf({ series, unit }: Figure): number[] {
  const points = series.flatMap((one) => one.points);
  const totals = new Map<unknown, number>();
  for (const { x, value } of points) totals.set(x, (totals.get(x) ?? 0) + (value ?? 0));
  const [least, most] = extentOf(points.flatMap(({ value }) => value ?? []));
  if (least > most) return [];
  if (unit === "chance" && [...totals.values()].every((total) => Math.abs(total - 1) < 1e-6)) return SHARE_STEPS;
  if (unit === "chance" && least >= 0 && most - least > 0.5) return FIFTHS;
  if (most - least <= 1e-9 * Math.abs(most)) return [];
  const step = roundStep((most - least) / (HEAT_STEPS - 1));
  const first = Math.floor(least / step + 1e-9) + 1;
  const steps = Array.from({ length: HEAT_STEPS - 1 }, (_, index) => Number(((first + index) * step).toPrecision(12)));
  return steps.filter((threshold) => threshold < most);
}

export interface Shades {
  /** The values at which the colour changes. */
  thresholds: number[];
  colors: Color[];
  /** From this value up, a cell's text takes the colour of the paper. */
  darkFrom: number;
  /** Whether cells are labelled in whole percent. */
  isRough: boolean;
  /** Whether a cell of 0 is left blank. */
  hidesZero: boolean;
}

export function shadesOf(figure: Figure): Shades {
  const thresholds = thresholdsOf(figure);
  const steps = [0, ...thresholds].map((_, step) =>
    Math.round((step * (HEAT_STEPS - 1)) / Math.max(1, thresholds.length)),
  );
  return {
    thresholds,
    colors: steps.map((step): Color => `heat${step}`),
    darkFrom: thresholds[steps.findIndex((step) => step > HEAT_STEPS / 2) - 1] ?? Number.MAX_VALUE,
    isRough: thresholds === FIFTHS || thresholds === SHARE_STEPS,
    hidesZero: thresholds === SHARE_STEPS,
  };
}
