import { constant } from "../program/build.js";
import { expandPool, isKeep, keptRanks, type Pool } from "../program/dice.js";
import {
  addVariable,
  ENGINE_VARIABLES,
  type Step,
  type StepOf,
  type Variable,
  type VariableInfo,
} from "../program/program.js";
import type { Budget } from "./budget.js";
import { type Odds, OddsMaker } from "./odds.js";
import type { Weights } from "./weights.js";

export type Roll = StepOf<"roll" | "pool">;
/** The odds of what `steps` leave in `result`. */
export type Solve<W> = (steps: Step[], variables: VariableInfo[], result: Variable) => Odds<W>;

/** The odds of each roll, worked out once. A pool's come from its expanded steps, a die at a time where that is the same. */
export class DiceOdds<W> {
  private readonly maker: OddsMaker<W>;
  private readonly known = new Map<string, Odds<W>>();
  /** For each kind of die, the sums of 0, 1, 2... of it. */
  private readonly sums = new Map<string, Odds<W>[]>();

  constructor(
    weights: Weights<W>,
    budget: Budget,
    private readonly solve: Solve<W>,
  ) {
    this.maker = new OddsMaker(weights, budget);
  }

  of(roll: Roll, count: number, faces: number, thresholds?: number[]): Odds<W> {
    if (count <= 0) return this.maker.certain(0);
    if (thresholds && roll.do === "roll" && count === 1) return this.maker.bands(faces, thresholds);
    if (roll.do === "roll") return this.sum(`${faces}`, count, () => this.maker.die(faces));
    const key = JSON.stringify([count, faces, roll.die, roll.modifiers]);
    if (!this.known.has(key)) this.known.set(key, this.pool(roll, count, faces));
    return this.known.get(key)!;
  }

  private sum(kind: string, count: number, one: () => Odds<W>): Odds<W> {
    if (!this.sums.has(kind)) this.sums.set(kind, [this.maker.certain(0), one()]);
    const sums = this.sums.get(kind)!;
    while (sums.length <= count) sums.push(this.maker.sum(sums.at(-1)!, sums[1]!));
    return sums[count]!;
  }

  private expanded(pool: Pool, count: number, faces: number): Odds<W> {
    const variables = [...ENGINE_VARIABLES];
    const variable = addVariable(variables, "pool");
    return this.solve(
      expandPool({ ...pool, variable, count: constant(count), faces: constant(faces) }, variables),
      variables,
      variable,
    );
  }

  private pool(pool: Pool, count: number, faces: number): Odds<W> {
    const { modifiers } = pool;
    const firstKeep = modifiers.findIndex(isKeep);
    if (firstKeep < 0)
      return this.sum(JSON.stringify([faces, pool.die, modifiers]), count, () => this.expanded(pool, 1, faces));
    const [early, keeps] = [modifiers.slice(0, firstKeep), modifiers.slice(firstKeep)];
    if (early.some(({ kind }) => kind === "!") || !keeps.every(isKeep)) return this.expanded(pool, count, faces);

    // Keeps and drops leave one run of ranks, counted from the highest.
    let ranks = { from: 0, to: count };
    for (const keep of keeps) {
      const kept = keptRanks(keep, ranks.to - ranks.from);
      ranks = { from: ranks.from + kept.from, to: ranks.from + kept.to };
    }
    const { from, to } = ranks;
    const die = this.expanded({ ...pool, modifiers: early }, 1, faces);
    // Counting from the nearer end has fewer ranks to follow.
    return count - from < to
      ? this.maker.ranked(die, count, { from: count - to, to: count - from }, "lowest")
      : this.maker.ranked(die, count, { from, to }, "highest");
  }
}
