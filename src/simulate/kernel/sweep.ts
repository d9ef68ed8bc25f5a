import type { Fault } from "../../program/program.js";
import { upTo } from "../../text/lists.js";
import type { Passes } from "../plan.js";
import { Code, get, increase } from "./code.js";
import { streamFunction } from "./dice.js";
import { Generator } from "./generator.js";
import { Lanes, NONE, type Target, type Vector } from "./lanes.js";
import { CHUNK, load, store, VECTOR } from "./memory.js";

export interface Raised {
  fault: Fault;
  mask: Vector;
  values: Vector[];
}

/** What the functions of one kernel share. */
export interface Workshop extends Target {
  passes: Passes;
  generatorAt: number;
  /** The fault's number, the lanes that hit it, then its values. */
  faultAt: number;
  faults: Fault[];
  /** By name: the functions that fill a column with dice, where those dice can have one. */
  streams: Map<string, string | undefined>;
  functions: string[];
}

const MOST_STREAMS = 200;

/**
 * A function that goes over `$bytes` bytes of souls, a vector at a time. It can stop to let other work be done on all of them,
 * and then go over them again from where it was.
 */
export class Sweep {
  readonly code = new Code();
  readonly lanes: Lanes;
  /** How far into its columns the present vector is. */
  readonly at: string;
  generator!: Generator;
  private readonly place: string;
  private fill: (text: string) => void = () => {};
  private close = () => {};
  private borrowed: number[] = [];

  constructor(readonly shop: Workshop) {
    this.lanes = new Lanes(shop, this.code);
    this.place = this.code.scalar();
    this.at = get(this.place);
  }

  open(): void {
    const { code } = this;
    this.fill = code.gap();
    this.generator = new Generator(code, this.shop.generatorAt);
    code.do(`(local.set ${this.place} (i32.const 0))`);
    this.close = code.openSweep();
  }

  end(): void {
    this.code.do(`(br_if 0 (i32.lt_u ${increase(this.place, VECTOR)} ${get("$bytes")}))`);
    this.close();
    this.generator.close();
    this.shop.memory.giveBack(this.borrowed.splice(0));
  }

  /** The lanes that hold a soul. Only the last vector can have any that do not. */
  present(): Vector {
    const size = CHUNK * VECTOR;
    const edge = this.shop.memory.store("edge", () => new Uint8Array(size + VECTOR).fill(255, 0, size));
    return {
      code: this.code.value(load(edge, `(i32.add (i32.sub (i32.const ${size}) ${get("$bytes")}) ${this.at})`)),
      isMask: true,
    };
  }

  /** Each lane's distance in bytes from the start of a column, where the first lane's is `offset`. */
  placesFrom(offset: string): Vector {
    const { lanes, shop } = this;
    const steps = shop.memory.store("places", () =>
      lanes.array(upTo(lanes.count).map((lane) => (lane * shop.bits) / 8)),
    );
    return lanes.raw("add", lanes.raw("splat", offset), load(steps));
  }

  /** Dice that are rolled for every vector before the pass begins, if they can be. */
  rolledAhead(count: number, faces: number): Vector | undefined {
    const { passes, streams, memory, generatorAt } = this.shop;
    if (!passes.diceStreams || this.borrowed.length >= MOST_STREAMS || count < 1) return undefined;
    const name = `$roll${count}d${faces}`;
    if (!streams.has(name)) streams.set(name, streamFunction(this.lanes, generatorAt, count, faces));
    if (!streams.get(name)) return undefined;
    const column = memory.borrow();
    this.borrowed.push(column);
    this.fill(`(call ${name} (i32.const ${column}) (i32.add (i32.const ${column}) ${get("$bytes")}))`);
    return { code: this.code.copy(load(column, this.at)) };
  }

  /** Stops the kernel at the first of these that any lane has hit. */
  raise(faults: Raised[]): void {
    const { code, lanes } = this;
    const { faultAt } = this.shop;
    const report = ({ fault, mask, values }: Raised) => {
      code.do(`(i32.store (i32.const ${faultAt}) (i32.const ${this.shop.faults.push(fault) - 1}))`);
      const vectors = [mask, ...values.map((value) => lanes.number(value))];
      vectors.forEach((vector, index) => code.do(store(faultAt + (index + 1) * VECTOR, vector.code)));
      code.do("(return (i32.const -1))");
    };
    code.if(lanes.any(faults.reduce((all, { mask }) => lanes.or(all, mask), NONE)), () => {
      for (const one of faults.slice(0, -1)) code.if(lanes.any(one.mask), () => report(one));
      report(faults.at(-1)!);
    });
  }

  /** Stops the kernel if a 32-bit count is past `most`. */
  failPast(count: string, most: number, fault: Fault, mask: Vector): void {
    this.code.if(`(i32.gt_u ${count} (i32.const ${most}))`, () => this.raise([{ fault, mask, values: [] }]));
  }

  /** Adds the lanes in `mask` to the ends of some columns, and moves `cursor` past them. */
  append(mask: Vector, cursor: string, vectors: Map<number, Vector>): void {
    const { pack, bytes } = this.lanes.packing(mask);
    for (const [column, vector] of vectors) this.code.do(store(column, pack(vector), get(cursor)));
    this.code.do(`(drop ${increase(cursor, bytes)})`);
  }

  /** The function's text. It gives `result`, or -1 after a fault. */
  finish(header: string, result: string): string {
    const { at, shop } = this;
    this.code.do(result);
    const spills = {
      take: () => shop.memory.column(),
      store: (column: number, vector: string) => store(column, vector, at),
      load: (column: number) => load(column, at),
    };
    return this.code.finish(`${header} (result i32)`, spills);
  }
}
