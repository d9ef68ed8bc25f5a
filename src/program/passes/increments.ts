import type { Range, Step, StepOf, Value, Variable } from "../program.js";
import { bodiesOf, writtenBy } from "../walk.js";
import { hull, rangeOfOp } from "./ranges.js";
import type { ValueRanges } from "./value-ranges.js";

/** How a variable moves in one turn: it is changed by `by` in all, or set anew to something in `to`. */
export interface Increment {
  by?: Range | undefined;
  to?: Range | undefined;
  /** The greatest fixed number that a `min` holds it under. It often never passes that. */
  cap?: number | undefined;
}

function capIn(value: Value): number | undefined {
  if (value.op !== "min" && value.op !== "max") return undefined;
  const fixed = [value.a, value.b].find((part) => part.op === "const");
  return value.op === "min" && fixed ? fixed.value : (capIn(value.a) ?? capIn(value.b));
}

const merge = (a: Range | undefined, b: Range | undefined) => (b ? hull(a, b) : a);

/** Lets the analysis jump over many turns: after n of them, a variable is within n increments of a value that it was set to. */
export function incrementsOf(
  steps: Step[],
  ranges: ValueRanges,
  turnsOf: (loop: StepOf<"loop">) => number,
): Map<Variable, Increment> {
  const increments = new Map<Variable, Increment>();
  const visit = (step: Step, times: number) => {
    const assigned = ranges.seen.get(step);
    for (const variable of assigned ? writtenBy(step) : []) {
      const move = step.do === "set" ? incrementOf(step.value, variable, ranges) : { to: assigned };
      const { by = [0, 0], to, cap } = increments.get(variable) ?? {};
      const own = step.do === "set" ? capIn(step.value) : undefined;
      const [down, up] = move.by ?? [0, 0];
      increments.set(variable, {
        by: [by[0] + times * Math.min(0, down), by[1] + times * Math.max(0, up)],
        to: merge(to, move.to),
        cap: own === undefined ? cap : Math.max(own, cap ?? own),
      });
    }
    const turns = step.do === "loop" ? turnsOf(step) : 1;
    for (const body of bodiesOf(step)) for (const inner of body) visit(inner, times * turns);
  };
  for (const step of steps) visit(step, 1);
  return increments;
}

function incrementOf(value: Value, variable: Variable, ranges: ValueRanges): Increment {
  const of = (part: Value) => incrementOf(part, variable, ranges);
  if (value.op === "read" && value.variable === variable) return { by: [0, 0] };
  if (value.op === "min" || value.op === "max" || value.op === "pick") {
    const a = of(value.a);
    const b = of(value.b);
    if (a.by || b.by) return { by: merge(a.by, b.by), to: merge(a.to, b.to) };
  }
  if (value.op === "add" || value.op === "sub") {
    const { op } = value;
    const shifted = (base: Value, other: Value) => {
      const { by, to } = of(base);
      const amount = ranges.overall(other);
      return by && amount && { by: rangeOfOp(op, by, amount), to: to && rangeOfOp(op, to, amount) };
    };
    const increment = shifted(value.a, value.b) ?? (op === "add" ? shifted(value.b, value.a) : undefined);
    if (increment) return increment;
  }
  return { to: ranges.overall(value) };
}
