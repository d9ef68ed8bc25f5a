import { probit } from "simple-statistics";
import type { Range } from "../../program/program.js";
import type { Moments } from "../../simulate/moments.js";
import { betaQuantile } from "./beta.js";

// Confidence intervals. `tail` is the chance of missing on each side: 0.025 for 95%.

/** The point of a beta distribution with `tail` below it. Far from its ends, the Cornish-Fisher expansion is as good and much quicker. */
function betaBelow(tail: number, a: number, b: number): number {
  const z = probit(Math.max(tail, 1e-15));
  if (Math.min(a, b) < 40 * z * z) return betaQuantile(tail, a, b);
  const sd = Math.sqrt((a * b) / (a + b + 1)) / (a + b);
  const skew = (2 * (b - a) * Math.sqrt(a + b + 1)) / ((a + b + 2) * Math.sqrt(a * b));
  return a / (a + b) + sd * (z + (skew * (z * z - 1)) / 6);
}

const betaAbove = (tail: number, a: number, b: number): number => 1 - betaBelow(tail, b, a);

/** Clopper and Pearson's bounds on a chance. */
export const chanceLow = (hits: number, tries: number, tail: number): number =>
  hits === 0 ? 0 : betaBelow(tail, hits, tries - hits + 1);
export const chanceHigh = (hits: number, tries: number, tail: number): number =>
  hits === tries ? 1 : Math.min(1 - Number.EPSILON, betaAbove(tail, hits + 1, tries - hits));

/** What a bound on a mean needs to know of a sample. `variance` and `third` are central moments. */
export interface Shape {
  souls: number;
  mean: number;
  variance: number;
  third: number;
  least: number;
  most: number;
}

export function shapeOf(moments: Moments): Shape {
  const { souls, least, most } = moments;
  const [, , variance, third] = moments.central();
  return {
    souls,
    mean: Math.min(most, Math.max(least, moments.mean)),
    variance: Math.max(0, variance!),
    third: third!,
    least,
    most,
  };
}

/** The shape of the squared deviations from the mean. */
function shapeOfSquares(moments: Moments): Shape {
  const { souls, mean, variance, least, most } = shapeOf(moments);
  const [, , , , fourth, , sixth] = moments.central();
  return {
    souls,
    mean: variance,
    variance: Math.max(0, fourth! - variance ** 2),
    third: sixth! - 3 * fourth! * variance + 2 * variance ** 3,
    least: 0,
    most: Math.max(variance, (mean - least) ** 2, (most - mean) ** 2),
  };
}

const mirrored = ({ mean, third, least, most, ...rest }: Shape): Shape => ({
  ...rest,
  mean: -mean,
  third: -third,
  least: -most,
  most: -least,
});

/** An upper bound on the mean of values that cannot pass `ceiling`. */
export type MeanBound = (sample: Shape, ceiling: number, tail: number) => number;

/**
 * Gaffke's bound: the Bayesian bootstrap, with one more soul at the top. For 0s and 1s that is Clopper and Pearson's.
 * The bootstrap's spread is matched by a beta curve, and the room above the greatest value seen gets the weight that an
 * unseen event could have. It is close to the narrowest possible, but approximate.
 */
export const bootstrapBound: MeanBound = (sample, ceiling, tail) => {
  const { souls, least, most } = sample;
  const unseen = Math.max(0, ceiling - most) * chanceHigh(0, souls, tail);
  if (least === most) return most + unseen;
  const size = souls + 1;
  const shift = (most - sample.mean) / size;
  const mean = sample.mean + shift;
  const second = (souls * (sample.variance + shift ** 2) + (most - mean) ** 2) / size;
  const cubes = souls * (sample.third - 3 * shift * sample.variance - shift ** 3) + (most - mean) ** 3;
  const variance = second / (size + 1);
  const third = (2 * cubes) / size / ((size + 1) * (size + 2));
  // Starting the curve where a gamma curve of this skew would start keeps its tail heavy enough.
  const start = third > 0 ? Math.max(least, mean - (2 * variance * variance) / third) : least;
  const width = most - start;
  const centre = (mean - start) / width;
  const weight = (centre * (1 - centre) * width * width) / variance - 1;
  return start + width * (weight > 0 ? betaAbove(tail, centre * weight, (1 - centre) * weight) : 1) + unseen;
};

const STAKES = Array.from({ length: 24 }, (_, index) => 0.9 / 2 ** index);

/**
 * A bound that is proved for any sample (Waudby-Smith and Ramdas, "Estimating means of bounded random variables by
 * betting"). With Y the room left below the ceiling, and m its true mean, the product of 1 + λ(Y/m - 1) over the souls has
 * mean 1, so by Markov's inequality it is seldom large. Fan's inequality, log(1 + λu) ≥ λu - ψ(λ)u², bounds its logarithm by
 * the mean and variance alone. Each stake λ rules out the m that would make it large, and the best of them is taken.
 */
export const bettingBound: MeanBound = ({ souls, mean, variance }, ceiling, tail) => {
  const room = ceiling - mean;
  if (!(room > 0 && room < Infinity)) return ceiling;
  const needed = Math.log(STAKES.length / tail) / souls;
  const spread = variance / room ** 2;
  const excessAt = (stake: number) => {
    // With u = room/m - 1, the mean logarithm is at least λu - ψ(u² + spread (1 + u)²). Its lesser root ends the range of m.
    const psi = -Math.log1p(-stake) - stake;
    const linear = stake - 2 * psi * spread;
    const constant = needed + psi * spread;
    const discriminant = linear ** 2 - 4 * psi * (1 + spread) * constant;
    return linear > 0 && discriminant >= 0 ? (2 * constant) / (linear + Math.sqrt(discriminant)) : Infinity;
  };
  const excess = Math.min(...STAKES.map(excessAt));
  return excess < Infinity ? mean + (room * excess) / (1 + excess) : ceiling;
};

export function meanInterval(sample: Shape, [floor, ceiling]: Range, tail: number, bound: MeanBound): Range {
  return [Math.max(floor, 0 - bound(mirrored(sample), -floor, tail)), Math.min(ceiling, bound(sample, ceiling, tail))];
}

/** The variance is the mean square about the sample's mean, less the square of that mean's error. */
export function sdInterval(moments: Moments, range: Range, tail: number, bound: MeanBound): Range {
  const sample = shapeOf(moments);
  const farthest = ([low, high]: Range) => Math.max(sample.mean - low, high - sample.mean) ** 2;
  const [low, high] = meanInterval(shapeOfSquares(moments), [0, farthest(range)], tail * 0.9, bound);
  return [Math.sqrt(Math.max(0, low - farthest(meanInterval(sample, range, tail * 0.1, bound)))), Math.sqrt(high)];
}
