import { BUDGETS } from "../../exact/costs.js";
import { BardoError, refuse, textAt } from "../../language/diagnostic.js";
import { decisionsOf, labelled, type Labelled, type Question } from "../../language/syntax.js";
import type { Lowered } from "../../lower/symbols.js";
import { playedAsUsual } from "../../play/objective.js";
import { playedFor, signOf, solveAim } from "../../play/played.js";
import { Solution } from "../../play/solution.js";
import { type Decision, decisionsIn } from "../../play/thumb/decision.js";
import { fitThumbs } from "../../play/thumb/fit.js";
import { withUsually } from "../../play/thumb/paste.js";
import { type ThumbCase, ThumbWriter } from "../../play/thumb/write.js";
import { type Usage, usagesOf } from "../../play/usage.js";
import { visitsUnder } from "../../play/visits.js";
import { lowerSystem, type System } from "../../system/system.js";
import { numberIn, type Worth, worthOf, worthUnder } from "./worth.js";

export interface DecisionAdvice extends Labelled, Usage {
  /** The rule of thumb, as an expression that can stand after `usually`. */
  usually: string;
  /** None if no best play was found. */
  cases: ThumbCase[];
  /** The aim if this decision alone is made as well as can be, and the others as usual. */
  alone: Worth;
}

export interface BestPlay {
  aim: Question;
  usual: Worth;
  best: Worth;
  worst: Worth;
  /** With every rule of thumb in place. */
  thumb: Worth;
  decisions: DecisionAdvice[];
}

const usualWorth = (lowered: Lowered, aim: Question) =>
  worthUnder({ ...lowered, program: playedAsUsual(lowered) }, aim);

/** Rounding hides whether a chance next to 1 is a certainty, so the rules as they are then played are asked. */
function solvedWorth(lowered: Lowered, aim: Question, solution: Solution): Worth {
  const worth = worthOf(solution, aim);
  const proved = !worth.low ? undefined : worthUnder(playedFor(lowered, aim, solution), aim, BUDGETS.auto);
  return typeof proved?.value === "number" ? proved : worth;
}

/** For a figure that is only an aside, and may need more of the rules than best play does. */
function unlessRefused(work: () => Worth): Worth {
  try {
    return work();
  } catch (error) {
    if (error instanceof BardoError && error.diagnostics[0]?.remedy === "smaller-aim")
      return { value: null, cause: { code: "too-big" } };
    throw error;
  }
}

/** How much there is to win: over usual play, or failing that a little of the whole range. */
function gainOf({ usual, best, worst }: Pick<BestPlay, "usual" | "best" | "worst">): number {
  const gaps = [Math.abs(numberIn(best) - numberIn(usual)), Math.abs(numberIn(best) - numberIn(worst)) / 100];
  return gaps.find((gap) => gap > 1e-11 * Math.abs(numberIn(best)) && gap < Infinity) ?? 1;
}

/** The value of the very text that is offered. Nothing if that meets an error, as a bound that overflows may. */
function pastedWorth(system: System, aim: Question, writers: Map<string, ThumbWriter>): Worth | undefined {
  try {
    const pasted = withUsually(system, new Map([...writers].map(([key, { expression }]) => [key, expression])));
    return usualWorth(lowerSystem(pasted, aim.changes), aim);
  } catch (error) {
    if (error instanceof BardoError) return undefined;
    throw error;
  }
}

/** An aim under usual, best and worst play, and how to come near the best. */
export function bestPlay(system: System, aim: Question): BestPlay {
  const { rules } = system;
  const statements = decisionsOf(rules);
  if (statements.length === 0)
    refuse(
      `${system.name} has no decision to make.`,
      undefined,
      "Add a line such as `choose reroll usually roll < 10` to the rebirth.",
    );
  const lowered = lowerSystem(system, aim.changes);
  const solution = solveAim(lowered, aim);
  const usual = usualWorth(lowered, aim);
  const best = solution ? solvedWorth(lowered, aim, solution) : usual;
  const worst = solution
    ? solvedWorth(lowered, aim, new Solution(solution.process, solution.usual, signOf(aim) > 0 ? -1 : 1))
    : usual;

  const solved = solution?.value === undefined ? undefined : solution;
  const decisions = solved ? decisionsIn(solved.process, lowered.symbols) : new Map<string, Decision>();
  const usages = solved ? usagesOf(decisions, solved, lowered) : new Map<string, Usage>();
  const mattering = [...decisions].filter(([key]) => usages.get(key)!.matters).map(([, decision]) => decision);
  const writers = new Map<string, ThumbWriter>();
  for (const [decision, thumb] of solved
    ? fitThumbs(solved, mattering, visitsUnder(solved), gainOf({ usual, best, worst }))
    : [])
    writers.set(decision.site.statement.name.key, new ThumbWriter(decision, thumb, lowered.symbols));

  const pasted = writers.size > 0 ? pastedWorth(system, aim, writers) : undefined;
  const isGain = pasted !== undefined && !(signOf(aim) * numberIn(pasted) < signOf(aim) * numberIn(usual));
  if (!isGain) writers.clear();
  const thumb = solution !== solved ? best : isGain ? pasted : usual;

  const alone = (key: string) => {
    if (statements.length === 1 || !solution) return best;
    const only = solveAim(lowered, aim, ({ statement }) => statement.name.key !== key);
    return only ? worthOf(only, aim) : usual;
  };
  const advice = statements.map(({ name: { key }, usually }): DecisionAdvice => ({
    ...labelled(rules.names.get(key)!),
    usually: writers.get(key)?.expression ?? textAt(usually.place),
    cases: writers.get(key)?.cases ?? (solution === solved ? [{ tests: [], advice: { take: "usual" } }] : []),
    alone: unlessRefused(() => alone(key)),
    ...(usages.get(key) ?? { matters: solution !== solved, isMet: true, neverTaken: [] }),
  }));
  return { aim, usual, best, worst, thumb, decisions: advice };
}
