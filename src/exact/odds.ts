import type { Budget } from "./budget.js";
import { fraction } from "../program/fraction.js";
import { addAt, sumOf, type Weights } from "./weights.js";

/** Less than this is cut from what has no end. It is far below 1e-12, so that even a mean of 32-bit values keeps its digits. */
export const NEGLIGIBLE = 1e-24;

/** A roll's values in rising order, their chances, and the chance that was cut. */
export interface Odds<W> {
  values: number[];
  chances: W[];
  cut: number;
}

/** Arithmetic on whole distributions. */
export class OddsMaker<W> {
  constructor(
    private readonly weights: Weights<W>,
    private readonly budget: Budget,
  ) {}

  certain(value: number): Odds<W> {
    return { values: [value], chances: [this.weights.one], cut: 0 };
  }

  die(faces: number): Odds<W> {
    this.budget.spend(faces);
    this.budget.hold(2 * faces);
    const values = Array.from({ length: faces }, (_, side) => side + 1);
    return { values, chances: Array<W>(faces).fill(this.weights.of(fraction(1, faces))), cut: 0 };
  }

  /** One die, with each run of faces between `thresholds` standing as its lowest. */
  bands(faces: number, thresholds: number[]): Odds<W> {
    this.budget.spend(10 + thresholds.length);
    const values = [1, ...thresholds.filter((value) => value > 1 && value <= faces)];
    const chance = (value: number, index: number) =>
      this.weights.of(fraction((values[index + 1] ?? faces + 1) - value, faces));
    return { values, chances: values.map(chance), cut: 0 };
  }

  private cells(length: number): (W | undefined)[] {
    this.budget.spend(length);
    this.budget.hold(2 * length);
    return Array<W | undefined>(length).fill(undefined);
  }

  private gather(cells: (W | undefined)[], least: number, cut: number): Odds<W> {
    const odds: Odds<W> = { values: [], chances: [], cut };
    cells.forEach((chance, index) => {
      if (chance === undefined) return;
      const size = cut > 0 ? this.weights.toNumber(chance) : 1;
      if (size < NEGLIGIBLE / 1e3) odds.cut += size;
      else odds.chances[odds.values.push(least + index) - 1] = chance;
    });
    return odds;
  }

  /** The sum of two independent rolls, by convolution. */
  sum(a: Odds<W>, b: Odds<W>): Odds<W> {
    const { weights } = this;
    this.budget.spend((a.values.length * b.values.length) / 2);
    const least = a.values[0]! + b.values[0]!;
    const cells = this.cells(a.values.at(-1)! + b.values.at(-1)! - least + 1);
    for (let j = 0; j < b.values.length; j++) {
      const [shift, chance] = [b.values[j]! - least, b.chances[j]!];
      for (let i = 0; i < a.values.length; i++)
        addAt(weights, cells, a.values[i]! + shift, weights.times(a.chances[i]!, chance));
    }
    return this.gather(cells, least, a.cut + b.cut);
  }

  /**
   * The sum of the dice ranked `from` up to `to` among `count`, highest first unless `rising`. Goes through the
   * faces in that order; how many of the remaining dice show each one is binomial.
   */
  ranked(die: Odds<W>, count: number, from: number, to: number, rising: boolean): Odds<W> {
    const { weights } = this;
    if (from >= to) return this.certain(0);
    const order = die.values.map((_, index) => (rising ? index : die.values.length - 1 - index));
    const least = die.values[0]!;
    const finished = this.cells((to - from) * (die.values.at(-1)! - least) + 1);
    let byPlaced: (W | undefined)[][] = [[weights.one]];
    order.forEach((face, position) => {
      this.budget.spend(order.length + count * count);
      const rest = sumOf(
        weights,
        order.slice(position + 1).map((later) => die.chances[later]!),
      );
      const mass = weights.add(rest, die.chances[face]!);
      const isLast = position === order.length - 1;
      const binomials = this.binomials(
        count,
        count - to,
        weights.over(die.chances[face]!, mass),
        weights.over(rest, mass),
      );
      const next = Array.from({ length: to }, (): (W | undefined)[] => []);
      byPlaced.forEach((sums, placed) => {
        const row = binomials[count - placed]!;
        for (let showing = isLast ? to - placed : 0; placed + showing <= to; showing++) {
          this.budget.spend(sums.length);
          const completes = placed + showing === to;
          const chance = completes ? sumOf(weights, row.slice(showing)) : row[showing]!;
          const gain = Math.max(0, placed + showing - Math.max(from, placed)) * (die.values[face]! - least);
          const target = completes ? finished : next[placed + showing]!;
          sums.forEach(
            (before, sum) => before !== undefined && addAt(weights, target, sum + gain, weights.times(before, chance)),
          );
        }
      });
      byPlaced = next;
    });
    return this.gather(finished, (to - from) * least, count * die.cut);
  }

  /** Row n holds the chances of 0 to n hits in n tries, for n above `fewest`. Pascal's rule needs no subtraction. */
  private binomials(most: number, fewest: number, hit: W, miss: W): W[][] {
    const { weights } = this;
    const rows: W[][] = [];
    for (let tries = 1, row = [weights.one]; tries <= most; tries++) {
      const next = row.map((chance) => weights.times(chance, miss));
      row.forEach((chance, hits) => addAt(weights, next, hits + 1, weights.times(chance, hit)));
      row = next;
      if (tries > fewest) rows[tries] = row;
    }
    return rows;
  }
}
