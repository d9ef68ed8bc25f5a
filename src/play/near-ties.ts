import { solveNeverEnding } from "./never-ending.js";
import { PolicyIteration } from "./policy-iteration.js";
import { Region } from "./region.js";
import { Unsolved, Values } from "./values.js";

// Moves that tie may differ by less than a double can show. That is harmless unless a soul can make them over and over: one
// that drifts back to safety can last 1e12 lives, and then the choice decides everything. So what could be lost is bounded by
// the widest gap in any tie, times the most ties that a soul can meet on average. That count is itself a problem of best play.

/** The relative error that is allowed in a value. */
const MOST_ERROR = 1e-9;
const ROUNDING = 1e-15;
/** In the count, it keeps a player to the moves that tie. */
const BARRED = -1e12;

export class NearTies {
  private counting: { values: Values; iteration: PolicyIteration } | undefined;

  constructor(private readonly values: Values) {}

  /** Throws unless the ties in a component that was just solved are sure to be harmless. */
  check(members: Int32Array, isSurelyLeft: boolean): void {
    const gaps = new Map<number, number>();
    for (const state of members) {
      const gap = this.gapAt(state);
      if (gap !== undefined) gaps.set(state, gap);
    }
    if (gaps.size === 0 || (isSurelyLeft && this.isAllAlike(members))) return;
    const widest = [...gaps.values()].reduce((a, b) => Math.max(a, b));
    if (this.mostTies(members, gaps, isSurelyLeft) * (widest + ROUNDING) > MOST_ERROR) throw new Unsolved("too-close");
  }

  /** How far a best move is from the state's worth, relatively, if there are best moves that lead to different states. */
  private gapAt(state: number): number | undefined {
    const { values } = this;
    const { begin, end, to } = values.moves;
    const worth = values.of[state]!;
    if (values.process.isChance[state] || end[state]! - begin[state]! < 2 || !Number.isFinite(worth)) return undefined;
    let first: number | undefined;
    let isTied = false;
    let gap = 0;
    for (let move = begin[state]!; move < end[state]!; move++) {
      if (!values.isBest(state, move)) continue;
      first ??= move;
      isTied ||= to[move] !== to[first] || values.gainOf(state, move) !== values.gainOf(state, first);
      gap = Math.max(gap, Math.abs(values.worthOf(move) - worth));
    }
    return isTied ? gap && gap / Math.max(Math.abs(worth), values.scale) : undefined;
  }

  /** Whether nothing is gained on the way and every way out is worth the same, as when every soul dies in the end. */
  private isAllAlike(members: Int32Array): boolean {
    const { values } = this;
    const { moves, process } = values;
    const inside = new Set(members);
    const worth = values.of[members[0]!]!;
    const isAlike = (other: number) => Math.abs(other - worth) <= 1e-13 * Math.abs(worth);
    return members.every((state) => {
      let out = 0;
      let gained = process.isChance[state] ? values.gainOf(state, moves.begin[state]!) : 0;
      for (let move = moves.begin[state]!; move < moves.end[state]!; move++) {
        const isInside = inside.has(moves.to[move]!);
        if (!process.isChance[state]) {
          if (isInside ? values.gainOf(state, move) !== 0 : !isAlike(values.worthOf(move))) return false;
        } else if (!isInside) {
          out += process.weights[move]!;
          gained += process.weights[move]! * values.of[moves.to[move]!]!;
        }
      }
      return out > 0 ? isAlike(gained / out) : gained === 0;
    });
  }

  private mostTies(members: Int32Array, ties: Map<number, number>, isSurelyLeft: boolean): number {
    const { values } = this;
    const { process, moves } = values;
    if (!this.counting) {
      const counted = {
        ...process,
        weights: process.weights.slice(),
        amounts: new Float64Array(process.size),
        gains: { least: 0, most: 1 },
      };
      const counts = new Values(counted, 1, moves);
      this.counting = { values: counts, iteration: new PolicyIteration(counts) };
    }
    const { values: counts, iteration } = this.counting;
    // To go round an end component leaks nothing, so the moves within one tie exactly.
    const circles = isSurelyLeft
      ? []
      : new Region(values, [...members]).endComponents([...members], (state, move) => values.isBest(state, move));
    const circleOf = new Map(circles.flatMap((circle, index) => circle.map((state) => [state, index] as const)));
    for (const state of members) {
      if (process.isChance[state]) continue;
      for (let move = moves.begin[state]!; move < moves.end[state]!; move++) {
        const isRound = circleOf.has(state) && circleOf.get(state) === circleOf.get(moves.to[move]!);
        counts.process.weights[move] = values.isBest(state, move) ? Number(ties.has(state) && !isRound) : BARRED;
      }
    }
    if (isSurelyLeft) {
      iteration.start(members);
      iteration.run();
    } else solveNeverEnding(counts, iteration, [...members], (state) => bestIn(counts, state));
    const most = members.reduce((greatest, state) => Math.max(greatest, counts.of[state]!), 0);
    for (const state of members) counts.of[state] = 0;
    return most;
  }
}

function bestIn(values: Values, state: number): number {
  let move = values.moves.begin[state]!;
  while (!values.isBest(state, move)) move++;
  return move;
}
