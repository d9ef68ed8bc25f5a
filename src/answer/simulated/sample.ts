import { Moments } from "../../simulate/moments.js";

/** Distinct values in rising order, and the souls with each. Typed arrays, since there may be millions. */
export interface Frequencies {
  values: Float64Array;
  souls: Float64Array;
}

/** The first index below `length` that passes `test`, which must stay true once true; or `length`. */
export function firstIndex(length: number, test: (index: number) => boolean): number {
  let low = 0;
  for (let high = length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** What some simulated souls showed: their values one by one, or where those were too many, only their moments. */
export class Sample {
  private entries = new Float64Array(16);
  private length = 0;
  private readonly summarised = new Moments();
  /** How many souls it holds. */
  size = 0;

  static of(...parts: (Sample | undefined)[]): Sample {
    const sample = new Sample();
    for (const part of parts) if (part) sample.merge(part);
    return sample;
  }

  add(value: number, souls: number): this {
    if (souls === 0) return this;
    if (this.length === this.entries.length) {
      const before = this.entries;
      this.entries = new Float64Array(2 * this.length);
      this.entries.set(before);
    }
    this.entries[this.length++] = value + 0;
    this.entries[this.length++] = souls;
    this.size += souls;
    return this;
  }

  addMoments(moments: Moments): void {
    if (moments.souls > 0) this.summarised.merge(moments);
    this.size += moments.souls;
  }

  merge(other: Sample): void {
    for (let at = 0; at < other.length; at += 2) this.add(other.entries[at]!, other.entries[at + 1]!);
    this.addMoments(other.summarised);
  }

  /** The values that were kept one by one. */
  frequencies(): Frequencies {
    const { entries } = this;
    const all = new Float64Array(this.length / 2).map((_, index) => entries[2 * index]!).sort();
    let distinct = 0;
    for (const value of all) if (distinct === 0 || value !== all[distinct - 1]) all[distinct++] = value;
    const values = all.subarray(0, distinct);
    const souls = new Float64Array(distinct);
    for (let at = 0; at < this.length; at += 2)
      souls[firstIndex(distinct, (index) => values[index]! >= entries[at]!)]! += entries[at + 1]!;
    return { values, souls };
  }

  /** The same sample, with each value held once. */
  compacted(): Sample {
    const sample = new Sample();
    const { values, souls } = this.frequencies();
    values.forEach((value, index) => sample.add(value, souls[index]!));
    sample.addMoments(this.summarised);
    return sample;
  }

  moments(): Moments {
    const moments = new Moments();
    const { values, souls } = this.frequencies();
    // The first value added is the centre of the sums, and the commonest keeps most digits.
    const commonest = souls.reduce((best, count, index) => (count > souls[best]! ? index : best), 0);
    if (values.length > 0) moments.add(values[commonest]!, souls[commonest]);
    values.forEach((value, index) => index !== commonest && moments.add(value, souls[index]));
    return this.summarised.souls > 0 ? moments.merge(this.summarised) : moments;
  }
}

/** About `most` values at most: runs of rare ones are lumped under the greatest of each. Gives the souls in the largest lump. */
export function lumped({ values, souls }: Frequencies, most: number): Frequencies & { largest: number } {
  if (values.length <= most) return { values, souls, largest: 0 };
  const room = (2 * souls.reduce((sum, count) => sum + count)) / most;
  const kept: [value: number, souls: number][] = [];
  let largest = 0;
  values.forEach((value, index) => {
    const together = (kept.at(-1)?.[1] ?? Infinity) + souls[index]!;
    if (together > room) return void kept.push([value, souls[index]!]);
    kept[kept.length - 1] = [value, together];
    largest = Math.max(largest, together);
  });
  return {
    values: Float64Array.from(kept, ([value]) => value),
    souls: Float64Array.from(kept, ([, count]) => count),
    largest,
  };
}
