import quantile from "@stdlib/stats-base-dists-beta-quantile";

// stdlib's is the only quantile tried that keeps its digits at a tail of 1e-12 with 1e13 souls, but it comes as over 200
// packages. So the build bundles them into this one file, and they are not installed with Bardo.

/** The point of a beta distribution with `tail` below it. */
export const betaQuantile: (tail: number, a: number, b: number) => number = quantile;
