import { bitsOf, type Fraction, fraction, over, plus, times, toNumber } from "../program/fraction.js";
import type { StepOf } from "../program/program.js";
import type { Budget } from "./budget.js";
import { COSTS } from "./costs.js";

/** The arithmetic of chances. The solver is written once, for any of these. */
export interface Weights<W> {
  zero: W;
  one: W;
  of(value: number | Fraction): W;
  ratio(top: number, bottom: number): W;
  add(a: W, b: W): W;
  times(a: W, b: W): W;
  over(a: W, b: W): W;
  toNumber(weight: W): number;
  /** Lets a weight remember the roll that it came from. */
  rolled?(weight: W, roll: StepOf<"roll" | "dice" | "draw" | "share">, value: number): W;
}

export const DOUBLES: Weights<number> = {
  zero: 0,
  one: 1,
  of: (value) => (typeof value === "number" ? value : toNumber(value)),
  ratio: (top, bottom) => top / bottom,
  add: (a, b) => a + b,
  times: (a, b) => a * b,
  over: (a, b) => a / b,
  toNumber: (weight) => weight,
};

const SAMPLE = 16;

/** Whole-number arithmetic, which charges `budget` by the length of its numbers. */
export function fractions(budget: Budget): Weights<Fraction> {
  let calls = 0;
  const charged = (result: Fraction) => {
    if (++calls % SAMPLE === 0)
      budget.spend(SAMPLE * (COSTS.fraction + (bitsOf(result.bottom) / 32) ** COSTS.productPower));
    return result;
  };
  return {
    zero: fraction(0),
    one: fraction(1),
    of: (value) => (typeof value === "number" ? fraction(value) : value),
    ratio: fraction,
    add: (a, b) => charged(plus(a, b)),
    times: (a, b) => charged(times(a, b)),
    over: (a, b) => {
      budget.spend(COSTS.fraction + ((bitsOf(a.bottom) + bitsOf(b.bottom)) / 4) ** COSTS.quotientPower);
      return over(a, b);
    },
    toNumber,
  };
}

/** Adds to an entry that may not be there yet. */
export function addAt<W>(weights: Weights<W>, list: (W | undefined)[], index: number, weight: W): void {
  const before = list[index];
  list[index] = before === undefined ? weight : weights.add(before, weight);
}

export const sumOf = <W>(weights: Weights<W>, list: Iterable<W>): W =>
  [...list].reduce((sum, one) => weights.add(sum, one), weights.zero);
