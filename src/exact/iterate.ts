import type { Budget } from "./budget.js";
import { CELLS, COSTS } from "./costs.js";
import { LeftSystem, type Matrix } from "./sparse.js";
import type { Component } from "./components.js";

// Solves `visits = inflow + visits x moves` for a large component, by iteration with a proof of the result.
//
// One much-visited state is taken out, and each trip from it ends on coming back (regeneration). The chance that a trip leaves the
// component is then a sum with no subtraction in it, so a rare exit keeps its digits.
//
// The rest is `x A = b`, where no entry of the inverse of A is negative. So if `z A ≥ w` and `|b - x A| ≤ ε w`, then each entry
// of x is within `ε z` of the truth. x is refined until that is about the rounding that elimination has too, in every state however rare.

/** The most by which a state's visits may be off, as a share of them. */
export const MOST_ERROR = 1e-14;
/** Smaller numbers are taken as this in the proof, since doubles near their end have few digits. */
const FAINTEST = 1e-280;
/** The residual that is aimed for before the proof is tried, as a share of each state's flow. */
const NEAR = 1e-6;
const MOST = { rounds: 40, steps: 400 };
/** Lives for which souls are followed, to find where they gather. */
const SETTLING = 300;

/** 1 less the moves, with those into `hub` left out. Each diagonal entry is a sum of chances. */
function matrixOf(
  { begin, to, chances, out }: Component<number>,
  hub: number,
): { matrix: Matrix; leaving: Float64Array } {
  const size = out.length;
  const matrix = {
    begin: new Int32Array(size + 1),
    column: new Int32Array(to.length + size),
    value: new Float64Array(to.length + size),
    diagonal: new Int32Array(size),
  };
  const leaving = Float64Array.from(out);
  const row = new Float64Array(size);
  const seenIn = new Int32Array(size).fill(-1);
  for (let state = 0, filled = 0; state < size; state++) {
    const first = filled;
    matrix.column[filled++] = state;
    row[state] = 0;
    for (let move = begin[state]!; move < begin[state + 1]!; move++) {
      const target = to[move]!;
      if (target === state) continue;
      row[state]! += chances[move]!;
      if (target === hub) leaving[state]! += chances[move]!;
      else if (seenIn[target] === state) row[target]! -= chances[move]!;
      else {
        seenIn[target] = state;
        row[target] = -chances[move]!;
        matrix.column[filled++] = target;
      }
    }
    row[state]! += out[state]!;
    matrix.column.subarray(first, filled).sort();
    for (let at = first; at < filled; at++) {
      matrix.value[at] = row[matrix.column[at]!]!;
      if (matrix.column[at] === state) matrix.diagonal[state] = at;
    }
    matrix.begin[state + 1] = filled;
  }
  return { matrix, leaving };
}

/** The visits that souls make before they reach the hub or leave. */
class Trips {
  private readonly matrix: Matrix;
  private readonly leaving: Float64Array;
  private readonly system: LeftSystem;

  constructor(
    component: Component<number>,
    hub: number,
    private readonly budget: Budget,
  ) {
    const { length } = component.to;
    budget.spend(length * (COSTS.matrixEntry + (COSTS.factorEntry * length) / component.out.length));
    ({ matrix: this.matrix, leaving: this.leaving } = matrixOf(component, hub));
    this.system = new LeftSystem(this.matrix, () =>
      budget.spend(COSTS.iteratedEntry * length + COSTS.iteratedState * this.leaving.length),
    );
  }

  /**
   * `target - visits x A`, with compensated sums (Knuth's TwoSum). Each flow is rounded once, and then taken from one state
   * and given to another, which is the same as rounding its chance.
   */
  private residual(target: Float64Array, visits: Float64Array): Float64Array {
    const { begin, column, value } = this.matrix;
    const totals = target.slice();
    const errors = new Float64Array(target.length);
    const add = (state: number, amount: number) => {
      const before = totals[state]!;
      const after = (totals[state] = before + amount);
      const added = after - before;
      errors[state]! += before - (after - added) + (amount - added);
    };
    this.budget.spend(COSTS.iteratedEntry * value.length);
    for (let state = 0; state < visits.length; state++) {
      add(state, -visits[state]! * this.leaving[state]!);
      for (let at = begin[state]!; at < begin[state + 1]!; at++) {
        if (column[at] === state) continue;
        const flow = -visits[state]! * value[at]!;
        add(column[at]!, flow);
        add(state, -flow);
      }
    }
    return totals.map((total, state) => total + errors[state]!);
  }

  /** What flows out of each state. */
  private flows(visits: Float64Array): Float64Array {
    const { value, diagonal } = this.matrix;
    return visits.map((visit, state) => Math.max(FAINTEST, Math.abs(visit) * value[diagonal[state]!]!));
  }

  /** Nothing if the result cannot be proved. No entry of `inflow` may be negative. */
  from(inflow: Float64Array): Float64Array | undefined {
    const visits = this.nearly(inflow);
    const reach = visits && this.reachOf(visits);
    if (!reach) return undefined;
    // The correction is kept apart, since the visits have no digits left for it.
    const flows = this.flows(visits);
    const first = this.residual(inflow, visits);
    let correction: Float64Array = new Float64Array(visits.length);
    for (let round = 0, left = first; round < 4; round++) {
      const error = reach * worstShare(left, flows);
      if (error <= MOST_ERROR) return plus(visits, correction).map((visit) => Math.max(0, visit));
      correction = plus(
        correction,
        this.system.solve(left, flows, Math.max(1e-12, MOST_ERROR / error / 30), MOST.steps),
      );
      left = this.residual(first, correction);
    }
    return undefined;
  }

