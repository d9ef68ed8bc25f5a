import { keyRanges, lookUp } from "../../program/lookup.js";
import type { LookupTable, Range } from "../../program/program.js";
import { get } from "./code.js";
import { addressesOf, gather, MOST_STRIDE } from "./gather.js";
import type { Lanes, Vector } from "./lanes.js";
import { load, store, VECTOR } from "./memory.js";

// A `lookup` step. A small table is written out in full, and each lane fetches its cell. In a large one each lane goes its own
// way down the diagram, which is `lookUp` of `program/lookup.ts` in scalar code.

const MOST_CELLS = 2 ** 18;

const word = (index: string) => `(i32.load (i32.add ${get("$table")} (i32.shl ${index} (i32.const 2))))`;
const plus = (...terms: string[]) => terms.reduce((sum, term) => `(i32.add ${sum} ${term})`);
const number = (value: number) => `(i32.const ${value})`;

/** `$table(table, root, keys, end)` reads a vector for each key from `keys` up to `end`, and writes the results at `end`. */
export function tableFunction(bits: 16 | 32): string {
  const lane = get("$lane");
  const key = get("$key");
  const at = get("$at");
  const size = get("$size");
  const low = get("$low");
  const high = get("$high");
  const middle = get("$middle");
  const keyInLane = `(i32.load${bits === 16 ? "16_s" : ""} ${plus(key, lane)})`;
  return `(func $table (param $table i32) (param $root i32) (param $keys i32) (param $end i32)
  (local $lane i32) (local $key i32) (local $at i32) (local $size i32) (local $low i32) (local $high i32) (local $middle i32)
  (loop $lanes
    (local.set $at ${get("$root")})
    (local.set $key ${get("$keys")})
    (loop $levels
      (local.set $size ${word(at)})
      (local.set $low ${number(0)})
      (local.set $high (i32.sub ${size} ${number(1)}))
      (block $found (loop $search
        (br_if $found (i32.ge_s ${low} ${high}))
        (local.set $middle (i32.shr_u ${plus(low, high, number(1))} ${number(1)}))
        (if (i32.le_s ${word(plus(at, middle, number(1)))} ${keyInLane})
          (then (local.set $low ${middle}))
          (else (local.set $high (i32.sub ${middle} ${number(1)}))))
        (br $search)))
      (local.set $at ${word(plus(at, size, low, number(1)))})
      (br_if $levels (i32.lt_u (local.tee $key ${plus(key, number(VECTOR))}) ${get("$end")})))
    (i32.store${bits === 16 ? "16" : ""} ${plus(get("$end"), lane)} ${at})
    (br_if $lanes (i32.lt_u (local.tee $lane ${plus(lane, number(bits / 8))}) ${number(VECTOR)}))))`;
}

/** For each key of a table that is small enough to write out: its range, and how many cells apart its values are. */
export function denseShape(table: LookupTable, levels: number): { range: Range; stride: number }[] | undefined {
  let cells = 1;
  const shape = keyRanges(table, levels).map((range) => {
    const stride = cells;
    cells *= range[1] - range[0] + 1;
    return { range, stride };
  });
  const isNarrow = shape.every(
    ({ range: [low, high], stride }) =>
      (low === high || 2 * stride <= MOST_STRIDE) && high - low <= MOST_STRIDE && Math.max(-low, high) <= MOST_STRIDE,
  );
  return cells <= MOST_CELLS && isNarrow ? shape : undefined;
}

/** The table's result in each lane. */
export function readTable(lanes: Lanes, table: LookupTable, keys: Vector[]): Vector {
  const shape = denseShape(table, keys.length);
  if (!shape) return searchTable(lanes, table, keys);
  const cells = lanes.memory.store(table.nodes, () => {
    const sizes = shape.map(({ range }) => range[1] - range[0] + 1);
    const keysAt = (cell: number) =>
      shape.map(({ range, stride }, level) => range[0] + (Math.floor(cell / stride) % sizes[level]!));
    return lanes.array(
      Array.from({ length: shape.at(-1)!.stride * sizes.at(-1)! }, (_, cell) => lookUp(table, keysAt(cell))),
    );
  });
  const terms = shape.flatMap(({ range: [low, high], stride }, level): [Vector, number][] => {
    if (low === high && level > 0) return [];
    const within = lanes.op("min_s", lanes.op("max_s", keys[level]!, lanes.constant(low)), lanes.constant(high));
    return [[lanes.subtract(within, lanes.constant(low)), (stride * lanes.bits) / 8]];
  });
  return gather(lanes, cells, addressesOf(lanes, terms));
}

function searchTable(lanes: Lanes, { nodes, root }: LookupTable, keys: Vector[]): Vector {
  const { code, memory } = lanes;
  const table = memory.store(nodes, () => nodes);
  const scratch = memory.reserve((keys.length + 1) * VECTOR);
  const end = scratch + keys.length * VECTOR;
  keys.forEach((key, level) => code.do(store(scratch + level * VECTOR, lanes.number(key).code)));
  code.do(`(call $table ${[table, root, scratch, end].map(number).join(" ")})`);
  return { code: code.copy(load(end)) };
}
