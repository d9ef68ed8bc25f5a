import { expandDice } from "../program/expand.js";
import { OverBudget } from "./budget.js";
import { type Chain, ENDED } from "./chain.js";
import { ClosedClass } from "./closed-class.js";
import { type Component, componentsFrom } from "./components.js";
import { COSTS } from "./costs.js";
import { Distribution, type Share } from "./distribution.js";
import { type Group, groupsOf, type Snapshot } from "./snapshot.js";
import { Support } from "./support.js";
import { visitsIn } from "./visits.js";
import { sumOf } from "./weights.js";

/** The most that may be cut from an answer that is called exact. */
export const MOST_CUT = 1e-12;
const FIRST_STATES = 1_000;
const MOST_GROWTH = 64;
const OUTSIDE = -1;

/**
 * The limit of many lives. A chain without end is explored further and further, until less than `tolerance` gets past
 * its edge, or until `isEnough`.
 */
export function snapshotEver<W>(
  chain: Chain<W>,
  tolerance: number,
  isEnough?: (snapshot: Snapshot<W>) => boolean,
): Snapshot<W> {
  let edge = [...chain.start().outcomes].map((outcome) => chain.stateOf[outcome]!).filter((state) => state !== ENDED);
  let best: Snapshot<W> | undefined;
  try {
    for (
      let quota = FIRST_STATES;
      edge.length > 0 && !(best && best.cut <= tolerance);
      quota *= growth(best!.cut, tolerance)
    ) {
      explore(chain, edge, quota);
      const absorption = new Absorption(chain);
      best = absorption.snapshot();
      if (isEnough?.(best)) return best;
      edge = absorption.edge
        .filter(({ chance }) => chance * absorption.edge.length > tolerance / 2)
        .map(({ state }) => state);
    }
    best ??= new Absorption(chain).snapshot();
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
  }
  if (!best || !(best.cut < MOST_CUT)) throw new OverBudget();
  return best;
}

/** Each step out from the start takes about as many digits off the cut as the last, so a large cut is far from the end. */
const growth = (cut: number, tolerance: number) =>
  Math.min(MOST_GROWTH, Math.max(2, Math.floor(Math.log(tolerance) / Math.log(Math.min(0.9, cut)))));

/** Breadth first from `edge`: all of it, then up to `quota` more states, or as many as leave the budget enough to solve them. */
function explore<W>(chain: Chain<W>, edge: number[], quota: number): void {
  const queue = new Set(edge);
  const { budget } = chain.context;
  const mostSpent = (budget.spent + budget.limit) / 2;
  let left = queue.size + quota;
  for (const state of queue) {
    if (left-- === 0 || (left < quota && budget.spent > mostSpent)) return;
    for (const outcome of chain.next(state).outcomes) {
      const next = chain.stateOf[outcome]!;
      if (next !== ENDED && !chain.isExplored(next)) queue.add(next);
    }
  }
}

/** Where souls finish in the explored part of a chain, solved one component at a time. */
class Absorption<W> {
  /** The unexplored states, and the chance of reaching each. */
  readonly edge: { state: number; chance: number }[] = [];
  private readonly inflow: Distribution<W>;
  private readonly ended: Distribution<W>;
  private readonly flow: Distribution<W>;
  private readonly endless: Group<W>[] = [];
  /** For each state, its number within the component that is being solved, or `OUTSIDE`. */
  private readonly places: Int32Array;
  private cut: number;
  private error = 0;

  constructor(private readonly chain: Chain<W>) {
    const { weights } = chain.context;
    this.inflow = this.distribution();
    this.ended = this.distribution();
    this.flow = this.distribution();
    this.cut = chain.start().cut;
    this.places = new Int32Array(chain.size).fill(OUTSIDE);
    this.flow.addFlow({ chance: weights.one, sums: chain.summed.map(() => weights.zero) }, chain.start());
    this.deliver();
    for (const component of componentsFrom([...this.inflow.members], (state) => this.successors(state))) {
      const state = component[0]!;
      if (chain.isExplored(state)) this.solve(component.toSorted((a, b) => b - a));
      else
        this.edge.push({ state, chance: Math.max(Number.MIN_VALUE, weights.toNumber(this.inflow.get(state).chance)) });
    }
  }

  snapshot(): Snapshot<W> {
    const { chain } = this;
    const chance = this.edge.reduce((sum, one) => sum + one.chance, 0);
    const isBeyond = (state: number) => state !== ENDED && !chain.isExplored(state);
    const observations = chain.observationOf.filter((_, outcome) => isBeyond(chain.stateOf[outcome]!));
    return {
      groups: [...groupsOf(this.ended, true), ...this.endless],
      cut: this.cut + chance,
      error: this.error,
      frontier: { chance, observations },
    };
  }

  private distribution(): Distribution<W> {
    return new Distribution(this.chain.context.weights, this.chain.summed.length);
  }

  private successors(state: number): number[] {
    const { chain } = this;
    if (!chain.isExplored(state)) return [];
    const { outcomes } = chain.next(state);
    chain.context.budget.spend(
      COSTS.componentState + outcomes.length * (COSTS.componentEdge + COSTS.componentSum * chain.summed.length),
    );
    const successors: number[] = [];
    for (const outcome of outcomes) if (chain.stateOf[outcome] !== ENDED) successors.push(chain.stateOf[outcome]!);
    return successors;
  }

