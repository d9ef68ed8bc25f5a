import { isConstant } from "../../program/build.js";
import type { Bounded, Range, Step, StepOf, Variable } from "../../program/program.js";
import { addressesOf, gather } from "./gather.js";
import { type Lanes, NONE, type Vector } from "./lanes.js";
import { load, VECTOR } from "./memory.js";

/** A switch whose every case gives one variable a fixed number, or one die with fixed faces. */
export interface Lookup {
  variable: Variable;
  isDie: boolean;
  /** In rising order of the subject. */
  rows: { range: Range; number: number }[];
}

function entryOf([step, other]: Step<Bounded>[]) {
  if (other) return undefined;
  if (step?.do === "set" && step.value.op === "const")
    return { variable: step.variable, isDie: false, number: step.value.value };
  if (step?.do === "roll" && isConstant(step.count, 1) && step.faces.op === "const")
    return { variable: step.variable, isDie: true, number: step.faces.value };
  return undefined;
}

export function asLookup({ cases }: StepOf<"switch", Bounded>): Lookup | undefined {
  const entries = cases.map(({ body }) => entryOf(body));
  const [first] = entries;
  if (
    !first ||
    entries.length < 2 ||
    entries.some((entry) => entry?.variable !== first.variable || entry.isDie !== first.isDie)
  )
    return undefined;
  const rows = cases.flatMap(({ ranges }, index) => ranges.map((range) => ({ range, number: entries[index]!.number })));
  return { ...first, rows: rows.toSorted((a, b) => a.range[0] - b.range[0]) };
}

/** The number for each lane's subject. A subject that no row covers gets a neighbour's, for the caller to mask. */
export function lookUp(lanes: Lanes, { rows }: Lookup, subject: Vector, known: Range): Vector {
  const [first, last] = [rows[0]!.range[1], rows.at(-1)!.range[0]];
  const numberAt = (value: number) => rows.findLast(({ range }) => range[0] <= value)!.number;
  const size = last - first + 1;
  const fitsSwizzle = size <= VECTOR && rows.every(({ number }) => number >= 0 && number < 256);
  if (size < 1 || !(fitsSwizzle || (rows.length > 12 && size <= 2 ** 15))) {
    const rise = ({ range, number }: Lookup["rows"][number], index: number) =>
      lanes.select(lanes.atMost(lanes.constant(range[0]), subject), lanes.constant(number - rows[index]!.number), NONE);
    return rows
      .slice(1)
      .map(rise)
      .reduce((sum, step) => lanes.add(sum, step), lanes.constant(rows[0]!.number));
  }

  // A gather clamps always, since idle lanes may hold anything.
  const raised = known[0] < first || !fitsSwizzle ? lanes.op("max_s", subject, lanes.constant(first)) : subject;
  const clamped = known[1] > last || !fitsSwizzle ? lanes.op("min_s", raised, lanes.constant(last)) : raised;
  const numbers = Array.from({ length: size }, (_, index) => numberAt(first + index));
  if (fitsSwizzle) {
    const table = lanes.memory.store(`bytes ${numbers.join()}`, () =>
      Uint8Array.from({ length: VECTOR }, (_, index) => numbers[index] ?? 0),
    );
    // Each lane's upper bytes become all ones, which a swizzle turns to 0.
    return lanes.raw("i8x16.swizzle", load(table), lanes.subtract(clamped, lanes.constant(first + 256)));
  }
  const table = lanes.memory.store(`lanes ${numbers.join()}`, () => lanes.array(numbers));
  return gather(lanes, table, addressesOf(lanes, [[lanes.subtract(clamped, lanes.constant(first)), lanes.bits / 8]]));
}
