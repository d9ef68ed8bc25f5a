import { type Place, textAt } from "../language/diagnostic.js";
import { binary, constant, isConstant, numberIn, ONE, pick, ZERO } from "../program/build.js";
import { type Keep, overflowAt } from "../program/dice.js";
import type { Fault, Value } from "../program/program.js";
import { Lowering, type Pool, type Typed } from "./lowering.js";
import { POOL } from "./symbols.js";

// What can be asked of a pool, written once over its runs. Each is a chain from the highest run down, which is the order in
// which the solver deals the faces.

export const asPool = (pool: Pool): Typed => ({ value: ZERO, kind: POOL, pool });
export const EMPTY_POOL: Pool = { runs: [], size: ZERO, shape: { faces: [], most: 0 } };

/** Pins a value, unless it is as cheap to mention as that would make it. */
const held = (lowering: Lowering, value: Value) => (value.op === "read" ? { ...value } : lowering.pin(value));
const added = (values: Value[], fault?: Fault) => values.reduce((sum, value) => binary("add", sum, value, fault), ZERO);
const lessBy = (value: Value, amount: Value) => binary("max", ZERO, binary("sub", value, amount));

/** A pool with this many dice on each of these falling faces. */
export function countedPool(faces: readonly number[], counts: Value[], most: number, size = added(counts)): Pool {
  return {
    runs: faces.map((face, at) => ({ face: constant(face), count: counts[at]! })),
    size,
    shape: { faces, most },
  };
}

/** The dice for which `test` holds. */
export function onlyIn(lowering: Lowering, { runs, shape }: Pool, test: (face: Value) => Value): Pool {
  const matching = runs
    .map(({ face, count }) => ({ face, count: held(lowering, pick(test(face), count, ZERO)) }))
    .filter(({ count }) => !isConstant(count, 0));
  const faces = shape.faces?.filter((face) => !isConstant(test(constant(face)), 0));
  return { runs: matching, size: added(matching.map(({ count }) => count)), shape: { ...shape, faces } };
}

/** What a keep or a drop leaves. Each cuts the pool at one rank, and leaves what is above it or what is below. */
export function keptOf(lowering: Lowering, pool: Pool, { kind, amount }: Keep): Pool {
  const size = held(lowering, pool.size);
  const named = held(lowering, binary("max", amount, ZERO));
  const leavesTop = kind === "kh" || kind === "dl";
  let above = kind.endsWith("h") ? named : held(lowering, lessBy(size, named));
  const runs = pool.runs.map(({ face, count }) => {
    const left = held(lowering, leavesTop ? binary("min", count, above) : lessBy(count, above));
    above = held(lowering, lessBy(above, count));
    return { face, count: left };
  });
  const keeps = kind.startsWith("k");
  const most = Math.min(pool.shape.most, keeps ? (numberIn(named) ?? Infinity) : Infinity);
  return { runs, size: keeps ? binary("min", size, named) : lessBy(size, named), shape: { ...pool.shape, most } };
}

/** Below this, no pool can have enough dice to overflow. */
const SAFE_FACE = 10_000;

export function sumIn({ runs, shape }: Pool, place: Place): Value {
  const isSafe = shape.faces?.every((face) => Math.abs(face) <= SAFE_FACE);
  const fault = (sign: string) => (isSafe ? undefined : overflowAt(place, `{0} ${sign} {1}`));
  return added(
    runs.map(({ face, count }) => binary("mul", count, face, fault("x"))),
    fault("+"),
  );
}

export const lowestIn = ({ runs }: Pool): Value =>
  runs.reduce((lowest, { face, count }) => pick(count, face, lowest), ZERO);

/** The die of this rank, counting from 1 at the highest. */
export const dieAt = (lowering: Lowering, pool: Pool, rank: Value): Value =>
  lowering.pin(lowestIn(keptOf(lowering, pool, { kind: "kh", amount: rank })));

export function checkedDieAt(lowering: Lowering, pool: Pool, given: Value, place: Place): Value {
  const rank = lowering.share(given);
  const size = lowering.share(pool.size);
  const message = `\`${textAt(place)}\` asks for die {0} of a pool of {1}.`;
  const fault = { place, message, hint: "The highest die is number 1. `count` tells how many there are." };
  lowering.failIf(binary("or", binary("lt", rank(), ONE), binary("lt", size(), rank())), fault, rank(), size());
  return dieAt(lowering, pool, rank());
}

/** The size of the largest set of equal dice. Neighbouring runs may have the same face. */
export function matchesIn(lowering: Lowering, { runs }: Pool): Value {
  let streak = ZERO;
  return runs.reduce((largest, { face, count }, at) => {
    const before = at > 0 ? pick(binary("eq", face, runs[at - 1]!.face), streak, ZERO) : ZERO;
    streak = held(lowering, binary("add", before, count));
    return at > 0 ? binary("max", largest, streak) : streak;
  }, ZERO);
}

/** Adds the pool to the story, if one is being told. */
export function tellPool(lowering: Lowering, { runs }: Pool, name: string, place: Place): void {
  lowering.tell({ kind: "pool", place, name }, ...runs.flatMap(({ face, count }) => [face, count]));
}
