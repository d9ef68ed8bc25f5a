import type { Variable } from "../../program/program.js";
import { get, increase } from "./code.js";
import type { Vector } from "./lanes.js";
import { load, store } from "./memory.js";
import { Sweep, type Workshop } from "./sweep.js";

// Work that few lanes of a vector need is done apart (stream compaction). The souls that need it are packed into a queue, with
// just the variables that it reads and each one's place. Once every vector has been seen, the queue is run in full vectors, and
// what it changed is written back to those places. A loop packs the souls that go on after each turn, until none is left.

/** The vectors that go in and come out, by a key of the caller's. */
export interface Queued {
  inputs: Map<Variable, Vector>;
  /** As they stand for the souls that are not queued. */
  outputs: Map<Variable, Vector>;
  /** About what share of the souls are queued. */
  share: number;
  /** Whether `run` may send souls round again. */
  isLoop: boolean;
  /** Emits one turn. Gives the vectors after it, and the lanes that need another. */
  run: (
    sweep: Sweep,
    inputs: Map<Variable, Vector>,
    present: Vector,
    round: string,
  ) => { values: (key: Variable) => Vector; again: Vector };
}

/** The key of each soul's place among those of the caller. */
const PLACE = -100;

/** Below this share of the souls, those that are queued fetch what lies in a column, and it is not packed for them. */
export const RARE = 0.25;

type Pairs = [inQueue: number, inCaller: number][];

/** Scalar code that copies each queued soul's part of some columns, to or from its place in the caller's. */
function copyByPlace({ code, lanes }: Sweep, way: "in" | "out", places: number, pairs: Pairs, end: string): void {
  if (pairs.length === 0) return;
  const size = lanes.bits === 16 ? "16" : "";
  const [at, place] = [code.scalar(), code.scalar()];
  const fetch = (column: number, from: string) => `(i32.load${size && "16_u"} offset=${column} ${get(from)})`;
  const copies = pairs.map(([own, callers]) =>
    way === "in"
      ? `(i32.store${size} offset=${own} ${get(at)} ${fetch(callers, place)})`
      : `(i32.store${size} offset=${callers} ${get(place)} ${fetch(own, at)})`,
  );
  code.do(`(loop (local.set ${place} ${fetch(places, at)}) ${copies.join(" ")}
    (br_if 0 (i32.lt_u ${increase(at, lanes.bits / 8)} ${get(end)})))`);
}

/** The columns of one queue. */
interface Columns {
  queue: Map<Variable, number>;
  /** The caller's, for the inputs that are not packed, and for the outputs. */
  sources: Map<Variable, number>;
  results: Map<Variable, number>;
}

function queueFunction(shop: Workshop, { queue, sources, results }: Columns, { isLoop, run }: Queued): string {
  const sweep = new Sweep(shop);
  const { code, lanes, at } = sweep;
  const [going, done, round] = [code.scalar(), code.scalar(), code.scalar()];
  const finished = new Map([...results.keys(), ...(isLoop ? [PLACE] : [])].map((key) => [key, shop.memory.borrow()]));
  const paired = (own: Map<Variable, number>, callers: Map<Variable, number>): Pairs =>
    [...callers].map(([key, column]) => [own.get(key)!, column]);
  copyByPlace(sweep, "in", queue.get(PLACE)!, paired(queue, sources), "$bytes");
  code.loop(() => {
    sweep.open();
    const present = sweep.present();
    const inputs = new Map([...queue].map(([key, column]) => [key, { code: load(column, at), isInPlace: true }]));
    const { values, again } = run(sweep, inputs, present, round);
    const byColumn = (columns: Map<Variable, number>) =>
      new Map([...columns].map(([key, column]) => [column, key === PLACE ? inputs.get(PLACE)! : values(key)]));
    if (isLoop) {
      sweep.append(lanes.and(present, lanes.not(again)), done, byColumn(finished));
      sweep.append(again, going, byColumn(queue));
    } else for (const [column, vector] of byColumn(finished)) code.do(store(column, lanes.number(vector).code, at));
    sweep.end();
    if (!isLoop) return;
    code.do(`(drop ${increase(round, 1)}) (local.set $bytes ${get(going)}) (local.set ${going} (i32.const 0))`);
    code.do(`(br_if 0 ${get("$bytes")})`);
  });
  copyByPlace(
    sweep,
    "out",
    (isLoop ? finished : queue).get(PLACE)!,
    paired(finished, results),
    isLoop ? done : "$bytes",
  );
  shop.memory.giveBack(finished.values());
  const name = `$queue${shop.functions.length}`;
  shop.functions.push(sweep.finish(`${name} (param $bytes i32) (param $life i32)`, "(i32.const 0)"));
  return name;
}

/** Does some work for the lanes in `mask` through a queue, and gives the outputs for every lane. */
export function throughQueue(sweep: Sweep, mask: Vector, queued: Queued): Map<Variable, Vector> {
  const { code, lanes, shop, at } = sweep;
  const { memory } = shop;
  const results = new Map<Variable, number>();
  for (const [key, vector] of queued.outputs) {
    const held = code.takeColumn(vector.code);
    results.set(key, held ?? memory.column());
    if (held === undefined) code.do(store(results.get(key)!, lanes.number(vector).code, at));
  }
  const inputs = new Map(queued.inputs).set(PLACE, sweep.placesFrom(at));
  const queue = new Map([...inputs.keys()].map((key) => [key, memory.borrow()]));
  const sources = new Map<Variable, number>();
  const packed = new Map<number, Vector>();
  for (const [key, vector] of inputs) {
    const column = results.get(key) ?? code.columnOf(vector.code);
    if (column !== undefined && queued.share < RARE) sources.set(key, column);
    else packed.set(queue.get(key)!, vector);
  }
  const filled = code.scalar();
  sweep.append(mask, filled, packed);
  sweep.end();

  const call = `(call ${queueFunction(shop, { queue, sources, results }, queued)} ${get(filled)} ${get("$life")})`;
  code.if(get(filled), () => code.if(call, () => code.do("(return (i32.const -1))")));
  code.do(`(local.set ${filled} (i32.const 0))`);
  memory.giveBack(queue.values());
  sweep.open();
  const loaded = (column: number): Vector => {
    const temporary = code.copy(load(column, at));
    code.noteColumn(temporary, column);
    return { code: temporary };
  };
  return new Map([...results].map(([key, column]) => [key, loaded(column)]));
}
