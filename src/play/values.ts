import { Budget } from "../exact/budget.js";
import { BUDGETS } from "../exact/costs.js";
import type { Process, Rows } from "./process.js";

/** In place of a move: the soul goes on for ever just as it stands. */
export const STAY = -1;
/** Options this close, relatively, are equally good. */
const TIE = 1e-12;

/** What each state of a process is worth, as it is being worked out. More is always better: `sign` turns a lowest aim round. */
export class Values {
  readonly of: Float64Array;
  /** A best move in each state that has a choice. */
  readonly policy: Int32Array;
  /** Moves that must be made in place of others that look as good, but would never get there. */
  readonly forced = new Map<number, number>();
  /** The states in which a soul can stay for ever, and what that is worth. */
  readonly stays = new Map<number, number>();
  readonly budget = new Budget(BUDGETS.play);
  /** Where gains and losses can cancel, rounding goes by their size, and not by that of what is left. */
  readonly scale: number;

  /** `moves` may offer fewer than the process has. */
  constructor(
    readonly process: Process,
    readonly sign: 1 | -1,
    readonly moves: Rows,
  ) {
    this.of = new Float64Array(process.size);
    this.policy = moves.begin.slice();
    this.scale = Math.min(-process.gains.least, process.gains.most);
  }

  /** What a move adds at once. For dice, that is the average over all their moves. */
  gainOf(state: number, move: number): number {
    const { isChance, amounts, weights } = this.process;
    return this.sign * (isChance[state] ? amounts[state]! : weights[move]!);
  }

  /** What it is worth to pick this move, and play best from there. */
  worthOf(move: number): number {
    return this.sign * this.process.weights[move]! + this.of[this.moves.to[move]!]!;
  }

  /** What a state of chance is worth, from the states that follow it. */
  meanAt(state: number): number {
    const { of, moves } = this;
    const { weights } = this.process;
    let mean = this.sign * this.process.amounts[state]!;
    for (let move = moves.begin[state]!; move < moves.end[state]!; move++)
      mean += weights[move]! * of[moves.to[move]!]!;
    return mean;
  }

  /** Whether `a` is more than `b`, by more than a tie. */
  beats(a: number, b: number): boolean {
    return a > b && (a - b === Infinity || a - b > 1e-14 * this.scale + TIE * Math.min(Math.abs(a), Math.abs(b)));
  }

  /** Whether a move is as good as any. */
  isBest(state: number, move: number): boolean {
    return this.process.isChance[state] === 1 || !this.beats(this.of[state]!, this.worthOf(move));
  }
}

/** The aim need not settle on any number; or its options are too close to tell apart, and yet it matters. */
export type Failure = "no-limit" | "too-close";

export class Unsolved extends Error {
  constructor(readonly failure: Failure) {
    super(failure);
  }
}
