import { binary, constant, ONE, read, set } from "../program/build.js";
import { capOf, capsOf, growingIn, withCaps } from "../program/passes/caps.js";
import { runningTotals } from "../program/passes/running-totals.js";
import { liveSet, membersOf, slice } from "../program/passes/slice.js";
import { FATE, LIVES, type Program, type Step, type Symmetry, type Variable } from "../program/program.js";

/** A program cut down to what some variables depend on. */
export interface SlicedProgram {
  program: Program;
  /** What one life needs from the one before. */
  carried: Variable[];
  /** Those of them that are only ever added to, and so cannot change what happens next. */
  running: Variable[];
  /** If there is only one life, which so leaves nothing but the watched variables. */
  isOnce?: boolean;
  symmetry?: Symmetry | undefined;
}

/** `program` must be bounded. */
export function sliceFor(program: Program, watched: Variable[], isOnce = false): SlicedProgram {
  const cutDown = slice(program, liveSet([FATE, ...watched]), isOnce);
  const carried = membersOf(cutDown.carried).filter((variable) => variable !== FATE);
  const { setup, life, after, variables } = cutDown.program;
  const running = runningTotals(
    [...life, ...after],
    carried.filter((variable) => variable !== LIVES),
  );
  if (!carried.includes(LIVES)) return { program: cutDown.program, carried, running, isOnce };

  const next = binary("add", read(LIVES), ONE);
  const cap = capOf(LIVES, life);
  const advance = set(LIVES, cap === undefined ? next : binary("min", next, constant(cap)));
  return {
    program: { variables, setup: [...setup, set(LIVES, ONE)], life, after: [...after, advance] },
    carried,
    running,
    isOnce,
  };
}

/** The same, with each counter that the rules and the `views` only compare with fixed numbers stopped past those. */
export function withCountersCapped(sliced: SlicedProgram, views: Step[]): SlicedProgram {
  const { program, carried, running } = sliced;
  const steps = [...program.life, ...program.after];
  const growing = growingIn(steps);
  const counters = carried.filter((variable) => variable !== LIVES && growing.has(variable));
  const caps = capsOf(counters, [...steps, ...views]);
  if (caps.size === 0) return sliced;
  return { ...sliced, program: withCaps(program, caps), running: running.filter((variable) => !caps.has(variable)) };
}
