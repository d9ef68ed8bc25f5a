import type { Budget } from "./budget.js";
import { CELLS, COSTS } from "./costs.js";
import { sumOf, type Weights } from "./weights.js";

/** One state's chances of moving to each state of its component, and of leaving it. */
export interface Moves<W> {
  to: Map<number, W>;
  out: W;
}

/**
 * Solves `visits = inflow + visits x moves` by removing states one at a time. Nothing is ever subtracted, so
 * rare exits keep their digits (Grassmann, Taksar and Heyman, 1985). `rows` is used up.
 *
 * Say that A goes to B or ends, half and half, and B always goes to A. Removing A leaves B ending half the time and otherwise
 * staying put. So a soul that starts in A visits B 0.5 / 0.5 = 1 time, and A once at the start and once more from B.
 */
export class Elimination<W> {
  /** The chance of not staying put, once the earlier states are gone. */
  private readonly moving: W[] = [];
  /** For each state, the later states that fed it, and the visits that it got from a visit to each. */
  private readonly feeders: [number, W][][] = [];

  constructor(
    private readonly rows: Moves<W>[],
    private readonly isClosed: boolean,
    private readonly weights: Weights<W>,
    budget: Budget,
  ) {
    const sources = rows.map(() => new Set<number>());
    rows.forEach(({ to }, from) => to.forEach((_, target) => sources[target]!.add(from)));
    let held = 0;
    rows.forEach((row, state) => {
      row.to.delete(state);
      const moving = (this.moving[state] = weights.add(row.out, sumOf(weights, row.to.values())));
      const feeders: [number, W][] = (this.feeders[state] = []);
      for (const source of sources[state]!) {
        if (source <= state) continue;
        const other = rows[source]!;
        const share = weights.over(other.to.get(state)!, moving);
        const size = other.to.size;
        budget.spend(COSTS.pivot + COSTS.pivotEntry * row.to.size);
        feeders.push([source, share]);
        other.to.delete(state);
        other.out = weights.add(other.out, weights.times(share, row.out));
        for (const [target, chance] of row.to) {
          const [before, flow] = [other.to.get(target), weights.times(share, chance)];
          other.to.set(target, before === undefined ? flow : weights.add(before, flow));
          if (before === undefined) sources[target]!.add(source);
        }
        const cells = CELLS.matrixEntry * (other.to.size - size + 1);
        budget.hold(cells);
        held += cells;
      }
    });
    budget.release(held);
  }

  /** Solves `values = gains + moves x values`: what is gained in all from each state on. The component must have a way out. */
  values(gains: W[]): W[] {
    const { weights, rows } = this;
    const values = [...gains];
    this.feeders.forEach((feeders, state) => {
      for (const [source, share] of feeders)
        values[source] = weights.add(values[source]!, weights.times(share, values[state]!));
    });
    for (let state = rows.length - 1; state >= 0; state--) {
      let sum: W = values[state]!;
      for (const [target, chance] of rows[state]!.to) sum = weights.add(sum, weights.times(chance, values[target]!));
      values[state] = weights.over(sum, this.moving[state]!);
    }
    return values;
  }

  /** For a closed component, `inflow` is ignored and the visits are in proportion to the long run. */
  visits(inflow: W[]): W[] {
    const { weights, rows } = this;
    const visits = this.isClosed
      ? inflow.map((_, state) => (state === rows.length - 1 ? weights.one : weights.zero))
      : [...inflow];
    if (!this.isClosed)
      rows.forEach(({ to }, state) => {
        const direct = (visits[state] = weights.over(visits[state]!, this.moving[state]!));
        for (const [target, chance] of to) visits[target] = weights.add(visits[target]!, weights.times(direct, chance));
      });
    for (let state = rows.length - 1; state >= 0; state--)
      for (const [source, share] of this.feeders[state]!)
        visits[state] = weights.add(visits[state]!, weights.times(visits[source]!, share));
    return visits;
  }
}
