import { RollError } from "../program/evaluate.js";
import { MOST_FAULT_VALUES, type Range } from "../program/program.js";
import { upTo } from "../text/lists.js";
import { Counts, type PackedCounts } from "./counts.js";
import { binsOf, digitRanges, type Histogram, type Scatter } from "./kernel/counters.js";
import { GENERATOR_BYTES, seedBlock } from "./kernel/generator.js";
import { BLOCK, CHUNK, VECTOR } from "./kernel/memory.js";
import type { Kernel, RollJob } from "./plan.js";
import { type BlockMoments, Summary } from "./summary.js";

export interface Rolled {
  counts: PackedCounts[];
  /** In the order of the blocks. */
  moments: BlockMoments[];
  /** The souls that rolled each life. */
  rolled: Float64Array;
}

type Stage = (from: number, bytes: number, to: number, life: number) => number;
interface Exports {
  setup: Stage;
  life: Stage;
  count: (from: number, to: number, bins: number) => void;
}

/** One thread's share of a run. */
export function rollBlocks({ kernel, seed, from, to }: RollJob): Rolled {
  const instance = new KernelInstance(kernel);
  for (let start = from; start < to; start += BLOCK)
    instance.rollBlock(seed, start / BLOCK, Math.min(BLOCK, to - start));
  return instance.finish();
}

const isWithin = (values: Int32Array, ranges: Range[]) =>
  ranges.every(([low, high], at) => low <= values[at]! && values[at]! <= high);

class KernelInstance {
  private readonly exports: Exports;
  private readonly words: Uint32Array;
  private readonly lanes: Int16Array | Int32Array;
  private readonly generator: BigUint64Array;
  private readonly size: number;
  private readonly counts: Counts[];
  private readonly summaries: (Summary | undefined)[];
  private readonly moments: BlockMoments[] = [];
  private readonly rolled: Float64Array;
  private readonly flagged: Float64Array[];
  private readonly cursors: number[];

