import { observe, type Observer } from "../program/formula.js";
import { Tuples } from "../program/tuples.js";
import { upTo } from "../text/lists.js";
import { Moments, type PackedMoments } from "./moments.js";

/** One counter's moments in one life of one block. Sums of doubles depend on their order, so blocks are kept apart until they are merged in turn. */
export interface BlockMoments {
  counter: number;
  life: number;
  moments: PackedMoments;
}

/** Formulas are slow, so their results are remembered, for this many tuples at a time. */
const MOST_REMEMBERED = 2 ** 16;

/** Stands in for a count of each value, where the values are many and only a chance, mean or `sd` is wanted. */
export class Summary {
  private readonly byLife = new Map<number, Moments>();
  private readonly tuples: Tuples;
  private readonly results: (number | undefined)[] = [];
  private readonly picks: number[];

  constructor(
    private readonly counter: number,
    private readonly observer: Observer,
    width: number,
  ) {
    this.tuples = new Tuples(width);
    this.picks = upTo(width);
  }

  momentsOf(life: number): Moments {
    return this.byLife.get(life) ?? this.byLife.set(life, new Moments()).get(life)!;
  }

  /** The subject's value for a soul with these whole parts, if it is counted. */
  valueOf(wholes: Int32Array): number | undefined {
    const { subject, given } = this.observer;
    if (subject.op === "whole" && !subject.faults && !given) return wholes[subject.index];
    if (this.tuples.size === MOST_REMEMBERED) this.tuples.clear();
    const { size } = this.tuples;
    const id = this.tuples.add(wholes, this.picks);
    if (id === size) this.results[id] = observe(this.observer, wholes)?.value;
    return this.results[id];
  }

  /** Gives up the moments of the block just rolled. */
  closeBlock(): BlockMoments[] {
    const closed = [...this.byLife].map(([life, moments]) => ({ counter: this.counter, life, moments }));
    this.byLife.clear();
    return closed.filter(({ moments }) => moments.souls > 0);
  }
}
