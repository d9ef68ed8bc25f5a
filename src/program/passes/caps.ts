import { MOST } from "../../language/limits.js";
import type { Bounded, Step, Value, Variable } from "../program.js";
import { assigns, eachStep, operandsOf, somePart, valuesOf } from "../walk.js";

const COMPARES = new Set<Value["op"]>(["eq", "ne", "lt", "le", "min"]);
const isRead = (value: Value, variable: Variable) => value.op === "read" && value.variable === variable;

/** Whether `value` is the variable plus something that is never negative, and has no overflow to report. */
function isGrowth(value: Value, variable: Variable): boolean {
  if (value.op !== "add" || (value.fault && !value.fault.isRemote)) return false;
  const amount = isRead(value.a, variable) ? value.b : isRead(value.b, variable) ? value.a : undefined;
  if (!amount || somePart(amount, (part) => isRead(part, variable))) return false;
  return "range" in amount && (amount as Value<Bounded>).range[0] >= 0;
}

/**
 * If a variable only grows or is set anew, and is only compared with fixed numbers, all its values past the greatest of
 * those are alike. Gives the first such value. The steps must be bounded.
 */
export function capOf(variable: Variable, steps: Step[]): number | undefined {
  let cap = 1;
  const use = (value: Value): void => {
    const operands = operandsOf(value);
    const fixed = operands.find((operand) => operand.op === "const");
    if (isRead(value, variable)) cap = Infinity;
    else if (COMPARES.has(value.op) && fixed && operands.some((operand) => isRead(operand, variable)))
      cap = Math.max(cap, fixed.value + 1);
    else operands.forEach(use);
  };
  eachStep(steps, (step) => {
    const isTarget = assigns(step) && step.variable === variable;
    if (isTarget && step.do !== "set") cap = Infinity;
    else if (step.do === "switch" && isRead(step.subject, variable))
      for (const bound of step.cases.flatMap(({ ranges }) => ranges.flat()))
        cap = Math.max(cap, bound < MOST ? bound + 1 : 0);
    else if (step.do === "if" && isRead(step.test, variable)) return;
    else if (!(isTarget && step.do === "set" && isGrowth(step.value, variable))) valuesOf(step).forEach(use);
  });
  return cap <= MOST ? cap : undefined;
}
