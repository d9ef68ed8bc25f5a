import { sum } from "simple-statistics";
import type { Range } from "../../program/program.js";
import { get, increase } from "./code.js";
import { type Lanes, NONE, type Vector } from "./lanes.js";
import { load, type Memory, store, VECTOR } from "./memory.js";

/** One counter's values within a histogram's bin number, lowest digit first. */
export interface Digits {
  counter: number;
  ranges: Range[];
  /** Whether a value may lie outside its range. It is then counted in one more digit, which is ignored. */
  hasWindows: boolean;
}

/** A counter without values, or one value of a counter that has few: each lane adds up its own souls. */
export interface Flag {
  counter: number;
  values: number[];
  address: number;
}

/** The kernel leaves bin numbers in `column`, and their length in bytes at `filledAt`. */
export interface Histogram {
  members: Digits[];
  bins: number;
  byLife: boolean;
  column: number;
  filledAt: number;
  address: number;
}

/** Values too spread out for a histogram: the kernel leaves them in `columns` to be hashed. */
export interface Scatter {
  counter: number;
  columns: number[];
  /** If there are any, values outside them are ignored. */
  windows: Range[];
  filledAt: number;
}

export interface Pending extends Digits {
  mask: Vector;
  values: Vector[];
}

export const binsOf = (ranges: Range[]): number => ranges.reduce((bins, [low, high]) => bins * (high - low + 1), 1);

/** The ranges of the digits themselves. */
export const digitRanges = ({ ranges, hasWindows }: Digits): Range[] =>
  hasWindows ? ranges.map(([low, high]) => [low, high + 1]) : ranges;

/** So few values are quicker to count one by one than through a histogram. */
const MOST_FLAGS = 7;
const MOST_BINS = 2 ** 16;
/** Cells over all lives: in one histogram, in one joint histogram, and in all together. */
const MOST_CELLS = 2 ** 21;
const MOST_JOINT_CELLS = 2 ** 17;
const ALL_CELLS = 2 ** 23;

/** Decides how each count is kept, and emits the code that feeds it. */
export class Counters {
  readonly flags: Flag[] = [];
  readonly histograms: Histogram[] = [];
  readonly scatters: Scatter[] = [];
  private cells = 0;

  constructor(
    private readonly memory: Memory,
    private readonly byLife: boolean[],
    private readonly lives: number,
    private readonly joint: boolean,
  ) {}

  /** Gives the cursors that the caller must store at `filledAt` when its function ends. */
  emit(lanes: Lanes, counts: Pending[], present: Vector): { cursor: string; filledAt: number }[] {
    const byMask = new Map<string, Pending[]>();
    for (const given of counts) {
      if (given.mask === NONE) continue;
      const count = { ...given, mask: lanes.and(given.mask, present) };
      if (count.values.length === 0) this.emitFlag(lanes, count.counter, [], count.mask);
      else byMask.set(count.mask.code, [...(byMask.get(count.mask.code) ?? []), count]);
    }
    return [...byMask.values()].flatMap((group) => {
      const isFew = group.every(({ ranges, hasWindows }) => ranges.length === 1 && !hasWindows);
      if (!isFew || sum(group.map(({ ranges }) => binsOf(ranges))) > MOST_FLAGS)
        return [this.emitColumns(lanes, group)];
      for (const { counter, mask, values, ranges } of group)
        for (let [value] = ranges[0]!; value <= ranges[0]![1]; value++)
          this.emitFlag(
            lanes,
            counter,
            [value],
            lanes.and(mask, lanes.compare("eq", values[0]!, lanes.constant(value))),
          );
      return [];
    });
  }

  private emitFlag(lanes: Lanes, counter: number, values: number[], mask: Vector): void {
    const address = this.memory.reserve(VECTOR);
    this.flags.push({ counter, values, address });
    lanes.code.do(store(address, `(${lanes.shape}.sub ${load(address)} ${mask.code})`));
  }

