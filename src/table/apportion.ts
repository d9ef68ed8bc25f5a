import { sum } from "simple-statistics";
import { upTo } from "../text/lists.js";

// Shares out a roll's totals, in order, so that each outcome comes as near to its chance as it can.

/** For equal faces: Hamilton's method of the largest remainders. */
function byRemainders(targets: number[], faces: number): number[] {
  const quotas = targets.map((target) => (target / sum(targets)) * faces);
  const counts = quotas.map((quota) => Math.floor(quota + 1e-9));
  const remainderOf = (at: number) => Math.round(1e9 * (quotas[at]! - counts[at]!));
  const order = upTo(targets.length).toSorted((a, b) => remainderOf(b) - remainderOf(a));
  for (const at of order.slice(0, faces - sum(counts))) counts[at]!++;
  return counts;
}

/** For totals of unequal chances: the runs with the least sum of errors, by dynamic programming. */
function byRuns(targets: number[], chances: number[]): number[] {
  let running = 0;
  const below = [0, ...chances.map((chance) => (running += chance))];
  let errors = below.map((_, used) => (used === 0 ? 0 : Infinity));
  const starts = targets.map((target) => {
    const errorOf = (start: number, end: number) => errors[start]! + Math.abs(below[end]! - below[start]! - target);
    const best = below.map((_, end) =>
      upTo(end + 1).reduce((a, b) => (errorOf(b, end) < errorOf(a, end) - 1e-12 ? b : a)),
    );
    errors = best.map((start, end) => errorOf(start, end));
    return best;
  });
  let end = chances.length;
  return starts
    .toReversed()
    .map((best) => end - (end = best[end]!))
    .toReversed();
}

export const areEqual = (chances: number[]): boolean =>
  chances.every((chance) => Math.abs(chance - chances[0]!) < 1e-12);

/** How many of the totals, whose `chances` are given, each of the `targets` gets. */
export const apportion = (targets: number[], chances: number[]): number[] =>
  areEqual(chances) ? byRemainders(targets, chances.length) : byRuns(targets, chances);
