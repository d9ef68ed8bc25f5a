import { LEAST, MOST } from "../../language/limits.js";
import type { Op, Range } from "../program.js";

// Interval arithmetic.

export const ANY: Range = [LEAST, MOST];

/** The least range that holds both. It is `a` itself whenever that already holds `b`. */
export function hull(a: Range | undefined, b: Range): Range {
  if (!a || (b[0] <= a[0] && a[1] <= b[1])) return a && a[0] === b[0] && a[1] === b[1] ? a : b;
  return a[0] <= b[0] && b[1] <= a[1] ? a : [Math.min(a[0], b[0]), Math.max(a[1], b[1])];
}

export function overlap(a: Range, b: Range): Range | undefined {
  const [low, high] = [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
  return low <= high ? [low, high] : undefined;
}

export const holdsZero = ([low, high]: Range): boolean => low <= 0 && 0 <= high;
const spanning = (numbers: number[]): Range => [Math.min(...numbers), Math.max(...numbers)];
const verdict = (always: boolean, never: boolean): Range => [always ? 1 : 0, never ? 0 : 1];

/** May reach beyond 32 bits. A zero divisor is left out, since it gives no result. */
export function rangeOfOp(op: Exclude<Op, "and" | "or">, [a, A]: Range, [b, B]: Range): Range {
  switch (op) {
    case "add":
      return [a + b, A + B];
    case "sub":
      return [a - B, A - b];
    case "mul":
      return spanning([a * b, a * B, A * b, A * B]);
    case "div": {
      const divisors = [b, B, -1, 1].filter((divisor) => divisor !== 0 && b <= divisor && divisor <= B);
      return divisors.length > 0
        ? spanning(divisors.flatMap((divisor) => [Math.floor(a / divisor), Math.floor(A / divisor)]))
        : [0, 0];
    }
    case "mod":
      if (b === B && b !== 0 && Math.floor(a / b) === Math.floor(A / b))
        return [a - Math.floor(a / b) * b, A - Math.floor(A / b) * b];
      return [Math.min(0, b + 1), Math.max(0, B - 1)];
    case "distance":
      return [Math.max(0, a - B, b - A), Math.max(A - b, B - a)];
    case "min":
      return [Math.min(a, b), Math.min(A, B)];
    case "max":
      return [Math.max(a, b), Math.max(A, B)];
    case "eq":
      return verdict(a === B && A === b, A < b || B < a);
    case "ne":
      return verdict(A < b || B < a, a === B && A === b);
    case "lt":
      return verdict(A < b, a >= B);
    case "le":
      return verdict(A <= b, a > B);
  }
}

/** A bound that only the size of a 32-bit number sets is no bound. */
export function withoutLimits([floor, ceiling]: Range): Range {
  return [floor < LEAST / 2 ? -Infinity : floor, ceiling > MOST / 2 ? Infinity : ceiling];
}

/** The same values, in as few rising ranges as possible. */
export function joinedRanges(ranges: Range[]): Range[] {
  const result: [number, number][] = [];
  for (const [low, high] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && low <= last[1] + 1) last[1] = Math.max(last[1], high);
    else result.push([low, high]);
  }
  return result;
}
