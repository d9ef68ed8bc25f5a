import { sumSimple } from "simple-statistics";
import { MOST } from "../language/limits.js";
import { binary, combine, constant, isConstant, numberIn, read, set, ZERO } from "../program/build.js";
import { expandDeal } from "../program/expand.js";
import { facesOf, matches } from "../program/faces.js";
import { assignedOnce, hoist } from "../program/passes/hoist.js";
import {
  addVariable,
  type Dice,
  type Step,
  type StepOf,
  type Value,
  type Variable,
  type VariableInfo,
} from "../program/program.js";
import { mapStep, someStep } from "../program/walk.js";

// Deals a pool face by face from the highest down, and works out all that the rules ask of it on the way (Liu, "Icepool:
// Efficient Computation of Dice Pool Probabilities"). Of 80d10, how many show a 10 is binomial with chance 1/10; of those
// left, how many show a 9 is binomial with chance 1/9; and so on. For `matches`, all that is live between two faces is the
// number of dice left and the largest set so far. Whatever cannot be gathered keeps its counts live, which lists sorted hands.

/** Dice that have no face yet, with whole numbers in proportion to the chance of each face of the deal. */
interface Undealt {
  left: Value;
  weights: number[];
  /** If their top face explodes, and is still to come. */
  exploding: Dice | undefined;
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function inLowestTerms(weights: number[]): number[] {
  const common = weights.reduce(gcd) || 1;
  return weights.map((weight) => weight / common);
}

/** Nothing unless each die is independent of the others, with odds that are known now. */
function undealt(dice: Dice, faces: readonly number[]): Undealt | undefined {
  const shown = facesOf(dice.die, numberIn(dice.faces)!);
  const fresh = faces.map((face) => shown.filter((one) => one === face).length);
  const left = binary("max", dice.count, ZERO);
  if (dice.modifiers.length === 1 && dice.modifiers[0]!.kind === "!") return { left, weights: fresh, exploding: dice };
  let weights = fresh;
  for (const modifier of dice.modifiers) {
    if ((modifier.kind !== "ro" && modifier.kind !== "rr") || modifier.amount.op !== "const") return undefined;
    const isRerolled = faces.map((face) => isConstant(matches(modifier, constant(face)), 1));
    const again = fresh.map((weight, at) => (modifier.kind === "rr" && isRerolled[at] ? 0 : weight));
    const rerolled = sumSimple(weights.filter((_, at) => isRerolled[at]));
    const total = sumSimple(again);
    weights = inLowestTerms(weights.map((weight, at) => (isRerolled[at] ? 0 : weight * total) + rerolled * again[at]!));
    if (sumSimple(weights) > MOST || total === 0) return undefined;
  }
  return { left, weights, exploding: undefined };
}

/** Dice that are alike over the faces from `at` on are one heap: a d8 that shows neither 8 nor 7 is a d6. */
function merged(heaps: Undealt[], at: number): Undealt[] {
  const byOdds = new Map<string, Undealt>();
  heaps.forEach((heap, index) => {
    const weights = inLowestTerms(heap.weights.map((weight, face) => (face < at ? 0 : weight)));
    const key = heap.exploding ? String(index) : weights.join(" ") + ".";
    const earlier = byOdds.get(key);
    byOdds.set(key, { ...heap, weights, left: earlier ? binary("add", earlier.left, heap.left) : heap.left });
  });
  return [...byOdds.values()];
}

/** For each face, the steps that count the dice that show it. */
function dealDice({ counts, faces, place }: StepOf<"deal">, given: Undealt[], fresh: () => Variable): Step[][] {
  let heaps = merged(given, 0);
  return faces.map((face, at) => {
    const steps: Step[] = [];
    const shown = heaps.map((heap) => {
      const { left, weights, exploding } = heap;
      const others = sumSimple(weights.slice(at + 1));
      if (weights[at] === 0) return ZERO;
      if (others === 0 && !exploding) return left;
      const variable = fresh();
      if (exploding) {
        // Each die still finishes on a lower face, however often it explodes first.
        const tops = { kind: "cs", test: "=", amount: constant(face) } as const;
        steps.push({ ...exploding, do: "dice", variable, modifiers: [...exploding.modifiers, tops] });
        heap.exploding = undefined;
      } else {
        const odds = { hits: constant(weights[at]!), others: constant(others), isReplaced: true };
        steps.push({ do: "share", variable, count: left, ...odds, face, place });
        heap.left = binary("sub", left, read(variable));
      }
      return read(variable);
    });
    steps.push(set(counts[at]!, combine("add", shown)));
    heaps = merged(heaps, at + 1).map((heap) => {
      if (heap.left.op === "const" || heap.left.op === "read") return heap;
      const variable = fresh();
      steps.push(set(variable, heap.left));
      return { ...heap, left: read(variable) };
    });
    return steps;
  });
}

/** The same for cards, which are not put back. */
function dealCards(
  { counts, faces, place }: StepOf<"deal">,
  count: Value,
  stock: Value[],
  fresh: () => Variable,
): Step[][] {
  let left = binary("max", count, ZERO);
  return faces.map((face, at): Step[] => {
    const variable = counts[at]!;
    if (at === faces.length - 1) return [set(variable, left)];
    const odds = { hits: stock[at]!, others: combine("add", stock.slice(at + 1)), isReplaced: false };
    const share: Step = { do: "share", variable, count: left, ...odds, face, place };
    const later = fresh();
    const taken = set(later, binary("sub", left, read(variable)));
    left = read(later);
    return [share, taken];
  });
}

function byFace(deal: StepOf<"deal">, variables: VariableInfo[]): Step[][] | undefined {
  const { from, faces } = deal;
  const fresh = () => addVariable(variables);
  if (!("dice" in from)) return dealCards(deal, from.count, from.stock, fresh);
  const heaps = from.dice.map((dice) => undealt(dice, faces));
  return heaps.every((heap) => heap !== undefined) ? dealDice(deal, heaps, fresh) : undefined;
}

/** The same steps with no `deal` in them. New variables are added to `variables`. */
export function foldDeals(all: Step[], variables: VariableInfo[]): Step[] {
  if (!someStep(all, (step) => step.do === "deal")) return all;
  const movable = assignedOnce(all, variables);
  const fold = (steps: Step[]): Step[] => {
    const folded: Step[] = [];
    for (let rest = steps; rest.length > 0;) {
      const at = rest.findIndex((step) => step.do === "deal");
      for (const step of at < 0 ? rest : rest.slice(0, at)) folded.push(...mapStep(step, (value) => value, fold));
      const deal = rest[at] as StepOf<"deal"> | undefined;
      if (!deal) break;
      rest = rest.slice(at + 1);
      const faces = byFace(deal, variables);
      if (!faces) {
        folded.push(...expandDeal(deal, variables));
        continue;
      }
      const hoisted = hoist(
        rest,
        deal.counts.map((variable) => [variable]),
        movable,
        variables,
      );
      folded.push(...hoisted.before, ...faces.flatMap((face, stage) => [...face, ...hoisted.stages[stage]!]));
      rest = hoisted.rest;
    }
    return folded;
  };
  return fold(all);
}
