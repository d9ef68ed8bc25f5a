import { stoppingTimes } from "../exact/stopping.js";
import { MOST } from "../language/limits.js";
import { isEver, lastLife, laterView, type LoweredQuestion } from "../lower/lowered-question.js";
import { expandDice } from "../program/expand.js";
import { formulaRange } from "../program/formula.js";
import { analyse, type RangeAnalysis } from "../program/passes/analyse.js";
import { hull, withoutLimits } from "../program/passes/ranges.js";
import { slice } from "../program/passes/slice.js";
import type { Program, Range, Step } from "../program/program.js";
import { eachStep, rewrite, stepsOf, substitute } from "../program/walk.js";

/** What a question's subject can be. */
export interface SubjectRange {
  /** For all souls, but for a chance below 1e-60. An end is infinite if the rules give no limit. */
  proved: Range;
  /** For the souls that do not live unusually long, and whose loops do not turn unusually often. */
  usual: Range;
  /** What makes the two differ, if they do. */
  unproved: "lives" | "turns" | undefined;
  /** Under `ever`: whether no life can lower it. */
  onlyRises: boolean;
}

const USUAL = { turns: 100, lives: 1_000 };
export const UNLIMITED: Range = [-Infinity, Infinity];

/** A copy of the view that counts under `counter`. */
export const countedAs = (view: Step[], counter: number): Step[] =>
  rewrite(substitute(view), (step) => [step.do === "count" ? { ...step, counter } : step]);

/** The range of each question's subject. All must be under `ever`, or none. */
function rangesAtOneHorizon(rules: Program, queries: LoweredQuestion[]): SubjectRange[] {
  const viewsOf = (pick: (query: LoweredQuestion) => Step[]) =>
    queries.flatMap((one, index) => countedAs(pick(one), index));
  const setup = [...rules.setup, ...viewsOf(({ view, horizons }) => (horizons[0] === 0 ? view : []))];
  const after = [...rules.after, ...viewsOf((one) => [...one.view, ...(one.passing.length > 0 ? laterView(one) : [])])];
  const sliced = slice({ ...rules, setup, after }).program;
  const program = expandDice(sliced);
  const { turnsOf, areLoopsProved, lives } = stoppingTimes(
    sliced,
    isEver(queries[0]!) ? "ever" : Math.max(1, lastLife(queries)),
  );

  const proved = analyse(program, lives ?? MOST, { turnsOf });
  const unproved = lives === undefined ? "lives" : areLoopsProved ? undefined : "turns";
  const usual = unproved
    ? analyse(program, lives ?? USUAL.lives, { turnsOf: (loop) => turnsOf(loop) ?? USUAL.turns })
    : proved;
  const rangesIn = (analysis: RangeAnalysis, limit: (range: Range) => Range) => {
    const ranges: Range[] = [];
    eachStep(stepsOf(program), (step) => {
      if (step.do !== "count" || !analysis.reached.has(step)) return;
      const wholes = step.values.map((value) => analysis.values.overall(value)).filter((range) => range !== undefined);
      if (wholes.length < step.values.length) return;
      ranges[step.counter] = hull(
        ranges[step.counter],
        formulaRange(queries[step.counter]!.subject, wholes.map(limit)) ?? UNLIMITED,
      );
    });
    return ranges;
  };
  // For a soul that may never end, a number that could reach the 32-bit limit could pass any other too.
  const provedRanges = rangesIn(proved, lives === undefined ? withoutLimits : (range) => range);
  const usualRanges = rangesIn(usual, withoutLimits);
  const increments = proved.incrementsIn([...program.life, ...program.after]);
  const onlyRises = (variable: number) => {
    const { by = [0, 0], to } = increments.get(variable) ?? {};
    return by[0] >= 0 && !to;
  };
  return queries.map(({ terms }, index) => ({
    proved: provedRanges[index] ?? UNLIMITED,
    usual: usualRanges[index] ?? UNLIMITED,
    unproved,
    onlyRises: terms?.every(onlyRises) ?? false,
  }));
}

/** The range of each question's subject. */
export function subjectRanges(program: Program, queries: LoweredQuestion[]): Map<LoweredQuestion, SubjectRange> {
  const groups = [queries.filter(isEver), queries.filter((query) => !isEver(query))];
  return new Map(
    groups
      .filter((group) => group.length > 0)
      .flatMap((group) => rangesAtOneHorizon(program, group).map((range, index) => [group[index]!, range] as const)),
  );
}
