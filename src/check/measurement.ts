import type { Answer } from "../answer/answer.js";

/** A chance or a whole distribution, in the form in which two are compared. */
export interface Measurement {
  /** All the souls rolled; absent if the figures are exact. */
  souls?: number | undefined;
  /** The share of all souls that are counted. */
  share: number;
  /** Rising values, each with the chance of it or less among those counted. A chance is a distribution of 0 and 1. */
  points: [value: number, atMost: number][];
  /** The most that rounding may have moved a cumulative chance. */
  rounding: number;
  /** The most chance that may lie between two points, on values that are not listed. */
  coarseness: number;
  /** If it is a chance. `points` lose the digits of a tiny one. */
  chance?: number | undefined;
  /** The mean as it was saved. `points` lose a value that is rare enough, however large it is. */
  mean?: number | undefined;
  /** For a chance, where it is known: whether it is exactly 0 or 1. */
  isAbsolute?: boolean | undefined;
  /** Where it is known: whether no soul at all is counted. */
  isEmpty?: boolean | undefined;
}

/** Floating-point error stays far below this. */
const NOISE = 2e-10;

/** A chance, as a distribution of 0 and 1. */
export const chancePoints = (chance: number): Measurement["points"] => [
  [0, 1 - chance],
  [1, 1],
];

function isAbsolute({ value, low, high, isNeither }: Answer): boolean | undefined {
  if (typeof value !== "number") return undefined;
  if (isNeither || (value > 0 && value < 1)) return false;
  return low === high || undefined;
}

export function measurementOf(answer: Answer): Measurement {
  const { souls, share, value, distribution = [], lumped = 0, cause } = answer;
  let atMost = 0;
  const spread = distribution.map(({ value: outcome, chance }): [number, number] => [
    Number(outcome),
    (atMost += chance),
  ]);
  return {
    souls,
    share,
    points: typeof value === "number" ? chancePoints(value) : spread,
    rounding: 0,
    coarseness: lumped,
    chance: value ?? undefined,
    isAbsolute: isAbsolute(answer),
    isEmpty: share > 0 ? false : cause?.code === "cannot-hold" || undefined,
  };
}

export const meanOf = ({ points }: Pick<Measurement, "points">): number =>
  points.reduce((sum, [value, atMost], index) => sum + value * (atMost - (points[index - 1]?.[1] ?? 0)), 0);

/** The event whose chance differs most between two measurements. */
export interface Gap {
  event: { kind: "counted" } | { kind: "is" | "atMost"; value: number };
  before: number;
  after: number;
  /** Whether it is more than dice or rounding can explain. */
  isReal: boolean;
  /** The smallest move that would have been seen at one of the earlier measurement's values, as a share of all souls. */
  sensitivity: number;
}

/**
 * Compares the share counted (unless another figure, `alive`, shows it), and at each of `before`'s values the chance of it and of it or less. Each test is
 * Bernstein's inequality, so that all together call noise real with a chance below `miss`.
 */
export function gapBetween(before: Measurement, after: Measurement, miss: number, watchShare: boolean): Gap {
  const strictness = Math.log((2 * (3 * before.points.length + 1)) / miss);
  const slack = 2 * (before.rounding + after.rounding) + NOISE;
  const sizes = (share: (measurement: Measurement) => number) =>
    [before, after].map((one) => (one.souls === undefined ? Infinity : one.souls * share(one))) as [number, number];
  const [all, counted] = [sizes(() => 1), sizes(({ share }) => share)];
  const gaps: Omit<Gap, "sensitivity">[] = [];
  const test = (event: Gap["event"], [a, b]: [number, number], [m, n]: [number, number], extra = 0, isSure = false) => {
    const thinness = 1 / m + 1 / n;
    const pooled = m === Infinity ? a : n === Infinity ? b : (a * m + b * n) / (m + n);
    const threshold =
      Math.sqrt(2 * strictness * thinness * (Math.max(0, pooled * (1 - pooled)) + slack)) + strictness * thinness;
    gaps.push({ event, before: a, after: b, isReal: isSure || Math.abs(a - b) > threshold + slack + extra });
  };

  // However small the move, to become possible or impossible is a real one.
  const flips = (key: "isAbsolute" | "isEmpty") => before[key] !== undefined && after[key] === !before[key];
  test(
    { kind: "counted" },
    [before.share, watchShare ? after.share : before.share],
    all,
    0,
    watchShare && flips("isEmpty"),
  );
  if (after.points.length > 0) {
    const blur = before.coarseness + after.coarseness;
    let cursor = 0;
    const afterAtMost = (value: number) => {
      while (cursor < after.points.length && after.points[cursor]![0] <= value) cursor++;
      return after.points[cursor - 1]?.[1] ?? 0;
    };
    before.points.forEach(([value, atMost], index) => {
      const below = before.points[index - 1]?.[1] ?? 0;
      const [nowBelow, now] = [afterAtMost(value - 1), afterAtMost(value)];
      test({ kind: "is", value }, [atMost - below, now - nowBelow], counted, blur, flips("isAbsolute"));
      test({ kind: "atMost", value }, [atMost, now], counted, after.coarseness);
      test({ kind: "atMost", value: value - 1 }, [below, nowBelow], counted, blur);
    });
  }
  const size = (gap: (typeof gaps)[number]) => Number(gap.isReal) + Math.abs(gap.after - gap.before);
  const widest = gaps.reduce((a, b) => (size(b) > size(a) + NOISE / 100 ? b : a));
  // The threshold at its widest, and room for the dice to hide a move one time in a million.
  const thinness = 1 / all[0] + 1 / all[1];
  const sensitivity =
    (Math.sqrt(strictness / 2) + 2.4) * Math.sqrt(thinness) + strictness * thinness + 2 * slack + after.coarseness;
  return { ...widest, sensitivity };
}

/** Whether two means differ by more than four standard errors, or by more than rounding if both are exact. */
export function meansDiffer(
  before: Pick<Answer, "value" | "low" | "high">,
  after: Pick<Answer, "value" | "low" | "high">,
  errors = 4,
): boolean {
  if (typeof before.value !== "number" || typeof after.value !== "number") return false;
  const error = ({ low = 0, high = 0 }) => (high - low) / 2 / 1.96;
  return (
    Math.abs(after.value - before.value) >
    errors * Math.hypot(error(before), error(after)) + NOISE + 1e-12 * Math.abs(before.value)
  );
}
