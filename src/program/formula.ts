import { type Place, refuse, textAt } from "../language/diagnostic.js";
import type { Operator } from "../language/syntax.js";
import { RollError } from "./evaluate.js";
import { floor, type Fraction, fraction, inverse, lowest, minus, over, plus, times, toNumber } from "./fraction.js";
import { hull, rangeOfOp } from "./passes/ranges.js";
import type { Fault, Range } from "./program.js";

/** The part of a question that is not whole-number work. An engine counts souls by its `whole` parts. */
export type Formula =
  /** If it has `faults`, the next whole part is 0, or says which of them it met. That matters only if it is needed. */
  | { op: "whole"; index: number; faults?: Fault[] }
  | { op: "fixed"; value: Fraction }
  /** `if` is `b` where `a` holds, and elsewhere 0 without working `b` out. */
  | { op: Operator | "min" | "max" | "abs" | "if"; a: Formula; b: Formula; place: Place };

export const fixed = (value: number): Formula => ({ op: "fixed", value: fraction(value) });

export function decimal(digits: string): Formula {
  const [whole, part] = digits.split(".") as [string, string];
  return { op: "fixed", value: lowest(fraction(BigInt(whole + part), 10n ** BigInt(part.length))) };
}

const truth = (holds: boolean) => fraction(holds ? 1 : 0);

/** In fractions, so that `0.1 + 0.2 == 0.3`. */
export function calculate(formula: Formula, wholes: ArrayLike<number>): Fraction {
  if (formula.op === "whole") {
    const fault = formula.faults?.[wholes[formula.index + 1]! - 1];
    if (fault) throw new RollError(fault, [wholes[formula.index]!]);
    return fraction(wholes[formula.index]!);
  }
  if (formula.op === "fixed") return formula.value;
  const { op, place } = formula;
  const a = calculate(formula.a, wholes);
  if ((op === "and" && a.top === 0n) || (op === "or" && a.top !== 0n)) return truth(op === "or");
  if (op === "if") return a.top === 0n ? a : calculate(formula.b, wholes);
  const b = calculate(formula.b, wholes);
  if ((op === "/" || op === "mod") && b.top === 0n)
    refuse(
      `\`${textAt(place)}\` divides by zero for some souls.`,
      place,
      "Leave them out with `given`, as in `mean(a / b given b != 0)`.",
    );
  if (op === "+") return plus(a, b);
  if (op === "-") return minus(a, b);
  if (op === "*") return times(a, b);
  if (op === "/") return times(a, inverse(b));
  if (op === "mod") return minus(a, times(b, floor(over(a, b))));
  const order = a.top * b.bottom - b.top * a.bottom;
  switch (op) {
    case "abs":
      return order < 0n ? minus(b, a) : minus(a, b);
    case "min":
    case "max":
      return order < 0n === (op === "min") ? a : b;
    case "and":
    case "or":
      return truth(b.top !== 0n);
    case "==":
    case "!=":
    case "<":
    case "<=":
    case ">":
    case ">=":
      return truth(
        {
          "==": order === 0n,
          "!=": order !== 0n,
          "<": order < 0n,
          "<=": order <= 0n,
          ">": order > 0n,
          ">=": order >= 0n,
        }[op],
      );
  }
}

/** What a question reads of each soul. */
export interface Observer {
  subject: Formula;
  /** Absent if the steps that count the soul apply the whole condition. */
  given?: Formula | undefined;
}

export interface Observed {
  value: number;
  /** Not in lowest terms, since reducing it would be most of the work. */
  exactly: number | Fraction;
}

/** The subject's value for souls with these whole parts, if they are counted. */
export function observe({ subject, given }: Observer, wholes: ArrayLike<number>): Observed | undefined {
  if (given && calculate(given, wholes).top === 0n) return undefined;
  if (subject.op === "whole" && !subject.faults)
    return { value: wholes[subject.index]!, exactly: wholes[subject.index]! };
  const exactly = calculate(subject, wholes);
  return { value: toNumber(exactly), exactly };
}

/** What the formula can come to, if that has bounds. */
export function formulaRange(formula: Formula, wholes: Range[]): Range | undefined {
  if (formula.op === "whole") return wholes[formula.index];
  if (formula.op === "fixed") {
    const value = Number(formula.value.top) / Number(formula.value.bottom);
    return [value, value];
  }
  if (formula.op === "if") {
    const range = formulaRange(formula.b, wholes);
    return range && hull(range, [0, 0]);
  }
  const op = ({ "+": "add", "-": "sub", "*": "mul", min: "min", max: "max", abs: "distance" } as const)[
    formula.op as "+"
  ];
  if (!op && formula.op !== "/" && formula.op !== "mod") return [0, 1];
  const [a, b] = [formulaRange(formula.a, wholes), formulaRange(formula.b, wholes)];
  if (!a || !b) return undefined;
  if (op) return unlessUnknown(rangeOfOp(op, a, b));
  if (formula.op === "mod") return [Math.min(0, b[0]), Math.max(0, b[1])];
  if (b[0] <= 0 && b[1] >= 0 && formula.b.op !== "whole") return undefined;
  const divisors = [...b, -1, 1].filter((divisor) => divisor !== 0 && b[0] <= divisor && divisor <= b[1]);
  const quotients = divisors.flatMap((divisor) => [a[0] / divisor, a[1] / divisor]);
  return quotients.length > 0 ? unlessUnknown([Math.min(...quotients), Math.max(...quotients)]) : undefined;
}

/** Infinite ends can meet as 0 times infinity, which is no number. */
const unlessUnknown = (range: Range) => (range.some(Number.isNaN) ? undefined : range);
