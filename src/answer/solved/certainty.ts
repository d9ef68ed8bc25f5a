import { Budget, unlessTooBig } from "../../exact/budget.js";
import { COSTS } from "../../exact/costs.js";
import { sliceFor } from "../../exact/sliced-program.js";
import { stoppingTimes } from "../../exact/stopping.js";
import { type Possibility, Support } from "../../exact/support.js";
import { BardoError } from "../../language/diagnostic.js";
import { isEver, lastLife, laterView, type LoweredQuestion } from "../../lower/lowered-question.js";
import { expandDice } from "../../program/expand.js";
import { formulaRange, observe } from "../../program/formula.js";
import { RangeAnalysis } from "../../program/passes/analyse.js";
import { bound } from "../../program/passes/bound.js";
import { liveSet, slice } from "../../program/passes/slice.js";
import { FATE, type Program, type Step, type Variable } from "../../program/program.js";
import { eachStep } from "../../program/walk.js";
import type { Finding } from "../answer.js";

// A chance that comes out as 0 or 1 after a cut is known only to be very near that. This proves it, where it is so.

const isInDoubt = ({ value, low, high, isNeither }: Finding) =>
  (value === 0 || value === 1) && low !== high && !isNeither;

/** What a chance's subject can be for these souls: 0, 1, both, or neither if none is counted. */
function truthsOf(query: LoweredQuestion, view: Step[], { ranges }: Possibility): number[] {
  const analysis = new RangeAnalysis();
  analysis.run(view, ranges);
  const truths: number[] = [];
  eachStep(view, (step) => {
    if (step.do !== "count" || !analysis.reached.has(step) || !analysis.values.assume(step.when, true, ranges)) return;
    const wholes = step.values.map((value) => analysis.values.overall(value)!);
    if (!wholes.every(([low, high]) => low === high)) truths.push(...(formulaRange(query.subject, wholes) ?? [0, 1]));
    else
      truths.push(
        ...[
          observe(
            query,
            wholes.map(([value]) => value),
          )?.value ?? [],
        ].flat(),
      );
  });
  return truths;
}

/** Makes the bounds exact, if no soul among these could be an exception. */
function settler(query: LoweredQuestion, budget: Budget) {
  const views = { now: query.view, later: laterView(query) };
  const known = { now: new Map<Possibility, number[]>(), later: new Map<Possibility, number[]>() };
  const allAre = (truth: number, possibilities: Iterable<Possibility>, when: "now" | "later") =>
    [...possibilities].every((one) => {
      budget.spend(known[when].has(one) ? COSTS.knownView : COSTS.view);
      if (!known[when].has(one)) known[when].set(one, truthsOf(query, views[when], one));
      return known[when].get(one)!.every((value) => value === truth);
    });
  return (finding: Finding | undefined, now: Possibility[], endedEarlier: Iterable<Possibility>) => {
    if (
      finding &&
      isInDoubt(finding) &&
      allAre(finding.value!, now, "now") &&
      allAre(finding.value!, endedEarlier, "later")
    )
      finding.low = finding.high = finding.value!;
  };
}

/** Sharpens the findings in place. `watched` is what the questions read, and all or none of them are under `ever`. */
export function proveCertainties(
  rules: Program,
  watched: Variable[],
  found: Map<LoweredQuestion, Finding[]>,
  work: number,
): void {
  const queries = [...found.keys()].filter(
    (one) => one.question.statistic === "chance" && found.get(one)!.some(isInDoubt),
  );
  if (queries.length === 0) return;
  const lives = isEver(queries[0]!) ? "ever" : Math.max(1, lastLife(queries));
  const sliced = slice(rules, liveSet([FATE, ...watched])).program;
  const program = bound(expandDice(sliced), lives);
  const budget = new Budget(work);
  const settlers = queries.map((query) => ({
    query,
    findings: found.get(query)!,
    settle: settler(query, budget),
  }));
  const prove = () => {
    const support = new Support(sliceFor(program, watched), watched, budget);
    if (lives === "ever") {
      // If every soul surely ends, how the living can stand is of no account.
      const allEnd = stoppingTimes(sliced, "ever").lives !== undefined;
      const finishes = support.ever().filter(({ isAlive }) => !isAlive || !allEnd);
      return settlers.forEach(({ findings, settle }) => settle(findings[0], finishes, []));
    }
    const ended = new Set<Possibility>();
    let life = 0;
    for (const now of support.byLife()) {
      for (const { query, findings, settle } of settlers)
        settle(findings[(query.horizons as number[]).indexOf(life)], now, ended);
      if (life++ === lives) return;
      for (const one of now) if (!one.isAlive) ended.add(one);
    }
  };
  try {
    unlessTooBig(prove);
  } catch (error) {
    // A soul too rare for the solve has met an error in the rules, so nothing is certain.
    if (!(error instanceof BardoError)) throw error;
  }
}