  /** Each round finds the digits of the states that were lost in the noise of the last. */
  private nearly(inflow: Float64Array): Float64Array | undefined {
    let visits: Float64Array = new Float64Array(inflow.length);
    let left = inflow;
    let scale: Float64Array = new Float64Array(inflow.length).fill(
      inflow.reduce((most, one) => Math.max(most, one), FAINTEST),
    );
    for (let round = 0; round < MOST.rounds; round++) {
      visits = plus(visits, this.system.solve(left, scale, 1e-11, MOST.steps));
      left = this.residual(inflow, visits);
      const flows = this.flows(visits);
      const worst = worstShare(left, flows);
      if (worst <= NEAR) return visits;
      if (Number.isNaN(worst)) return undefined;
      scale = plus(flows, left.map(Math.abs));
    }
    return undefined;
  }

  /** The most by which a residual, as a share of each state's flow, can be multiplied in the visits, as a share of each. */
  private reachOf(visits: Float64Array): number | undefined {
    const flows = this.flows(visits);
    const bound = this.system.solve(flows, flows, 0.3 / Math.sqrt(flows.length), MOST.steps);
    // With this, `bound x A` is at least half of the flows.
    if (!(worstShare(this.residual(flows, bound), flows) <= 0.5) || bound.some((one) => one <= 0)) return undefined;
    return 2 * worstShare(this.flows(bound), flows);
  }
}

const plus = (a: Float64Array, b: Float64Array) => a.map((value, at) => value + b[at]!);
const worstShare = (parts: Float64Array, wholes: Float64Array) =>
  parts.reduce((worst, part, at) => Math.max(worst, Math.abs(part) / wholes[at]!), 0);
const highestAt = (values: ArrayLike<number>) =>
  Array.from(values).reduce((best, value, at) => (value > values[best]! ? at : best), 0);

/** Where souls are likeliest to be after many lives, if they start anywhere. */
function busiest({ begin, to, chances, out }: Component<number>, budget: Budget): number {
  let souls = new Float64Array(out.length).fill(1);
  for (let life = 0; life < SETTLING; life++) {
    budget.spend((COSTS.iteratedEntry * to.length) / 4);
    const next = souls.map((share) => share / 2);
    for (let state = 0; state < out.length; state++)
      for (let move = begin[state]!; move < begin[state + 1]!; move++)
        next[to[move]!]! += (souls[state]! * chances[move]!) / 2;
    souls = next;
  }
  return highestAt(souls);
}

/** The visits around one hub. */
class Regeneration {
  private readonly trips: Trips;
  /** The visits of one trip from the hub, with the hub's own. */
  private readonly cycle: Float64Array | undefined;

  constructor(
    private readonly component: Component<number>,
    private readonly hub: number,
    budget: Budget,
  ) {
    this.trips = new Trips(component, hub, budget);
    this.cycle = this.trips.from(new Float64Array(component.out.length).fill(1, hub, hub + 1));
  }

  visits(inflow: Float64Array, isClosed: boolean): Float64Array | undefined {
    const { cycle, hub } = this;
    const { begin, to, chances, out } = this.component;
    if (!cycle || isClosed) return cycle;
    const others = inflow.with(hub, 0);
    const before = others.some((chance) => chance > 0) ? this.trips.from(others) : others;
    if (!before) return undefined;
    let [arriving, escaping] = [inflow[hub]!, 0];
    for (let state = 0; state < out.length; state++) {
      escaping += cycle[state]! * out[state]!;
      for (let move = begin[state]!; move < begin[state + 1]!; move++)
        if (to[move] === hub && state !== hub) arriving += before[state]! * chances[move]!;
    }
    return Math.abs(escaping) < 1e20 * FAINTEST
      ? undefined
      : before.map((visit, state) => visit + (arriving / escaping) * cycle[state]!);
  }
}

/** Gives the visits for an inflow, or nothing if they cannot be proved. For a closed component, they are in proportion to the long run. */
export function iteration(
  component: Component<number>,
  isClosed: boolean,
  budget: Budget,
): (inflow: number[]) => number[] | undefined {
  let around: Regeneration | undefined;
  let isLastTry = false;
  const solve = (inflow: Float64Array): Float64Array | undefined => {
    around ??= new Regeneration(component, highestAt(inflow), budget);
    const visits = around.visits(inflow, isClosed);
    if (visits || isLastTry) return visits;
    isLastTry = true;
    around = new Regeneration(component, busiest(component, budget), budget);
    return around.visits(inflow, isClosed);
  };
  return (inflow) => {
    const cells = CELLS.iteratedEntry * component.to.length;
    budget.hold(cells);
    const part = (sign: number) => solve(Float64Array.from(inflow, (amount) => Math.max(0, sign * amount)));
    const [gained, lost] = [part(1), inflow.some((amount) => amount < 0) ? part(-1) : new Float64Array(inflow.length)];
    budget.release(cells);
    return gained && lost && Array.from(gained, (visits, state) => visits - lost[state]!);
  };
}
