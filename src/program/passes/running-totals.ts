import type { Step, Value, Variable } from "../program.js";
import { assigns, eachPart, eachStep, valuesOf } from "../walk.js";

/** Those of the candidates that are only ever added to. One that may soon overflow counts only with `ignoresOverflow`. */
export function runningTotals(steps: Step[], candidates: Variable[], ignoresOverflow = false): Variable[] {
  const running = new Set(candidates);
  /** The other terms, if `value` is `variable` plus or minus some. */
  const amounts = (value: Value, variable: Variable): Value[] | undefined => {
    if (value.op === "read" && value.variable === variable) return [];
    if ((value.op !== "add" && value.op !== "sub") || (value.fault && !value.fault.isRemote && !ignoresOverflow))
      return undefined;
    const left = amounts(value.a, variable);
    if (left) return [...left, value.b];
    return value.op === "add" ? amounts(value.b, variable)?.concat(value.a) : undefined;
  };
  eachStep(steps, (step) => {
    const added = step.do === "set" ? amounts(step.value, step.variable) : undefined;
    if (assigns(step) && !added) running.delete(step.variable);
    for (const value of added ?? valuesOf(step))
      eachPart(value, (part) => part.op === "read" && running.delete(part.variable));
  });
  return [...running];
}
