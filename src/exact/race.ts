import { FATE } from "../program/program.js";
import { groupedBy } from "../text/lists.js";
import { type Chain, ENDED } from "./chain.js";
import { CELLS, COSTS } from "./costs.js";
import { Distribution } from "./distribution.js";
import { jointVisits } from "./doubling.js";
import { type Parts, PROBED } from "./parts.js";
import { type Group, groupsOf } from "./snapshot.js";
import { sumOf } from "./weights.js";

// Follows independent parts side by side (competing risks). A soul is alive if every part is. It ends at some step of some life
// if that step's part ends there and each other part has come that far, so the chance of each outcome is a product.

/** Souls of one fate, or none: every combination of a group from each part, with the product of their chances. */
export interface Product<W> {
  fate: number;
  factors: Group<W>[][];
}

/** One part's souls, as if there were no other part. */
class Runner<W> {
  cut: number;
  // These are cleared and filled again. A new one would cost as much as the chain is long, in every life.
  private readonly states: Distribution<W>;
  private readonly outcomes: Distribution<W>;
  private readonly probed: Distribution<W>;
  private readonly seen: Distribution<W>;

  constructor(private readonly chain: Chain<W>) {
    const { weights } = chain.context;
    this.states = new Distribution(weights, 0);
    this.outcomes = new Distribution(weights, 0);
    this.probed = new Distribution(weights, 0);
    this.seen = new Distribution(weights, 0);
    this.outcomes.addFlow({ chance: weights.one, sums: [] }, chain.start());
    this.cut = chain.start().cut;
  }

  /** The outcomes of a life from the present states, or from those that `changed` gives for them. */
  private flow(outcomes: Distribution<W>, changed = (state: number) => state): Distribution<W> {
    const { chain, states } = this;
    const { weights, budget } = chain.context;
    outcomes.clear();
    for (const state of states.members) {
      const [share, edges] = [states.get(state), chain.next(changed(state))];
      budget.spend(COSTS.outcomeInLife + COSTS.flow * edges.outcomes.length);
      if (edges.cut > 0) this.cut += Math.max(Number.MIN_VALUE, edges.cut * weights.toNumber(share.chance));
      outcomes.addFlow(share, edges);
    }
    return outcomes;
  }

  private observed(outcomes: Distribution<W>, isWanted: (outcome: number) => boolean): Group<W>[] {
    const observed = this.seen;
    observed.clear();
    this.chain.context.budget.spend(COSTS.life + COSTS.groupInSnapshot * outcomes.members.length);
    for (const outcome of outcomes.members.filter(isWanted))
      observed.add(this.chain.observationOf[outcome]!, outcomes.get(outcome));
    return groupsOf(observed, false);
  }

  /** A life from these shares of states, numbered from `first`. Whoever gives them accounts for what is cut. */
  liveFrom(shares: number[], first = 0): void {
    const { weights } = this.chain.context;
    this.states.clear();
    shares.forEach((share, at) => share > 0 && this.states.add(first + at, { chance: weights.of(share), sums: [] }));
    this.flow(this.outcomes);
  }

  live(): void {
    const { chain, outcomes } = this;
    this.states.clear();
    for (const outcome of outcomes.members)
      if (chain.stateOf[outcome] !== ENDED) this.states.add(chain.stateOf[outcome]!, outcomes.get(outcome));
    this.flow(outcomes);
  }

  /** After the last life. */
  groups(areEnded: boolean): Group<W>[] {
    return this.observed(this.outcomes, (outcome) => (this.chain.stateOf[outcome] === ENDED) === areEnded);
  }

  /** How those stood that came as far as another part's step, in the last life. */
  groupsAt(probe: number, step: number): Group<W>[] {
    const { chain } = this;
    const outcomes = this.flow(this.probed, (state) => chain.stateWith(state, probe, step));
    return this.observed(outcomes, (outcome) => this.valueIn(chain.observationOf[outcome]!, FATE) === PROBED);
  }

  valueIn(observation: number, variable: number): number {
    return this.chain.observations.get(observation)[this.chain.watched.indexOf(variable)]!;
  }
}

export class Race<W> {
  lives = 0;
  /** For each life in which any soul ended, how they did. */
  readonly endings: { life: number; products: Product<W>[] }[] = [];
  private readonly runners: Runner<W>[];

  /** Each chain is of one part, and watches `endedAt`. */
  constructor(
    private readonly chains: Chain<W>[],
    private readonly parts: Parts,
  ) {
    this.runners = chains.map((chain) => new Runner(chain));
  }

  get cut(): number {
    return this.runners.reduce((total, { cut }) => total + cut, 0);
  }

  alive(): Product<W> {
    return { fate: 0, factors: this.runners.map((runner) => runner.groups(false)) };
  }

  chanceOf({ factors }: Product<W>): number {
    const { weights } = this.chains[0]!.context;
    const totals = factors.map((groups) =>
      weights.toNumber(
        sumOf(
          weights,
          groups.map(({ chance }) => chance),
        ),
      ),
    );
    if (factors.some((groups) => groups.length === 0)) return 0;
    return Math.max(
      Number.MIN_VALUE,
      totals.reduce((product, total) => product * total, 1),
    );
  }

  live(): void {
    for (const runner of this.runners) runner.live();
    this.lives++;
    this.noteEndings();
  }

  /** All the lives at once, in place of `live`, to the precision of doubles. Gives the share of souls that was cut. */
  liveOut(): number {
    const { chains, runners } = this;
    const before = this.cut;
    const { visits, cut } = jointVisits(chains);
    const sizes = chains.map(({ size }) => size);
    const last = sizes.length - 1;
    for (let row = 0; row * sizes[last]! < visits.length; row++) {
      const shares = Array.from(visits.subarray(row * sizes[last]!, (row + 1) * sizes[last]!));
      if (shares.every((share) => share === 0)) continue;
      runners[last]!.liveFrom(shares);
      for (let part = last - 1, rest = row; part >= 0; rest = Math.floor(rest / sizes[part--]!))
        runners[part]!.liveFrom([1], rest % sizes[part]!);
      this.noteEndings();
    }
    return before + cut;
  }

  private noteEndings(): void {
    const { runners } = this;
    const { owners, endedAt, probe } = this.parts;
    const ended = runners.map((runner, part) => (owners.includes(part) ? runner.groups(true) : []));
    const products = owners.flatMap((owner, index): Product<W>[] => {
      const valueIn = ({ observation }: Group<W>, variable: number) => runners[owner]!.valueIn(observation, variable);
      const here = ended[owner]!.filter((group) => valueIn(group, endedAt) === index + 1);
      if (here.length === 0) return [];
      const others = runners.map((runner, part) => (part === owner ? [] : runner.groupsAt(probe, index + 1)));
      return [...groupedBy(here, (group) => valueIn(group, FATE))].map(([fate, own]) => ({
        fate,
        factors: others.with(owner, own),
      }));
    });
    const size = products.flatMap(({ factors }) => factors).reduce((total, groups) => total + groups.length, 0);
    this.chains[0]!.context.budget.hold(CELLS.outcome * size);
    if (products.length > 0) this.endings.push({ life: this.lives, products });
  }
}
