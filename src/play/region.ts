import { componentsFrom } from "../exact/components.js";
import { COSTS } from "../exact/costs.js";
import { upTo } from "../text/lists.js";
import type { Values } from "./values.js";

/** Whether a move may be made. Dice may make any of theirs, so all must pass. */
export type Allowed = (state: number, move: number) => boolean;

/** Graph searches over some states of a process, as in chapter 10 of Baier and Katoen, "Principles of model checking". */
export class Region {
  private readonly sources = new Map<number, { state: number; move: number }[]>();

  constructor(
    private readonly values: Values,
    readonly members: number[],
  ) {
    values.budget.spend(COSTS.componentState * members.length);
    for (const state of members) this.sources.set(state, []);
    for (const state of members)
      for (const move of this.movesOf(state)) this.sources.get(this.target(move))?.push({ state, move });
  }

  has(state: number): boolean {
    return this.sources.has(state);
  }

  target(move: number): number {
    return this.values.moves.to[move]!;
  }

  movesOf(state: number): number[] {
    const { begin, end } = this.values.moves;
    this.values.budget.spend(COSTS.componentEdge * (end[state]! - begin[state]!));
    return upTo(end[state]! - begin[state]!).map((index) => begin[state]! + index);
  }

  /** The state's allowed moves; for dice, all or none. */
  allowedMoves(state: number, isAllowed: Allowed): number[] {
    const all = this.movesOf(state);
    const allowed = all.filter((move) => isAllowed(state, move));
    return this.values.process.isChance[state] && allowed.length < all.length ? [] : allowed;
  }

  /** The greatest sets of these states in which allowed moves can keep a soul for ever, and take it from any to any. */
  endComponents(states: number[], isAllowed: Allowed): number[][] {
    const found: number[][] = [];
    for (const pending = [states]; pending.length > 0;) {
      const inside = new Set(pending.pop());
      const staying = (state: number) =>
        this.allowedMoves(state, (_, move) => inside.has(this.target(move)) && isAllowed(state, move));
      for (const doubtful = [...inside]; doubtful.length > 0;) {
        const state = doubtful.pop()!;
        if (!inside.has(state) || staying(state).length > 0) continue;
        inside.delete(state);
        for (const source of this.sources.get(state)!) doubtful.push(source.state);
      }
      const parts = componentsFrom([...inside], (state) => staying(state).map((move) => this.target(move)));
      for (const part of parts) (parts.length === 1 ? found : pending).push(part);
    }
    return found;
  }

  /** Adds to `reached` each state from which allowed moves may lead to one in it, with the first such move. Starts from the `fresh` ones. */
  attract(reached: Map<number, number>, isAllowed: Allowed, fresh = [...reached.keys()]): Map<number, number> {
    for (const next of fresh)
      for (const { state, move } of this.sourcesOf(next)) {
        if (reached.has(state) || !isAllowed(state, move)) continue;
        reached.set(state, move);
        fresh.push(state);
      }
    return reached;
  }

  sourcesOf(state: number): { state: number; move: number }[] {
    return this.sources.get(state)!;
  }

  /** Each of these states that has such a move, with the first. */
  having(states: Iterable<number>, isWanted: Allowed): Map<number, number> {
    const found = new Map<number, number>();
    for (const state of states) {
      const move = this.movesOf(state).find((one) => isWanted(state, one));
      if (move !== undefined) found.set(state, move);
    }
    return found;
  }
}
