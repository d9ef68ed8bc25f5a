import { sayNumber } from "../../output/numbers.js";
import type { Figure, Point } from "../figure.js";
import type { Scale } from "./scene.js";
import { widest, wrap } from "./text.js";

/** The least of 1, 2 and 5 times a power of ten that is no smaller than `rough`. */
export function roundStep(rough: number): number {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * [1, 2, 5, 10].find((step) => step * power >= rough * (1 - 1e-9))!;
}

const multiples = (step: number, from: number, to: number) => {
  const first = Math.ceil(from / step - 1e-9);
  const length = Math.floor(to / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(12)));
};

export const sayTick = (value: number, unit: Figure["unit"]): string =>
  unit === "chance" ? `${sayNumber(100 * value, 0, 10)}%` : sayNumber(value, 0, 10);

/** Every number that the figure draws. */
export const valuesOf = ({ series }: Figure): number[] =>
  series
    .flatMap(({ points, rolled = [], bands = [] }) => [...points, ...rolled, ...bands.flatMap((band) => band.points)])
    .flatMap((point) => ["value" in point ? point.value : null, point.low, point.high])
    .filter((value) => typeof value === "number");

/** A scale that holds zero and every value, and ends on ticks. */
export function valueScale(values: number[], unit: Figure["unit"], steps: number): Scale {
  const least = values.reduce((a, b) => Math.min(a, b), 0);
  const most = values.reduce((a, b) => Math.max(a, b), 0) || (least < 0 ? 0 : 1);
  const rough = (most - least) / steps;
  const isWhole = unit === "number" && values.every(Number.isInteger);
  const step = isWhole ? Math.max(1, roundStep(rough)) : roundStep(rough);
  const ats = multiples(step, step * Math.floor(least / step + 1e-9), step * Math.ceil(most / step - 1e-9));
  const ticks = ats.map((at) => ({ at, lines: [sayTick(at, unit)] }));
  return { domain: [ats[0]!, ats.at(-1)!], ticks, hasGrid: true };
}

export const tickWidth = ({ ticks }: Scale): number => widest(ticks.flatMap(({ lines }) => lines));

export const sayX = (x: Point["x"]): string => (typeof x === "number" ? sayNumber(x, 0, 10) : x);

export interface Across extends Scale {
  place: (x: Point["x"]) => number;
  /** The least distance between two places. */
  step: number;
  isNumeric: boolean;
}

/** The scale along `x`. With `inSlots`, each `x` gets the same room, as a column or a cell needs. */
export function acrossScale(xs: Point["x"][], pixels: number, inSlots: boolean): Across {
  const numbers = xs.filter((x) => typeof x === "number");
  const gaps = numbers.slice(1).map((x, index) => x - numbers[index]!);
  const isNumeric = numbers.length === xs.length && xs.length > 1 && (!inSlots || new Set(gaps).size === 1);
  const labelWidth = widest(xs.map(sayX)) + 10;
  if (isNumeric) {
    const [first, last, step] = [numbers[0]!, numbers.at(-1)!, gaps.reduce((a, b) => Math.min(a, b))];
    const edge = inSlots ? step / 2 : ((last - first) * 6) / pixels;
    const rough = ((last - first + 2 * edge) * Math.max(labelWidth, 24)) / pixels;
    const round = multiples(roundStep(rough), first, last);
    // A tick under a column or a cell must name it.
    const suits = rough > step && round.length > 0 && (!inSlots || round.every((at) => numbers.includes(at)));
    const ats = suits ? round : numbers.filter((_, index) => index % Math.ceil(rough / step) === 0);
    const ticks = ats.map((at) => ({ at, lines: [sayX(at)] }));
    return { domain: [first - edge, last + edge], ticks, hasGrid: false, place: Number, step, isNumeric };
  }
  const slot = pixels / Math.max(1, xs.length);
  const longestWord = widest(xs.flatMap((x) => sayX(x).split(" "))) + 8;
  const every = Math.ceil(Math.min(labelWidth, xs.length <= 12 ? longestWord : Infinity, 100) / slot);
  const places = new Map(xs.map((x, index) => [x, index]));
  const ticks = xs
    .map((x, at) => ({ at, lines: wrap(sayX(x), every * slot - 6, 3) }))
    .filter(({ at }) => at % every === every >> 1 && at + (every >> 1) < xs.length);
  const domain: Scale["domain"] = [-0.5, Math.max(1, xs.length) - 0.5];
  return { domain, ticks, hasGrid: false, place: (x) => places.get(x) ?? NaN, step: 1, isNumeric };
}
