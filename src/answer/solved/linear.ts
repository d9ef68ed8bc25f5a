import type { Value, Variable } from "../../program/program.js";
import { eachPart, eachStep, operandsOf, valuesOf } from "../../program/walk.js";
import type { Formula } from "../../program/formula.js";
import type { LoweredQuestion } from "../../lower/lowered-question.js";

const CURVED = 2;

function degreeOf(op: string, [a = 0, b = 0, c = 0]: number[]): number {
  if (op === "add" || op === "sub" || op === "+" || op === "-") return Math.max(a, b);
  if (op === "mul" || op === "*") return a + b;
  if (op === "/" && b === 0) return a;
  if (op === "pick" && a === 0) return Math.max(b, c);
  return a + b + c > 0 ? CURVED : 0;
}

/** Those of the `running` totals in which a mean is linear. Their sums are enough, so they need not be part of the state. */
export function linearIn(query: LoweredQuestion, running: Variable[]): Variable[] {
  if (query.question.statistic !== "mean") return [];
  const free = new Set(running);
  let wholes: Value[] = [];
  eachStep(query.view, (step) => {
    if (step.do === "count") wholes = step.values;
    for (const value of step.do === "count" ? [step.when] : valuesOf(step))
      eachPart(value, (part) => part.op === "read" && free.delete(part.variable));
  });
  const isLinear = (variables: Variable[]) => {
    const ofValue = (value: Value): number =>
      value.op === "read"
        ? Number(variables.includes(value.variable))
        : degreeOf(value.op, operandsOf(value).map(ofValue));
    const ofFormula = (formula: Formula): number => {
      if (formula.op === "fixed") return 0;
      return formula.op === "whole"
        ? ofValue(wholes[formula.index]!)
        : degreeOf(formula.op, [ofFormula(formula.a), ofFormula(formula.b)]);
    };
    return ofFormula(query.subject) < CURVED && (!query.given || ofFormula(query.given) === 0);
  };
  return [...free].reduce(
    (chosen: Variable[], variable) => (isLinear([...chosen, variable]) ? [...chosen, variable] : chosen),
    [],
  );
}
