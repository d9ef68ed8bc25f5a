import type { Code } from "./code.js";
import { load, store, VECTOR } from "./memory.js";

/** Four words of state for each of two lanes, then the counter's step. */
export const GENERATOR_BYTES = 5 * VECTOR;

/** Turns each 64-bit word left by three bytes. */
const ROTATE_24 = "(v128.const i8x16 5 6 7 0 1 2 3 4 13 14 15 8 9 10 11 12)";

/** Chris Doty-Humphrey's SFC64, two to a vector. The state stays in locals between `open` and `close`. */
export class Generator {
  private readonly state: string[];
  private isUsed = false;

  constructor(
    private readonly code: Code,
    private readonly address: number,
  ) {
    this.state = [0, 1, 2, 3].map((word) => code.copy(load(address + word * VECTOR)));
  }

  /** 128 random bits. */
  next(): string {
    const { code } = this;
    this.isUsed = true;
    const [a, b, c, counter] = this.state as [string, string, string, string];
    const shift = (name: string, word: string, by: number) => `(i64x2.${name} ${word} (i32.const ${by}))`;
    const result = code.copy(`(i64x2.add (i64x2.add ${b} ${counter}) ${a})`);
    code.assign(counter, `(i64x2.add ${counter} ${code.constant(load(this.address + 4 * VECTOR))})`);
    code.assign(a, `(v128.xor ${b} ${shift("shr_u", b, 11)})`);
    code.assign(b, `(i64x2.add ${c} ${shift("shl", c, 3)})`);
    code.assign(c, `(i64x2.add (i8x16.swizzle ${c} ${ROTATE_24}) ${result})`);
    return result;
  }

  close(): void {
    if (this.isUsed) this.state.forEach((word, index) => this.code.do(store(this.address + index * VECTOR, word)));
  }
}

/** The finaliser of SplitMix64 (Steele, Lea and Flood). */
function mix(word: bigint): bigint {
  let bits = BigInt.asUintN(64, word);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
  bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
  return bits ^ (bits >> 31n);
}

const GOLDEN = 0x9e3779b97f4a7c15n;

/** A block's generator state: its own six outputs of a SplitMix64 stream that starts at the mixed seed. */
export function seedBlock(state: BigUint64Array, seed: number, block: number): void {
  const start = mix(BigInt(seed)) + BigInt(block) * 6n * GOLDEN;
  for (let word = 0; word < 6; word++) state[word] = mix(start + BigInt(word + 1) * GOLDEN);
  state.fill(1n, 6);
}