  private slots({ counter }: Digits): number {
    return this.byLife[counter] ? this.lives + 1 : 1;
  }

  private emitColumns(lanes: Lanes, counts: Pending[]) {
    const { code } = lanes;
    const [cursor, filledAt] = [code.scalar(), this.memory.reserve(4)];
    const { pack, bytes } = lanes.packing(counts[0]!.mask);
    const write = (vector: Vector) => {
      const column = this.memory.column();
      code.do(store(column, pack(vector), get(cursor)));
      return column;
    };

    // Narrow counts share a histogram, so that one increment serves several. First fit, widest first.
    const shared: { members: Pending[]; bins: number; slots: number }[] = [];
    for (const count of counts.toSorted((a, b) => binsOf(digitRanges(b)) - binsOf(digitRanges(a)))) {
      const [bins, slots] = [binsOf(digitRanges(count)), this.slots(count)];
      const fits = (size: number, cells: number) =>
        size <= MOST_BINS && size * slots <= Math.min(cells, ALL_CELLS - this.cells);
      const host = this.joint && shared.find((one) => one.slots === slots && fits(one.bins * bins, MOST_JOINT_CELLS));
      if (host) {
        this.cells += host.bins * (bins - 1) * slots;
        host.bins *= bins;
        host.members.push(count);
      } else if (fits(bins, MOST_CELLS)) {
        this.cells += bins * slots;
        shared.push({ members: [count], bins, slots });
      } else {
        const windows = count.hasWindows ? count.ranges : [];
        this.scatters.push({ counter: count.counter, columns: count.values.map(write), windows, filledAt });
      }
    }
    for (const { members, bins, slots } of shared) {
      const column = write(binNumber(lanes, members));
      this.histograms.push({
        members: members.map(({ counter, ranges, hasWindows }) => ({ counter, ranges, hasWindows })),
        bins,
        byLife: slots > 1,
        column,
        filledAt,
        address: 0,
      });
    }
    code.do(`(drop ${increase(cursor, bytes)})`);
    return { cursor, filledAt };
  }

  /** Histograms go last in memory, since their sizes would otherwise move addresses that are in the code. */
  placeHistograms(): void {
    for (const histogram of this.histograms)
      histogram.address = this.memory.reserve(4 * histogram.bins * this.slots(histogram.members[0]!));
  }
}

function binNumber(lanes: Lanes, members: Pending[]): Vector {
  let [total, stride, offset] = [NONE, 1, 0];
  for (const member of members)
    digitRanges(member).forEach(([low, high], index) => {
      if (low === high) return;
      const value = member.values[index]!;
      const digit = member.hasWindows
        ? lanes.op("min_u", lanes.subtract(value, lanes.constant(low)), lanes.constant(high - low))
        : value;
      total = lanes.add(total, lanes.multiply(digit, lanes.constant(stride)));
      if (!member.hasWindows) offset += low * stride;
      stride *= high - low + 1;
    });
  return lanes.subtract(total, lanes.constant(offset));
}

/** A function that adds a column of bin numbers to a histogram, eight at a time and then the rest. */
export function countFunction(bits: number): string {
  const size = bits / 8;
  const add = (index: number) => `
    (local.set $bin (i32.add (local.get $bins) (i32.shl (i32.load${bits === 16 ? "16_u" : ""} offset=${index * size} (local.get $at)) (i32.const 2))))
    (i32.store (local.get $bin) (i32.add (i32.load (local.get $bin)) (i32.const 1)))`;
  const loop = (count: number) => `
    (block (loop
      (br_if 1 (i32.gt_u (i32.add (local.get $at) (i32.const ${count * size})) (local.get $end)))
      ${Array.from({ length: count }, (_, index) => add(index)).join("")}
      (drop ${increase("$at", count * size)})
      (br 0)))`;
  return `(func (export "count") (param $at i32) (param $end i32) (param $bins i32) (local $bin i32) ${loop(8)} ${loop(1)})`;
}
