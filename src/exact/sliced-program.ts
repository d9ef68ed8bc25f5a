import { binary, constant, ONE, read, set } from "../program/build.js";
import { capOf } from "../program/passes/caps.js";
import { liveSet, membersOf, slice } from "../program/passes/slice.js";
import { FATE, LIVES, type Program, type Step, type Value, type Variable } from "../program/program.js";
import { assigns, eachPart, eachStep, valuesOf } from "../program/walk.js";

/** A program cut down to what some variables depend on. */
export interface SlicedProgram {
  program: Program;
  /** What one life needs from the one before. */
  carried: Variable[];
  /** Those of them that are only ever added to, and so cannot change what happens next. */
  running: Variable[];
}

/** `program` must be bounded. */
export function sliceFor(program: Program, watched: Variable[]): SlicedProgram {
  const cutDown = slice(program, liveSet([FATE, ...watched]));
  const carried = membersOf(cutDown.carried).filter((variable) => variable !== FATE);
  const { setup, life, after, variables } = cutDown.program;
  const running = runningTotals(
    [...life, ...after],
    carried.filter((variable) => variable !== LIVES),
  );
  if (!carried.includes(LIVES)) return { program: cutDown.program, carried, running };

  const next = binary("add", read(LIVES), ONE);
  const cap = capOf(LIVES, life);
  const advance = set(LIVES, cap === undefined ? next : binary("min", next, constant(cap)));
  return {
    program: { variables, setup: [...setup, set(LIVES, ONE)], life, after: [...after, advance] },
    carried,
    running,
  };
}

/** Those of the candidates that are only ever added to. */
export function runningTotals(steps: Step[], candidates: Variable[]): Variable[] {
  const running = new Set(candidates);
  /** The other terms, if `value` is `variable` plus or minus some. */
  const amounts = (value: Value, variable: Variable): Value[] | undefined => {
    if (value.op === "read" && value.variable === variable) return [];
    if ((value.op !== "add" && value.op !== "sub") || (value.fault && !value.fault.isRemote)) return undefined;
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
