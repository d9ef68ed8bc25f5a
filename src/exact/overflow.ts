import { MOST } from "../language/limits.js";
import type { Variable } from "../program/program.js";
import { eachStep, somePart } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { Budget } from "./budget.js";
import { type Chain, ENDED } from "./chain.js";
import { type Component, componentsFrom } from "./components.js";
import { visitsIn } from "./visits.js";
import { DOUBLES } from "./weights.js";

// A summed variable is no part of the state, so the chain never sees it overflow. Chernoff's bound rules that out:
//
//     P(the total ever passes B) ≤ Σ over all lives of E[e^(θ (total - B))],
//
// and the sum is the chain's own linear solve, with each edge's chance multiplied by e^(θ gain). With `gold += d6` and
// one soul in 10,000 ending in each life, it is about 1e-22. With `gold += 2000000`, the sum has no limit.

/** θ times the way from the start to B. The first suits totals that move for long; the second, those that stop near B. */
const STEEPNESS = [60, 600];
const NEGLIGIBLE = 1e-12;

/** The states of the rules that an explored chain sums, and that may well overflow before the soul ends. */
export function overflowing(chain: Chain<number>): Variable[] {
  const risky = new Set<Variable>();
  eachStep(chain.sliced.program.life, (step) => {
    if (step.do === "set" && somePart(step.value, (part) => "fault" in part && part.fault !== undefined))
      risky.add(step.variable);
  });
  const isSafe = (index: number, sign: number) =>
    STEEPNESS.some((steepness) => chanceBeyond(chain, index, sign, steepness) < NEGLIGIBLE);
  return chain.summed.filter((variable, index) => risky.has(variable) && !(isSafe(index, 1) && isSafe(index, -1)));
}

/** A bound on the chance that summed variable `index`, times `sign`, passes the largest number. */
function chanceBeyond(chain: Chain<number>, index: number, sign: number, steepness: number): number {
  const explored = upTo(chain.size).filter((state) => chain.isExplored(state));
  const furthest = (gains: number[], from: number) => gains.reduce((most, gain) => Math.max(most, sign * gain), from);
  const longestStep = explored.reduce((most, state) => furthest(chain.next(state).gains[index]!, most), 0);
  if (longestStep === 0) return 0;
  const limit = MOST - longestStep;
  const tilt = steepness / Math.max(1, limit - furthest(chain.start().gains[index]!, -Infinity));
  const movesOf = ({ outcomes, chances, gains }: ReturnType<typeof chain.start>) =>
    chances.map((chance, edge) => ({
      to: chain.stateOf[outcomes[edge]!]!,
      chance,
      exponent: tilt * sign * gains[index]![edge]!,
    }));

  const inflow = new Map<number, number>();
  const enter = (state: number, weight: number) => inflow.set(state, (inflow.get(state) ?? 0) + weight);
  for (const { to, chance, exponent } of movesOf(chain.start())) enter(to, chance * Math.exp(exponent - tilt * limit));
  const isFollowed = (state: number) => state !== ENDED && chain.isExplored(state);
  const successors = (state: number) =>
    movesOf(chain.next(state))
      .map(({ to }) => to)
      .filter(isFollowed);
  let bound = 0;
  for (const component of componentsFrom([...inflow.keys()].filter(isFollowed), successors)) {
    const states = component.toSorted((a, b) => b - a);
    const inside = new Map(states.map((state, at) => [state, at]));
    const moves = states.map((state) => movesOf(chain.next(state)));
    // Souls that never end are dealt with by their trend.
    if (moves.every((some) => some.every(({ to }) => inside.has(to)))) continue;
    const visitsFor = visitsIn(tilted(moves, inside), false, DOUBLES, new Budget(Infinity));
    const visits = visitsFor(states.map((state) => inflow.get(state) ?? 0));
    // A sum without limit shows as a solution that is not positive.
    if (!visits.every((visit) => visit >= 0 && visit < Infinity)) return Infinity;
    moves.forEach((some, at) => {
      bound += visits[at]!;
      for (const { to, chance, exponent } of some)
        if (!inside.has(to)) enter(to, visits[at]! * chance * Math.exp(exponent));
    });
  }
  return bound + (inflow.get(ENDED) ?? 0);
}

function tilted(
  rows: { to: number; chance: number; exponent: number }[][],
  inside: Map<number, number>,
): Component<number> {
  const component: Component<number> = { begin: [0], to: [], chances: [], out: [] };
  for (const moves of rows) {
    let out = 0;
    for (const { to, chance, exponent } of moves) {
      const target = inside.get(to);
      // `out` is 1 less the tilted moves, worked out so that a rare exit keeps its digits.
      out += target === undefined ? chance : -chance * Math.expm1(exponent);
      if (target === undefined) continue;
      component.to.push(target);
      component.chances.push(chance * Math.exp(exponent));
    }
    component.begin.push(component.to.length);
    component.out.push(out);
  }
  return component;
}