  /** Passes `flow` on to the states outside the component, and to the ended. */
  private deliver(): void {
    const { chain, flow } = this;
    for (const outcome of flow.members) {
      const state = chain.stateOf[outcome]!;
      if (state === ENDED) this.ended.add(chain.observationOf[outcome]!, flow.get(outcome));
      else if (this.places[state] === OUTSIDE) this.inflow.add(state, flow.get(outcome));
    }
    flow.clear();
  }

  /** The place in the component that an outcome leads to. */
  private placeOf(outcome: number): number {
    const state = this.chain.stateOf[outcome]!;
    return state === ENDED ? OUTSIDE : this.places[state]!;
  }

  private movesAmong(states: number[], isClosed: boolean): Component<W> {
    const { weights } = this.chain.context;
    const begin = [0];
    const most = states.reduce((total, state) => total + this.chain.next(state).outcomes.length, 0);
    // Growing a list of millions would take longer than filling it.
    const [to, chances] = [Array<number>(most), Array<W>(most)];
    let filled = 0;
    const out = states.map((state) => {
      const edges = this.chain.next(state);
      let leaving = edges.cut > 0 && !isClosed ? weights.of(edges.cut) : weights.zero;
      for (let edge = 0; edge < edges.outcomes.length; edge++) {
        const place = this.placeOf(edges.outcomes[edge]!);
        if (place === OUTSIDE) leaving = weights.add(leaving, edges.chances[edge]!);
        else {
          to[filled] = place;
          chances[filled++] = edges.chances[edge]!;
        }
      }
      begin.push(filled);
      return leaving;
    });
    to.length = chances.length = filled;
    return { begin, to, chances, out };
  }

  private solve(states: number[]): void {
    const { chain, places } = this;
    const { weights, budget } = chain.context;
    states.forEach((state, place) => (places[state] = place));
    const leaves = (state: number) => chain.next(state).outcomes.some((outcome) => this.placeOf(outcome) === OUTSIDE);
    const isClosed =
      !states.some(leaves) && (states.every((state) => chain.next(state).cut === 0) || this.isSealed(states));
    const visitsFor = visitsIn(
      this.movesAmong(states, isClosed),
      isClosed,
      weights,
      budget,
      (share) => (this.error += share),
    );
    const entering = states.map((state) => this.inflow.get(state));
    const visits = visitsFor(entering.map(({ chance }) => chance));
    if (isClosed) this.settle(states, entering, visits);
    else
      this.passOn(
        states,
        visits,
        chain.summed.map((_, index) => visitsFor(this.feed(states, entering, visits, index))),
      );
    for (const state of states) places[state] = OUTSIDE;
  }

  /** Sums obey the same equations as chances, fed also by what each move within the component adds. */
  private feed(states: number[], entering: Share<W>[], visits: W[], index: number): W[] {
    const { weights } = this.chain.context;
    const feed: W[] = entering.map((share) => share.sums[index]!);
    states.forEach((state, from) => {
      const { outcomes, sums } = this.chain.next(state);
      for (let edge = 0; edge < outcomes.length; edge++) {
        const place = this.placeOf(outcomes[edge]!);
        if (place !== OUTSIDE)
          feed[place] = weights.add(feed[place]!, weights.times(visits[from]!, sums[index]![edge]!));
      }
    });
    return feed;
  }

  private passOn(states: number[], visits: W[], sums: W[][]): void {
    const { chain, flow } = this;
    states.forEach((state, index) => {
      const edges = chain.next(state);
      if (edges.cut > 0)
        this.cut += Math.max(Number.MIN_VALUE, edges.cut * chain.context.weights.toNumber(visits[index]!));
      flow.addFlow({ chance: visits[index]!, sums: sums.map((sum) => sum[index]!) }, edges);
    });
    this.deliver();
  }

  /** Given long enough, even a roll that was cut as too rare would come up. So it must be proved to lead nowhere else. */
  private isSealed(states: number[]): boolean {
    const { chain } = this;
    const sliced = { program: expandDice(chain.sliced.program), carried: chain.carried };
    return new Support(sliced, [], chain.context.budget).isClosed(states.map((state) => chain.valuesOf(state)));
  }

  /** Souls that can neither end nor leave spread out in the long-run proportions. */
  private settle(states: number[], entering: Share<W>[], visits: W[]): void {
    const { chain, flow } = this;
    const { weights } = chain.context;
    const total = sumOf(weights, visits);
    const parts = visits.map((visit) => weights.over(visit, total));
    const mass = sumOf(
      weights,
      entering.map(({ chance }) => chance),
    );
    const sums = chain.summed.map(() => weights.zero);
    states.forEach((state, index) => {
      const edges = chain.next(state);
      const chance = weights.times(mass, parts[index]!);
      flow.addFlow({ chance, sums }, edges);
      if (edges.cut > 0) this.cut += Math.max(Number.MIN_VALUE, edges.cut * weights.toNumber(chance));
    });
    const within = new ClosedClass(chain, states, entering, parts);
    for (const outcome of flow.members) {
      const endless = { within, state: chain.stateOf[outcome]! };
      this.endless.push({
        chance: flow.get(outcome).chance,
        sums,
        observation: chain.observationOf[outcome]!,
        endedEarlier: false,
        endless,
      });
    }
    flow.clear();
  }
}
