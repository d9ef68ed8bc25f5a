import { LIMITS, MOST } from "../../language/limits.js";
import { binary, constant, read, set } from "../build.js";
import { type Bounded, LIVES, type Program, type Step, type Value, type Variable } from "../program.js";
import { assigns, eachStep, operandsOf, rewrite, somePart, valuesOf } from "../walk.js";

const COMPARES = new Set<Value["op"]>(["eq", "ne", "lt", "le", "min"]);
const isRead = (value: Value, variable: Variable) => value.op === "read" && value.variable === variable;

/** Whether `value` is the variable plus something that is never negative, and has no overflow to report. */
function isGrowth(value: Value, variable: Variable): boolean {
  if (value.op !== "add" || (value.fault && !value.fault.isRemote)) return false;
  const amount = isRead(value.a, variable) ? value.b : isRead(value.b, variable) ? value.a : undefined;
  if (!amount || somePart(amount, (part) => isRead(part, variable))) return false;
  if (!("range" in amount)) return false;
  const [least, most] = (amount as Value<Bounded>).range;
  return least >= 0 && (!value.fault || most * LIMITS.lives <= MOST);
}

/** The variables that some step adds to. */
export function growingIn(steps: Step[]): Set<Variable> {
  const growing = new Set<Variable>();
  eachStep(steps, (step) => step.do === "set" && isGrowth(step.value, step.variable) && growing.add(step.variable));
  return growing;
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

/** The cap of each of these variables that has one. */
export function capsOf(variables: Variable[], steps: Step[]): Map<Variable, number> {
  const caps = variables.map((variable) => [variable, capOf(variable, steps)] as const);
  return new Map(caps.filter((entry): entry is [Variable, number] => entry[1] !== undefined));
}

/** The program with each of these variables held at its cap. Whoever advances `LIVES` must cap that. */
export function withCaps(program: Program, caps: Map<Variable, number>): Program {
  const capping = (variable: Variable) => set(variable, binary("min", read(variable), constant(caps.get(variable)!)));
  const cap = (step: Step) => (assigns(step) && caps.has(step.variable) ? [step, capping(step.variable)] : [step]);
  const setup = [...program.setup, ...[...caps.keys()].filter((variable) => variable !== LIVES).map(capping)];
  return { ...program, setup, life: rewrite(program.life, cap), after: rewrite(program.after, cap) };
}
