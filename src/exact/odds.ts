import { upTo } from "../text/lists.js";
import type { Budget } from "./budget.js";
import { CELLS, COSTS } from "./costs.js";
import { addAt, sumOf, type Weights } from "./weights.js";

/** Less than this is cut from what has no end. It is far below 1e-12, so that even a mean of 32-bit values keeps its digits. */
export const NEGLIGIBLE = 1e-24;

/** A roll's values in rising order, their chances, and the chance that was cut. */
export interface Odds<W> {
  values: number[];
  chances: W[];
  cut: number;
}

/** Chances by sum, counted up from the least sum. */
type Cells<W> = (W | undefined)[];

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
    this.budget.spend(COSTS.cell * faces);
    this.budget.hold(CELLS.face * faces);
    const values = Array.from({ length: faces }, (_, side) => side + 1);
    return { values, chances: Array<W>(faces).fill(this.weights.ratio(1, faces)), cut: 0 };
  }

  /** One die, with each run of faces between `thresholds` standing as its lowest. */
  bands(faces: number, thresholds: number[]): Odds<W> {
    this.budget.spend(COSTS.bands + COSTS.cell * thresholds.length);
    const values = [1, ...thresholds.filter((value) => value > 1 && value <= faces)];
    const chance = (value: number, index: number) =>
      this.weights.ratio((values[index + 1] ?? faces + 1) - value, faces);
    return { values, chances: values.map(chance), cut: 0 };
  }

  /** Each of the values with a chance in proportion to its part. One that has no part is left out. */
  weighted(values: readonly number[], parts: readonly number[]): Odds<W> {
    this.budget.spend(COSTS.bands + COSTS.cell * values.length);
    const total = parts.reduce((sum, part) => sum + part);
    const kinds = upTo(values.length)
      .filter((kind) => parts[kind]! > 0)
      .toSorted((a, b) => values[a]! - values[b]!);
    const chances = kinds.map((kind) => this.weights.ratio(parts[kind]!, total));
    return { values: kinds.map((kind) => values[kind]!), chances, cut: 0 };
  }

  /** The hits after one more pick among `hits` and `others`, where the `picks` so far were not put back. */
  oneMorePick(before: Odds<W>, picks: number, hits: number, others: number): Odds<W> {
    const { weights } = this;
    const left = hits + others - picks;
    const cells = this.cells(before.values.length + 1);
    before.values.forEach((hit, at) => {
      const add = (gain: number, part: number) =>
        part > 0 && addAt(weights, cells, at + gain, weights.times(before.chances[at]!, weights.ratio(part, left)));
      add(0, left - (hits - hit));
      add(1, hits - hit);
    });
    return this.gather(cells, before.values[0]!, 0);
  }

  private cells(length: number): Cells<W> {
    this.budget.spend(COSTS.cell * length);
    this.budget.hold(CELLS.face * length);
    return Array<W | undefined>(length).fill(undefined);
  }

  private gather(cells: Cells<W>, least: number, cut: number): Odds<W> {
    const odds: Odds<W> = { values: [], chances: [], cut };
    cells.forEach((chance, index) => {
      if (chance === undefined) return;
      const size = cut > 0 ? this.weights.toNumber(chance) : 1;
      if (size < NEGLIGIBLE / 1e3) odds.cut += size;
      else {
        odds.values.push(least + index);
        odds.chances.push(chance);
      }
    });
    return odds;
  }

  /** The sum of two independent rolls, by convolution. */
  sum(a: Odds<W>, b: Odds<W>): Odds<W> {
    const { weights } = this;
    this.budget.spend(COSTS.product * a.values.length * b.values.length);
    const least = a.values[0]! + b.values[0]!;
    const cells = this.cells(a.values.at(-1)! + b.values.at(-1)! - least + 1);
    for (let j = 0; j < b.values.length; j++) {
      const shift = b.values[j]! - least;
      const chance = b.chances[j]!;
      for (let i = 0; i < a.values.length; i++)
        addAt(weights, cells, a.values[i]! + shift, weights.times(a.chances[i]!, chance));
    }
    return this.gather(cells, least, a.cut + b.cut);
  }

  /**
   * The sum of the dice ranked `from` up to `to` among `count`, counting from 0 at the end that is `first`.
   *
   * The faces are dealt with one at a time, from that end (Liu, "Icepool: Efficient Computation of Dice Pool Probabilities").
   * All that need be known is how many dice have a face so far, and what those within the ranks add up to. How many of the
   * other dice show the next face is binomial. For the higher of 2d6: no six comes up 25 times in 36, and the other 11 are
   * finished at 6. Of those 25, no five comes up 16 times, and so on.
   */
  ranked(die: Odds<W>, count: number, ranks: { from: number; to: number }, first: "highest" | "lowest"): Odds<W> {
    const { weights } = this;
    const { from, to } = ranks;
    if (from >= to) return this.certain(0);
    const least = die.values[0]!;
    const rising = die.values.map((value, index) => ({ above: value - least, chance: die.chances[index]! }));
    const faces = first === "lowest" ? rising : rising.toReversed();
    const finished = this.cells((to - from) * rising.at(-1)!.above + 1);
    let byPlaced: Cells<W>[] = [[weights.one]];
    faces.forEach((face, position) => {
      this.budget.spend(COSTS.cell * (faces.length + count * count));
      const later = sumOf(
        weights,
        faces.slice(position + 1).map(({ chance }) => chance),
      );
      const mass = weights.add(later, face.chance);
      const binomials = this.binomials(count, count - to, weights.over(face.chance, mass), weights.over(later, mass));
      const next = upTo(to).map((): Cells<W> => []);
      byPlaced.forEach((sums, placed) => {
        const chances = binomials[count - placed]!;
        const needed = to - placed;
        const gainOf = (showing: number) => Math.max(0, placed + showing - Math.max(from, placed)) * face.above;
        // On the last face, every die that is left shows it.
        for (let showing = 0; showing < needed && position < faces.length - 1; showing++)
          this.addShifted(next[placed + showing]!, sums, gainOf(showing), chances[showing]!);
        this.addShifted(finished, sums, gainOf(needed), sumOf(weights, chances.slice(needed)));
      });
      byPlaced = next;
    });
    return this.gather(finished, (to - from) * least, count * die.cut);
  }

  private addShifted(target: Cells<W>, source: Cells<W>, shift: number, factor: W): void {
    const { weights } = this;
    this.budget.spend(COSTS.cell * source.length);
    source.forEach((chance, sum) => {
      if (chance !== undefined) addAt(weights, target, sum + shift, weights.times(chance, factor));
    });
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
