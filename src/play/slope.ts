import type { LoweredQuestion } from "../lower/lowered-question.js";
import { calculate, type Formula } from "../program/formula.js";
import { toNumber } from "../program/fraction.js";
import type { Value, Variable } from "../program/program.js";
import { eachStep, somePart, valuesOf } from "../program/walk.js";

// NaN stands for a slope that is not the same everywhere, and spreads through the arithmetic.

const isFixed = (formula: Formula): boolean =>
  formula.op === "fixed" || (formula.op !== "whole" && isFixed(formula.a) && isFixed(formula.b));

/** What one more of a variable adds to a question's subject, if that is always the same. */
export function slopeOf({ view, subject }: LoweredQuestion, variable: Variable): number | undefined {
  const mentions = (value: Value) => somePart(value, (part) => part.op === "read" && part.variable === variable);
  let wholes: Value[] = [];
  let isReadElsewhere = false;
  eachStep(view, (step) => {
    if (step.do === "count") wholes = step.values;
    isReadElsewhere ||= (step.do === "count" ? [step.when] : valuesOf(step)).some(mentions);
  });

  const ofValue = (value: Value): number => {
    if (!mentions(value)) return 0;
    if (value.op === "read") return 1;
    if (value.op === "add") return ofValue(value.a) + ofValue(value.b);
    if (value.op === "sub") return ofValue(value.a) - ofValue(value.b);
    if (value.op === "mul" && value.a.op === "const") return value.a.value * ofValue(value.b);
    return value.op === "mul" && value.b.op === "const" ? ofValue(value.a) * value.b.value : NaN;
  };
  const numberIn = (formula: Formula) => toNumber(calculate(formula, []));
  const ofFormula = (formula: Formula): number => {
    if (formula.op === "fixed") return 0;
    if (formula.op === "whole") return ofValue(wholes[formula.index]!);
    const { op } = formula;
    const a = ofFormula(formula.a);
    const b = ofFormula(formula.b);
    if (op === "+") return a + b;
    if (op === "-") return a - b;
    if (op === "*" && isFixed(formula.a)) return numberIn(formula.a) * b;
    if (op === "*" && isFixed(formula.b)) return a * numberIn(formula.b);
    if (op === "/" && isFixed(formula.b)) return a / numberIn(formula.b);
    return a === 0 && b === 0 ? 0 : NaN;
  };
  const slope = ofFormula(subject);
  return isReadElsewhere || !Number.isFinite(slope) ? undefined : slope;
}
