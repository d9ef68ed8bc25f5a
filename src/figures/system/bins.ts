import { type Answer, BELOW_ONE, TIE } from "../../answer/answer.js";
import { chanceHigh, chanceLow } from "../../answer/simulated/intervals.js";
import { namedValues } from "../../output/answers.js";
import { plainName } from "../../output/describe.js";
import { upTo } from "../../text/lists.js";
import type { Point } from "../figure.js";
import { sayX } from "../numbers.js";
import { roundStep } from "../scales.js";

/** A run of values, or one choice. */
export interface Bin {
  x: Point["x"];
  holds: (value: number | string) => boolean;
}

/** Tails with less than this in them are lumped together, if there are too many values to show each. */
const TAIL = 1e-3;
const MOST_EVEN_BINS = 24;

/** The least value of a distribution whose cumulative chance reaches `share`. */
export function quantileOf({ distribution = [] }: Answer, share: number): number {
  let sum = 0;
  return Number((distribution.find(({ chance }) => (sum += chance) >= share - TIE) ?? distribution.at(-1))?.value);
}

export const binOf = (own: Point["x"]): Bin => ({
  x: typeof own === "string" ? plainName(own) : own,
  holds: (value) => value === own,
});

/** For values that are not whole: each bin runs up to the next. */
function evenBins(numbers: number[], most: number): Bin[] {
  const size = roundStep((numbers.at(-1)! - numbers[0]!) / Math.min(most, MOST_EVEN_BINS));
  const indexOf = (value: number | string) => Math.floor(Number(value) / size + 1e-9);
  const first = indexOf(numbers[0]!);
  return upTo(indexOf(numbers.at(-1)!) - first + 1).map((step) => ({
    x: `${sayX((first + step) * size)} to <${sayX((first + step + 1) * size)}`,
    holds: (value) => indexOf(value) === first + step,
  }));
}

/** About `most` bins at most, which between them hold every value of these distributions. */
export function binsOf(spreads: Answer[], most: number): Bin[] {
  const values = [...new Set(spreads.flatMap((spread) => namedValues(spread).map(({ value }) => value)))];
  const numbers = values.filter((value) => typeof value === "number").toSorted((a, b) => a - b);
  const each = (some: Point["x"][]) => some.map(binOf);
  if (numbers.length === 0) return each(values);
  if (!numbers.every(Number.isInteger)) return numbers.length <= most ? each(numbers) : evenBins(numbers, most);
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
export function pointIn(spread: Answer, bin: Bin, x: Point["x"]): Point {
  const { unfinished, souls, share } = spread;
  const all = namedValues(spread);
  const inside = all.filter(({ value }) => bin.holds(value));
  const sum = inside.reduce((total, { chance }) => total + chance, 0);
  // Rounding must neither make a chance certain nor take that away.
  const value = inside.length < all.length || unfinished ? Math.min(BELOW_ONE, sum) : Number(all.length > 0);
  if (souls === undefined) return { x, value };
  const tries = Math.round(souls * share);
  const hits = Math.round(value * tries);
  const mostHits = Math.min(tries, hits + Math.round((unfinished?.chance ?? 0) * tries));
  return { x, value: hits / tries, low: chanceLow(hits, tries, 0.025), high: chanceHigh(mostHits, tries, 0.025) };
}
