import type { Answer } from "../answer/answer.js";
import { allowedBy, claimAt, judge, judgeAgainst } from "../answer/claims.js";
import type { Goal } from "../language/parse-claim.js";
import type { Claim, Question } from "../language/syntax.js";

// How well some answers meet `tune`'s goals.

export interface Merit {
  /** Whether it meets every goal. A bare `is` asks for the nearest, and is always met; so are `lowest` and `highest`. */
  met: boolean;
  /** How far the answers are from the goals that can fail, and from those that ask for the nearest. */
  shortfall: number;
  distance: number;
  /** For each `lowest` or `highest` in turn, a number that is better the lower it is. */
  costs: number[];
}

const SAME = 1e-9;

const isNearest = (claim: Claim): claim is Claim & { kind: "is" } => claim.kind === "is" && claim.within === undefined;

/** Chances count in absolute terms, and other numbers relative to their goal. */
function missOf(claim: Claim, answer: Answer): number {
  if (judge(claim, answer) === "holds" && !isNearest(claim)) return 0;
  const { value, low = -Infinity, high = Infinity } = answer;
  const [least, most] = isNearest(claim) ? [claim.value, claim.value] : allowedBy(claim, answer);
  const miss =
    typeof value === "number"
      ? Math.max(0, least - value, value - most)
      : Math.max(0, least - low || 0, high - most || 0);
  const goal = claim.kind === "between" ? claim.high : claim.value;
  return Math.min(Number.MAX_SAFE_INTEGER, miss / (answer.statistic === "chance" ? 1 : Math.max(1, Math.abs(goal))));
}

/** The goals' own questions, and then those that they are compared with. */
export const questionsOf = (goals: Goal[]): Question[] => [
  ...goals.map(({ question }) => question),
  ...goals.flatMap((goal) => ("claim" in goal && goal.other ? [goal.other] : [])),
];

export const printGoal = (goal: Goal): string =>
  `${goal.question.text} is ${"best" in goal ? goal.best : goal.claim.text}`;

/** An unknown value ranks last. */
function costOf({ value, infinite }: Answer, best: "lowest" | "highest"): number {
  const number = infinite ? (infinite === "above" ? Infinity : -Infinity) : value;
  return typeof number === "number" ? (best === "lowest" ? number : -number) : Infinity;
}

/** `answers` are to `questionsOf(goals)`. */
export function meritOf(goals: Goal[], answers: Answer[]): Merit {
  const merit: Merit = { met: true, shortfall: 0, distance: 0, costs: [] };
  const others = answers.slice(goals.length);
  for (const [index, goal] of goals.entries()) {
    const answer = answers[index]!;
    if ("best" in goal) {
      merit.costs.push(costOf(answer, goal.best));
      merit.met &&= typeof answer.value === "number" || answer.infinite !== undefined;
      continue;
    }
    const other = goal.other && others.shift();
    const claim = other ? claimAt(goal.claim, other.value) : goal.claim;
    merit[isNearest(claim) ? "distance" : "shortfall"] += missOf(claim, answer);
    merit.met &&= isNearest(claim)
      ? [answer, other ?? answer].every(({ value }) => typeof value === "number")
      : (other ? judgeAgainst(claim, answer, other) : judge(claim, answer)) === "holds";
  }
  return merit;
}

/** Below 0 if the first is better. Costs are compared relatively, since they may be tiny chances. */
export function compareMerit(a: Merit, b: Merit): number {
  const costs = a.costs.map((cost, index) => {
    const other = b.costs[index]!;
    return cost === other
      ? 0
      : Number.isFinite(cost - other)
        ? (cost - other) / Math.max(Math.abs(cost), Math.abs(other))
        : Math.sign(cost - other);
  });
  return (
    Number(b.met) - Number(a.met) ||
    ([a.shortfall - b.shortfall, a.distance - b.distance, ...costs].find((gap) => Math.abs(gap) > SAME) ?? 0)
  );
}
