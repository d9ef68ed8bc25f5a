import { diceRange } from "../../program/dice.js";
import type { Bounded, Program, Range, Step, Value, Variable } from "../../program/program.js";
import { assigns, bodiesOf, eachPart, eachStep, eachValue, stepsOf, valuesOf } from "../../program/walk.js";

// Facts about a program's shape that decide how it is turned into vector code.

export function fitsSixteenBits(program: Program<Bounded>): boolean {
  let fits = true;
  const check = ([low, high]: Range) => (fits &&= low >= -(2 ** 15) && high < 2 ** 15);
  eachValue(stepsOf(program), (value) => check(value.range));
  eachStep(
    stepsOf(program),
    (step) => step.do === "roll" && check(diceRange(step, (value) => (value as Value<Bounded>).range)),
  );
  eachStep(stepsOf(program), (step) => step.do === "lookup" && check(step.table.range));
  return fits;
}

/** For each variable, the depth of the innermost list of steps that holds all its mentions. The outermost is 0. */
export function homeDepths(steps: Step<Bounded>[]): Map<Variable, number> {
  const homes = new Map<Variable, Step<Bounded>[][]>();
  const visit = (list: Step<Bounded>[], outer: Step<Bounded>[][]) => {
    const path = [...outer, list];
    const mention = (variable: Variable) => {
      const home = homes.get(variable) ?? path;
      const parting = home.findIndex((one, depth) => one !== path[depth]);
      homes.set(variable, parting < 0 ? home : home.slice(0, parting));
    };
    for (const step of list) {
      if (assigns(step)) mention(step.variable);
      for (const value of valuesOf(step)) eachPart(value, (part) => part.op === "read" && mention(part.variable));
      for (const body of bodiesOf(step)) visit(body, path);
    }
  };
  visit(steps, []);
  return new Map([...homes].map(([variable, path]) => [variable, path.length - 1]));
}

/** How a block or a loop is run, where not simply for every lane: skipped if no lane needs it, or through a queue. */
export type Way = "skipped" | "queued";

/** What the layout adds to a step. None of it changes what the step means. */
export interface Hints {
  way?: Way;
  /** For a queue: about what share of the souls come to it. */
  share?: number;
  /** For a `count`: it is made only for values within these, and another step makes it for the rest. */
  windows?: Range[];
}

export const withHints = (step: Step, hints: Hints): Step => Object.assign({}, step, hints);
export const hintsOf = (step: Step): Hints => step as Hints;

/** Switches with more cases than this are split in halves, so that lanes skip most of them. */
export const FLAT_CASES = 32;
