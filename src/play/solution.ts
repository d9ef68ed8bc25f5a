import { OverBudget } from "../exact/budget.js";
import { refuseAsTooBig } from "./explore.js";
import { NearTies } from "./near-ties.js";
import { solveNeverEnding } from "./never-ending.js";
import { PolicyIteration } from "./policy-iteration.js";
import { type Process, START } from "./process.js";
import type { UsualPlay } from "./usual.js";
import { type Failure, Unsolved, Values } from "./values.js";

/** The best play of a process, and what it is worth. Components are solved one by one, from the last that a soul meets. */
export class Solution {
  readonly values: Values;
  /** The aim under best play, which may be infinite. If there is none, `failure` says why. */
  readonly value: number | undefined;
  readonly failure: Failure = "no-limit";

  /** `sign` is 1 for the highest value, and -1 for the lowest. `moves` may hold a player to some of the options. */
  constructor(
    readonly process: Process,
    readonly usual: UsualPlay,
    sign: 1 | -1,
    moves = process.moves,
  ) {
    this.values = new Values(process, sign, moves);
    try {
      this.solve();
      const best = this.values.of[START]!;
      // Where some souls gain for ever and others lose for ever, the mean could do anything.
      this.value = best === -Infinity && this.values.of.includes(Infinity) ? undefined : sign * best + 0;
    } catch (error) {
      if (error instanceof OverBudget) refuseAsTooBig(process.objective, process.stops);
      if (!(error instanceof Unsolved)) throw error;
      this.failure = error.failure;
    }
  }

  /** The moves that are as good as any, in the order listed. */
  bestMoves(state: number): number[] {
    const { begin, end } = this.values.moves;
    const best: number[] = [];
    for (let move = begin[state]!; move < end[state]!; move++) if (this.values.isBest(state, move)) best.push(move);
    return best;
  }

  /** The move to make: the usual one if that is among the best, and otherwise the first of them. */
  moveAt(state: number): number {
    return this.values.forced.get(state) ?? this.preferredMove(state);
  }

  private preferredMove(state: number): number {
    const best = this.bestMoves(state);
    const usual = best.length > 1 ? this.usual.moveAt(state) : undefined;
    return usual !== undefined && best.includes(usual) ? usual : best[0]!;
  }

  private solve(): void {
    const { values } = this;
    const { nodes, starts } = this.process.components;
    const iteration = new PolicyIteration(values);
    const ties = new NearTies(values);
    for (let component = 0; component + 1 < starts.length; component++) {
      const first = starts[component]!;
      const end = starts[component + 1]!;
      if (end - first === 1 && this.solveAlone(nodes[first]!)) continue;
      const members = nodes.subarray(first, end);
      iteration.start(members);
      const isSurelyLeft = iteration.isSurelyLeft();
      if (isSurelyLeft) iteration.run();
      else solveNeverEnding(values, iteration, [...members], (state) => this.preferredMove(state));
      ties.check(members, isSurelyLeft);
    }
  }

  /** Gives a state its worth from those that follow it, unless it follows itself. */
  private solveAlone(state: number): boolean {
    const { values } = this;
    const { begin, end, to } = values.moves;
    let best = begin[state] === end[state] ? 0 : -Infinity;
    for (let move = begin[state]!; move < end[state]!; move++) {
      if (to[move] === state) return false;
      best = Math.max(best, values.worthOf(move));
    }
    const worth = this.process.isChance[state] ? values.meanAt(state) : best;
    values.of[state] = Number.isNaN(worth) ? -Infinity : worth;
    return true;
  }
}
