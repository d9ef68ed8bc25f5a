import { type Answer, TIE } from "../../answer/answer.js";
import { chanceHigh, chanceLow } from "../../answer/simulated/intervals.js";
import { upTo } from "../../text/lists.js";
import type { Point } from "../figure.js";
import { roundStep, sayX } from "../layout/axes.js";

/** A run of values, or one choice. */
export interface Bin {
  x: Point["x"];
  holds: (value: number | string) => boolean;
}

/** Tails with less than this in them are lumped together, if there are too many values to show each. */
const TAIL = 1e-3;

/** The least value of a distribution whose cumulative chance reaches `share`. */
export function quantileOf({ distribution = [] }: Answer, share: number): number {
  let sum = 0;
  return Number((distribution.find(({ chance }) => (sum += chance) >= share - TIE) ?? distribution.at(-1))?.value);
}

/** About `most` bins at most, which between them hold every value of these distributions. */
export function binsOf(spreads: Answer[], most: number): Bin[] {
  const values = [...new Set(spreads.flatMap(({ distribution = [] }) => distribution.map(({ value }) => value)))];
  const numbers = values.filter((value) => typeof value === "number").toSorted((a, b) => a - b);
  const each = (some: Point["x"][]) => some.map((x): Bin => ({ x, holds: (value) => value === x }));
  if (numbers.length === 0) return each(values);
  const [least, greatest] = [numbers[0]!, numbers.at(-1)!];
  if (greatest - least < most) return each(upTo(greatest - least + 1).map((step) => least + step));
  if (numbers.length <= most / 2) return each(numbers);

  // An open end would claim the souls that had not ended, too.
  const tail = spreads.some(({ unfinished }) => unfinished) ? 0 : TAIL;
  const from = spreads.reduce((low, spread) => Math.min(low, quantileOf(spread, tail)), Infinity);
  const to = spreads.reduce((high, spread) => Math.max(high, quantileOf(spread, 1 - tail)), -Infinity);
  const rough = (to - from + 1) / most;
  const size = rough <= 3 ? Math.ceil(rough) : rough > 20 && rough <= 25 ? 25 : roundStep(rough);
  const first = Math.floor(from / size);
  const count = Math.floor(to / size) - first + 1;
  return upTo(count).map((index) => {
    const [start, end] = [(first + index) * size, (first + index + 1) * size - 1];
    const low = index === 0 ? least : start;
    const high = index === count - 1 ? greatest : end;
    const holds = (value: number | string) => Number(value) >= low && Number(value) <= high;
    if (low < start && high <= end) return { x: `≤ ${sayX(high)}`, holds };
    if (high > end && low >= start) return { x: `≥ ${sayX(low)}`, holds };
    return { x: low === high ? sayX(low) : `${sayX(low)}${low < 0 ? " to " : "–"}${sayX(high)}`, holds };
  });
}

/** The chance of a bin. A simulated one gets its own interval, since those of its values do not add up. */
export function pointIn({ distribution = [], unfinished, souls, share }: Answer, bin: Bin, x: Point["x"]): Point {
  const sum = distribution.reduce((total, { value, chance }) => total + (bin.holds(value) ? chance : 0), 0);
  const value = Math.min(1, sum);
  if (souls === undefined) return { x, value };
  const tries = Math.round(souls * share);
  const hits = Math.round(value * tries);
  const mostHits = Math.min(tries, hits + Math.round((unfinished?.chance ?? 0) * tries));
  return { x, value: hits / tries, low: chanceLow(hits, tries, 0.025), high: chanceHigh(mostHits, tries, 0.025) };
}
