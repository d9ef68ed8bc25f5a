import { Tuples } from "../program/tuples.js";
import { upTo } from "../text/lists.js";

/** A `Counts` as it travels between threads: keys end to end, and the souls under each. */
export interface PackedCounts {
  keys: Int32Array;
  souls: Float64Array;
}

/** Souls for each value from `low` on. */
interface Window {
  low: number;
  cells: Float64Array;
}

const MOST_CELLS = 2 ** 22;

/** Souls by key. A key is the life (0 if lives are added up), then the counter's values. Doubles count exactly to 2^53. */
export class Counts {
  total = 0;
  /** A single value is counted in a growing window for each life, until those would be too wide. Anything else is hashed. */
  private windows: (Window | undefined)[] | undefined;
  private cells = 0;
  private filled = 0;
  private readonly hashed: Tuples;
  private hashedSouls = new Float64Array(16);
  private readonly picks: number[];

  constructor(values: number) {
    this.hashed = new Tuples(values + 1);
    this.picks = upTo(values + 1);
    this.windows = values === 1 ? [] : undefined;
  }

  add(key: Int32Array, souls: number): void {
    this.total += souls;
    const window = this.windows && this.windowFor(key[0]!, key[1]!);
    if (!window) return this.hash(key, souls);
    const cell = key[1]! - window.low;
    if (window.cells[cell] === 0) this.filled++;
    window.cells[cell]! += souls;
  }

  /** How many keys have souls. */
  get size(): number {
    return this.windows ? this.filled : this.hashed.size;
  }

  private hash(key: Int32Array, souls: number): void {
    const id = this.hashed.add(key, this.picks);
    if (id === this.hashedSouls.length) {
      const before = this.hashedSouls;
      this.hashedSouls = new Float64Array(2 * id);
      this.hashedSouls.set(before);
    }
    this.hashedSouls[id]! += souls;
  }

  private windowFor(life: number, value: number): Window | undefined {
    const old = this.windows![life];
    if (old && value >= old.low && value < old.low + old.cells.length) return old;
    const { low: from = value, cells: before = new Float64Array(0) } = old ?? {};
    const room = 8 + (before.length >> 1);
    const low = value < from ? value - room : from;
    const length = (value < from ? from + before.length : value + room) - low;
    if ((this.cells += length - before.length) > MOST_CELLS) {
      this.visit((key, souls) => this.hash(key, souls));
      return (this.windows = undefined);
    }
    const cells = new Float64Array(length);
    cells.set(before, from - low);
    return (this.windows![life] = { low, cells });
  }

  /** `key` is reused from call to call. */
  private visit(visit: (key: Int32Array, souls: number) => void, order?: Uint32Array): void {
    const key = new Int32Array(this.picks.length);
    // Taken first, since a visit may hash more keys.
    const { size } = this.hashed;
    this.windows?.forEach((window, life) => {
      const { low, cells } = window!;
      key[0] = life;
      for (let cell = 0; cell < cells.length; cell++) {
        key[1] = low + cell;
        if (cells[cell] !== 0) visit(key, cells[cell]!);
      }
    });
    for (let at = 0; at < size; at++) {
      const id = order?.[at] ?? at;
      this.hashed.copyTo(id, key, this.picks);
      visit(key, this.hashedSouls[id]!);
    }
  }

  pack(): PackedCounts {
    const { size } = this;
    const packed = { keys: new Int32Array(size * this.picks.length), souls: new Float64Array(size) };
    let [row, item] = [0, 0];
    this.visit((key, souls) => {
      for (let index = 0; index < key.length; index++) packed.keys[item++] = key[index]!;
      packed.souls[row++] = souls;
    });
    return packed;
  }

  merge({ keys, souls }: PackedCounts): void {
    const key = new Int32Array(this.picks.length);
    for (let row = 0; row < souls.length; row++) {
      for (let item = 0; item < key.length; item++) key[item] = keys[row * key.length + item]!;
      this.add(key, souls[row]!);
    }
  }

  /** `values` is reused from call to call. If `inOrder`, single values come in rising order within a life. */
  each(visit: (life: number, values: Int32Array, souls: number) => void, inOrder = false): void {
    const { data, size, width } = this.hashed;
    const order =
      inOrder && width === 2
        ? Uint32Array.from({ length: size }, (_, id) => id).sort((a, b) => data[2 * a + 1]! - data[2 * b + 1]!)
        : undefined;
    let values: Int32Array | undefined;
    this.visit((key, souls) => visit(key[0]!, (values ??= key.subarray(1)), souls), order);
  }
}
