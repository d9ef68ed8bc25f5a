import type { Range } from "../../program/program.js";
import type { Code } from "./code.js";
import { load, type Memory, VECTOR } from "./memory.js";

/** One value for each soul in a vector. A mask holds all ones for true, and stands for 0 or 1. */
export interface Vector {
  code: string;
  constant?: number;
  isMask?: boolean;
  /** If its code reads a column that will be written over. */
  isInPlace?: boolean;
  /** The mask that this one negates. */
  inverse?: Vector;
  /** Where a number is not 0, if that is already known. */
  truth?: Vector;
  /** The widest mask that this one is known to lie within. */
  inside?: Vector | undefined;
  /** Where it is each number above 0, if that is already known. */
  cases?: Map<number, Vector>;
}

export const NONE: Vector = { code: "(v128.const i64x2 0 0)", constant: 0, isMask: true };
export const ALL: Vector = { code: "(v128.const i64x2 -1 -1)", constant: 1, isMask: true };

/** What all the code of one kernel is written for. */
export interface Target {
  bits: 16 | 32;
  /** Whether relaxed SIMD may be used. */
  isRelaxed: boolean;
  memory: Memory;
}

/** Whole-number operations on 8 lanes of 16 bits, or 4 of 32. */
export class Lanes {
  readonly count: number;
  readonly shape: string;
  readonly most: number;
  readonly bits: 16 | 32;
  readonly memory: Memory;

  constructor(
    readonly target: Target,
    readonly code: Code,
  ) {
    const { bits, memory } = target;
    this.bits = bits;
    this.memory = memory;
    this.count = (VECTOR * 8) / bits;
    this.shape = `i${bits}x${this.count}`;
    this.most = 2 ** (bits - 1) - 1;
  }

  array(values: number[]): Int16Array | Int32Array {
    return this.bits === 16 ? Int16Array.from(values) : Int32Array.from(values);
  }

  constant(value: number): Vector {
    if (value === 0) return NONE;
    return { ...this.repeating([value]), constant: value };
  }

  /** These numbers in the first lanes, and again in the rest. */
  repeating(values: number[]): Vector {
    const inLane = (_: unknown, lane: number) => values[lane % values.length]!;
    const address = this.memory.store(`repeating ${values.join()}`, () =>
      this.array(Array.from({ length: this.count }, inLane)),
    );
    return { code: this.code.constant(load(address)) };
  }

  /** Any instruction; a name without a dot takes the lanes' shape. */
  raw(name: string, ...operands: (Vector | string)[]): Vector {
    const texts = operands.map((operand) => (typeof operand === "string" ? operand : operand.code));
    return { code: this.code.value(`(${name.includes(".") ? name : `${this.shape}.${name}`} ${texts.join(" ")})`) };
  }

  op(name: string, ...operands: Vector[]): Vector {
    return this.raw(name, ...operands.map((operand) => this.number(operand)));
  }

  number(vector: Vector): Vector {
    if (!vector.isMask || vector === NONE) return vector;
    return vector === ALL ? this.constant(1) : this.raw("neg", vector);
  }

  mask(vector: Vector): Vector {
    if (vector.isMask || vector.truth) return vector.truth ?? vector;
    return vector.constant === undefined ? this.not(this.compare("eq", vector, NONE)) : ALL;
  }

  compare(name: "eq" | "lt_s" | "lt_u", a: Vector, b: Vector): Vector {
    return { ...this.op(name, a, b), isMask: true };
  }

  atMost(a: Vector, b: Vector): Vector {
    if (b.constant !== undefined && b.constant < this.most)
      return this.compare("lt_s", a, this.constant(b.constant + 1));
    if (a.constant !== undefined && a.constant >= -this.most)
      return this.compare("lt_s", this.constant(a.constant - 1), b);
    return this.not(this.compare("lt_s", b, a));
  }

  /** Whether `vector`, known to lie in `known`, lies in `range`. */
  within(vector: Vector, [low, high]: Range, known: Range): Vector {
    if (low === high) return this.compare("eq", vector, this.constant(low));
    if (low > known[0] && high < known[1]) {
      // Moving the range to the bottom of the lane's own leaves one comparison.
      const moved = this.subtract(vector, this.constant(low + this.most + 1));
      return this.atMost(moved, this.constant(high - low - this.most - 1));
    }
    if (low > known[0]) return this.atMost(this.constant(low), vector);
    return high < known[1] ? this.atMost(vector, this.constant(high)) : ALL;
  }

  not(mask: Vector): Vector {
    if (mask.constant !== undefined) return mask === NONE ? ALL : NONE;
    return mask.inverse ?? { ...this.raw("v128.not", mask), isMask: true, inverse: mask };
  }

