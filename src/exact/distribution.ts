import type { Edges } from "./chain.js";
import { addAt, type Weights } from "./weights.js";

/** A share of all souls, and for each summed variable its sum over them (the share times their mean). */
export interface Share<W> {
  chance: W;
  sums: W[];
}

/** Shares of souls by number: of state, outcome or observation. */
export class Distribution<W> {
  readonly members: number[] = [];
  private readonly chances: (W | undefined)[] = [];
  private readonly sums: (W | undefined)[][];

  constructor(
    private readonly weights: Weights<W>,
    summed: number,
  ) {
    this.sums = Array.from({ length: summed }, () => []);
  }

  get(member: number): Share<W> {
    const { zero } = this.weights;
    return { chance: this.chances[member] ?? zero, sums: this.sums.map((sums) => sums[member] ?? zero) };
  }

  has(member: number): boolean {
    return this.chances[member] !== undefined;
  }

  private addChance(member: number, chance: W): void {
    const { chances } = this;
    while (chances.length <= member) chances.push(undefined);
    if (chances[member] === undefined) this.members.push(member);
    addAt(this.weights, chances, member, chance);
  }

  add(member: number, { chance, sums }: Share<W>): void {
    this.addChance(member, chance);
    sums.forEach((sum, index) => addAt(this.weights, this.sums[index]!, member, sum));
  }

  /** Adds where `from` goes in one life, by outcome. */
  addFlow(from: Share<W>, { outcomes, chances, sums }: Edges<W>): void {
    const { weights } = this;
    for (let edge = 0; edge < outcomes.length; edge++)
      this.addChance(outcomes[edge]!, weights.times(from.chance, chances[edge]!));
    sums.forEach((added, index) => {
      for (let edge = 0; edge < outcomes.length; edge++) {
        const earlier = weights.times(from.sums[index]!, chances[edge]!);
        addAt(
          weights,
          this.sums[index]!,
          outcomes[edge]!,
          weights.add(earlier, weights.times(from.chance, added[edge]!)),
        );
      }
    });
  }

  clear(): void {
    for (const member of this.members.splice(0))
      for (const list of [this.chances, ...this.sums]) list[member] = undefined;
  }
}
