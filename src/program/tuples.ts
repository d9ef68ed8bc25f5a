/** Numbers each distinct tuple of whole numbers, in order of arrival. Open addressing, with no object per tuple. */
export class Tuples {
  size = 0;
  /** The tuples end to end. */
  data: Int32Array;
  private slots = new Int32Array(16);

  constructor(readonly width: number) {
    this.data = new Int32Array(8 * width);
  }

  /** The number of the tuple whose items are `source[picks[0]]`, `source[picks[1]]`... */
  add(source: ArrayLike<number>, picks: ArrayLike<number>): number {
    const { width, data, slots } = this;
    const at = this.size * width;
    for (let item = 0; item < width; item++) data[at + item] = source[picks[item]!]!;
    for (let slot = this.hash(at) & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      const id = slots[slot]! - 1;
      if (id < 0) {
        slots[slot] = ++this.size;
        if (this.size * 2 === slots.length) this.grow();
        return this.size - 1;
      }
      let item = 0;
      while (item < width && data[id * width + item] === data[at + item]) item++;
      if (item === width) return id;
    }
  }

  /** Writes tuple `id` to `target[picks[0]]`, `target[picks[1]]`... */
  copyTo(id: number, target: Int32Array, picks: ArrayLike<number>): void {
    const { width, data } = this;
    for (let item = 0; item < width; item++) target[picks[item]!] = data[id * width + item]!;
  }

  get(id: number): Int32Array {
    return this.data.subarray(id * this.width, (id + 1) * this.width);
  }

  /** The least and the greatest of one item, over all the tuples. */
  rangeOf(item: number): [low: number, high: number] {
    const range: [number, number] = [Infinity, -Infinity];
    for (let id = 0; id < this.size; id++) {
      const value = this.data[id * this.width + item]!;
      range[0] = Math.min(range[0], value);
      range[1] = Math.max(range[1], value);
    }
    return range;
  }

  clear(): void {
    if (this.slots.length > 64 + 16 * this.size) this.slots = new Int32Array(16);
    else this.slots.fill(0);
    this.size = 0;
  }

  private hash(at: number): number {
    let hash = 0;
    for (let item = 0; item < this.width; item++) {
      hash = Math.imul(hash + this.data[at + item]!, 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return hash;
  }

  private grow(): void {
    const slots = (this.slots = new Int32Array(this.slots.length * 2));
    if (this.data.length < (slots.length / 2) * this.width) {
      const data = new Int32Array((slots.length / 2) * this.width);
      data.set(this.data);
      this.data = data;
    }
    for (let id = 0; id < this.size; id++) {
      let slot = this.hash(id * this.width) & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = id + 1;
    }
  }
}