  and(a: Vector, b: Vector): Vector {
    if (a === NONE || b === ALL || a.code === b.code) return a;
    if (b === NONE || a === ALL || b.inside === a) return b;
    return { ...(a.inverse ? this.keep(a, b) : this.keep(b, a)), isMask: true, inside: a.inside ?? a };
  }

  or(a: Vector, b: Vector): Vector {
    if (a === ALL || b === NONE) return a;
    if (b === ALL || a === NONE) return b;
    return { ...this.raw("v128.or", a, b), isMask: true, inside: a.inside === b.inside ? a.inside : undefined };
  }

  /** The bits of `vector` where `mask` holds, else 0. */
  private keep(mask: Vector, vector: Vector): Vector {
    return mask.inverse ? this.raw("v128.andnot", vector, mask.inverse) : this.raw("v128.and", vector, mask);
  }

  select(mask: Vector, a: Vector, b: Vector): Vector {
    if (mask === ALL || a.code === b.code) return a;
    if (mask === NONE) return b;
    if (mask.inverse) return this.select(mask.inverse, b, a);
    const isTruth = (vector: Vector) => vector.isMask || vector.constant === 1;
    if (isTruth(a) && isTruth(b)) {
      const [yes, no] = [this.mask(a), this.mask(b)];
      if (yes === ALL) return this.or(mask, no);
      return this.or(this.and(mask, yes), this.and(this.not(mask), no));
    }
    if (b === NONE) return this.keep(mask, this.number(a));
    if (a === NONE) return this.keep(this.not(mask), this.number(b));
    return this.raw(
      this.target.isRelaxed ? "i8x16.relaxed_laneselect" : "v128.bitselect",
      this.number(a),
      this.number(b),
      mask,
    );
  }

  add(a: Vector, b: Vector): Vector {
    if (a === NONE || b === NONE) return a === NONE ? b : a;
    return b.isMask ? this.raw("sub", this.number(a), b) : this.op("add", a, b);
  }

  subtract(a: Vector, b: Vector): Vector {
    if (b === NONE) return a;
    return b.isMask ? this.raw("add", this.number(a), b) : this.op("sub", a, b);
  }

  multiply(a: Vector, b: Vector): Vector {
    if (b.constant === 1) return a;
    if (a.isMask) return this.select(a, b, NONE);
    const power = Math.log2(b.constant ?? 0);
    return Number.isInteger(power) ? this.shift("shl", a, power) : this.op("mul", a, b);
  }

  shift(name: "shl" | "shr_s" | "shr_u", vector: Vector, by: number): Vector {
    return by === 0 ? vector : this.raw(name, this.number(vector), `(i32.const ${by})`);
  }

  /** The upper half of each full product. */
  multiplyHigh(a: Vector, b: Vector, sign: "s" | "u"): Vector {
    const wide = `i${this.bits * 2}x${this.count / 2}`;
    const [low, high] = ["low", "high"].map((half) => this.op(`${wide}.extmul_${half}_${this.shape}_${sign}`, a, b));
    const size = this.bits / 8;
    const bytes = Array.from({ length: VECTOR }, (_, byte) => (2 * Math.floor(byte / size) + 1) * size + (byte % size));
    return this.raw(`i8x16.shuffle ${bytes.join(" ")}`, low!, high!);
  }

  /** A 32-bit condition: whether any lane's mask holds. */
  any(mask: Vector): string {
    return `(v128.any_true ${mask.code})`;
  }

  /** What moves the lanes where `mask` holds to the front, and how many bytes they fill. */
  packing(mask: Vector): { pack: (vector: Vector) => string; bytes: string } {
    const size = this.bits / 8;
    const table = this.memory.store("packing", () => {
      const orders = new Uint8Array(VECTOR << this.count);
      for (let bits = 0; bits < 1 << this.count; bits++)
        for (let byte = 0, filled = 0; byte < VECTOR; byte++)
          if ((bits >> Math.floor(byte / size)) & 1) orders[bits * VECTOR + filled++] = byte;
      return orders;
    });
    const bits = `(${this.shape}.bitmask ${mask.code})`;
    const order = this.code.value(load(table, `(i32.shl ${bits} (i32.const 4))`));
    return {
      pack: (vector) =>
        this.raw(this.target.isRelaxed ? "i8x16.relaxed_swizzle" : "i8x16.swizzle", this.number(vector), order).code,
      bytes: `(i32.shl (i32.popcnt ${bits}) (i32.const ${Math.log2(size)}))`,
    };
  }
}