  constructor(private readonly kernel: Kernel) {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(kernel.bytes / 2 ** 16) });
    const { buffer } = memory;
    for (const { address, bytes } of kernel.image) new Uint8Array(buffer).set(bytes, address);
    this.exports = new WebAssembly.Instance(kernel.module, { bardo: { memory } }).exports as unknown as Exports;
    this.words = new Uint32Array(buffer);
    this.lanes = kernel.bits === 16 ? new Int16Array(buffer) : new Int32Array(buffer);
    this.generator = new BigUint64Array(buffer, kernel.generatorAt, GENERATOR_BYTES / 8);
    this.size = kernel.bits / 8;
    this.counts = kernel.widths.map((width) => new Counts(width));
    this.summaries = kernel.observers.map(
      (observer, counter) => observer && new Summary(counter, observer, kernel.widths[counter]!),
    );
    this.rolled = new Float64Array(kernel.lives + 1);
    this.flagged = kernel.flags.map(({ counter }) => new Float64Array(kernel.byLife[counter] ? kernel.lives + 1 : 1));
    this.cursors = [...new Set([...kernel.histograms, ...kernel.scatters].map(({ filledAt }) => filledAt / 4))];
  }

  rollBlock(seed: number, block: number, souls: number): void {
    seedBlock(this.generator, seed, block);
    for (let life = 0, bytes = souls * this.size; life <= this.kernel.lives && bytes > 0; life++) {
      this.rolled[life]! += bytes / this.size;
      const stage = life === 0 ? this.exports.setup : this.exports.life;
      let packed = 0;
      for (let from = 0; from < bytes; from += CHUNK * VECTOR) {
        packed = stage(from, Math.min(CHUNK * VECTOR, bytes - from), packed, life);
        if (packed < 0) throw this.fault(life);
        this.countColumns(life);
      }
      this.drainFlags(life);
      bytes = packed;
    }
    for (const summary of this.summaries) for (const closed of summary?.closeBlock() ?? []) this.moments.push(closed);
  }

  private countColumns(life: number): void {
    const { words, kernel } = this;
    for (const { column, filledAt, address, bins, byLife } of kernel.histograms)
      this.exports.count(column, column + words[filledAt / 4]!, address + (byLife ? 4 * bins * life : 0));
    for (const scatter of kernel.scatters) this.countScatter(scatter, life);
    for (const cursor of this.cursors) words[cursor] = 0;
  }

  private countScatter({ counter, columns, windows, filledAt }: Scatter, life: number): void {
    const { lanes, size } = this;
    const counts = this.counts[counter]!;
    const starts = columns.map((column) => column / size);
    const key = new Int32Array(columns.length + 1);
    key[0] = this.kernel.byLife[counter] ? life : 0;
    const wholes = key.subarray(1);
    const summary = this.summaries[counter];
    const moments = summary?.momentsOf(key[0]);
    for (let soul = 0, souls = this.words[filledAt / 4]! / size; soul < souls; soul++) {
      for (let item = 0; item < starts.length; item++) wholes[item] = lanes[starts[item]! + soul]!;
      if (windows.length > 0 && !isWithin(wholes, windows)) continue;
      if (!summary) counts.add(key, 1);
      const value = summary?.valueOf(wholes);
      if (value !== undefined) moments!.add(value);
    }
  }

  private drainFlags(life: number): void {
    const { lanes, size } = this;
    this.kernel.flags.forEach(({ address }, flag) => {
      const totals = this.flagged[flag]!;
      for (let lane = address / size; lane < (address + VECTOR) / size; lane++) {
        totals[totals.length > 1 ? life : 0]! += lanes[lane]!;
        lanes[lane] = 0;
      }
    });
  }

  private fault(life: number): RollError {
    const { faultAt, faults } = this.kernel;
    const vector = (index: number) => this.lanes.subarray((faultAt + index * VECTOR) / this.size);
    const lane = vector(1).findIndex((mask) => mask !== 0);
    const values = upTo(MOST_FAULT_VALUES).map((index) => vector(2 + index)[lane]!);
    return new RollError(faults[this.words[faultAt / 4]!]!, values, { life, period: this.kernel.period });
  }

  finish(): Rolled {
    this.kernel.flags.forEach(({ counter, values }, flag) =>
      this.flagged[flag]!.forEach(
        (souls, life) => souls > 0 && this.counts[counter]!.add(Int32Array.of(life, ...values), souls),
      ),
    );
    for (const histogram of this.kernel.histograms)
      for (let life = 0; life <= (histogram.byLife ? this.kernel.lives : 0) && this.rolled[life]! > 0; life++)
        this.readHistogram(histogram, life);
    return { counts: this.counts.map((counts) => counts.pack()), moments: this.moments, rolled: this.rolled };
  }

  /** Splits a joint histogram into its members' own. */
  private readHistogram({ members, bins, address }: Histogram, life: number): void {
    const cells = this.words.subarray(address / 4 + life * bins, address / 4 + (life + 1) * bins);
    const sizes = members.map((member) => binsOf(digitRanges(member)));
    const margins = sizes.map((size) => new Float64Array(size));
    for (let bin = 0; bin < bins; bin++) {
      const souls = cells[bin]!;
      if (souls === 0) continue;
      for (let member = 0, rest = bin; member < sizes.length; rest = (rest / sizes[member++]!) | 0)
        margins[member]![rest % sizes[member]!]! += souls;
    }
    members.forEach((digits, member) => {
      const { counter } = digits;
      const ranges = digitRanges(digits);
      const key = new Int32Array(ranges.length + 1).fill(life);
      margins[member]!.forEach((souls, bin) => {
        if (souls === 0) return;
        let rest = bin;
        ranges.forEach(([low, high], item) => {
          key[item + 1] = low + (rest % (high - low + 1));
          rest = Math.floor(rest / (high - low + 1));
        });
        if (!digits.hasWindows || isWithin(key.subarray(1), digits.ranges)) this.counts[counter]!.add(key, souls);
      });
    });
  }
}
