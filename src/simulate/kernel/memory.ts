export const VECTOR = 16;
/** Vectors in one call of the kernel: few enough that its columns stay in cache, and that V8 can swap in optimised code. */
export const CHUNK = 512;
/** Souls that share one seeding of the generator. */
export const BLOCK = 8192;

/** Lays out the kernel's memory. Constants live there too, so rules that differ only in numbers share their code. */
export class Memory {
  size = 0;
  readonly image: { address: number; bytes: Uint8Array }[] = [];
  private readonly free: number[] = [];
  private readonly stored = new Map<string | object, number>();

  reserve(bytes: number): number {
    const address = this.size;
    this.size += Math.ceil(bytes / VECTOR) * VECTOR;
    return address;
  }

  /** Room for a chunk's values, and for the vectors that a writer may run over. */
  column(): number {
    return this.reserve((CHUNK + 33) * VECTOR);
  }

  /** A column that is used for a while. Those that are given back are used again, while they are still in cache. */
  borrow(): number {
    return this.free.pop() ?? this.column();
  }

  giveBack(columns: Iterable<number>): void {
    this.free.push(...[...columns].toReversed());
  }

  store(key: string | object, make: () => Uint8Array | Int16Array | Int32Array): number {
    let address = this.stored.get(key);
    if (address === undefined) {
      const bytes = new Uint8Array(make().buffer);
      this.stored.set(key, (address = this.reserve(bytes.length)));
      this.image.push({ address, bytes });
    }
    return address;
  }
}

export const load = (address: number, offset = "(i32.const 0)"): string => `(v128.load offset=${address} ${offset})`;
export const store = (address: number, vector: string, offset = "(i32.const 0)"): string =>
  `(v128.store offset=${address} ${offset} ${vector})`;
