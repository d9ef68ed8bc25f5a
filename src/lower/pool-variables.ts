import { type Place, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type { Name } from "../language/syntax.js";
import {
  binary,
  combine,
  constant,
  fail,
  isConstant,
  numberIn,
  ONE,
  pick,
  read,
  set,
  when,
  ZERO,
} from "../program/build.js";
import type { Step, Value } from "../program/program.js";
import { substitute } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { endless, Lowering, type Pool } from "./lowering.js";
import { countedPool, dieAt } from "./pool.js";
import type { PoolVariables, Shape } from "./symbols.js";

// How a pool is kept. Either way its order is fixed, so that the solver meets each hand once.

/** Two dice are quicker to sort than to count under each face. */
const FEW_DICE = 2;

/** Whether it is kept as a count for each face. If not, its dice are listed. */
export const isCounted = (shape: Shape): shape is Shape & { faces: readonly number[] } =>
  shape.faces !== undefined && shape.most > FEW_DICE;

/** A shape with every face of these, for `most` dice. */
export function joinedShape(shapes: Shape[], most: number): Shape {
  const faces = [...new Set(shapes.flatMap((shape) => shape.faces ?? []))].toSorted((a, b) => b - a);
  const isKnown = shapes.every((shape) => shape.faces) && faces.length <= LIMITS.poolFaces;
  return { faces: isKnown ? faces : undefined, most };
}

/** A shape that has room for any one of these. */
export const roomForAny = (shapes: Shape[]): Shape => joinedShape(shapes, Math.max(...shapes.map(({ most }) => most)));

export function newPoolVariables(lowering: Lowering, shape: Shape, name?: Name): PoolVariables {
  const fresh = () => lowering.fresh(name?.text, name && "local");
  const length = isCounted(shape) ? shape.faces.length : Math.min(shape.most, LIMITS.poolDice);
  return { shape, size: fresh(), items: upTo(length).map(fresh) };
}

export function poolIn(kept: PoolVariables): Pool {
  const { shape, size, items } = kept;
  if (isCounted(shape)) return { ...countedPool(shape.faces, items.map(read), shape.most, read(size)), kept };
  const runs = items.map((item, rank) => ({ face: read(item), count: binary("lt", constant(rank), read(size)) }));
  return { runs, size: read(size), shape, kept };
}

export const cleared = ({ size, items }: PoolVariables): Step[] =>
  [size, ...items].map((variable) => set(variable, ZERO));

/** Steps that put one more die among listed ones: one pass of an insertion sort. Places past the last die stay 0. */
export function inserted({ shape, size, items }: PoolVariables, die: Value, place: Place): Step[] {
  const full = {
    place,
    message: `\`${textAt(place)}\` would hold more than the limit of ${LIMITS.poolDice} dice.`,
    hint: `A pool may hold ${grouped(LIMITS.dice)} if its faces are fixed numbers, and no more than ${LIMITS.poolFaces} different ones.`,
  };
  const moves = items.map((item, rank) => {
    const offered = rank === 0 ? die : binary("min", die, read(items[rank - 1]!));
    const isNext = pick(binary("eq", read(size), constant(rank)), offered, ZERO);
    return set(item, pick(binary("lt", constant(rank), read(size)), binary("max", read(item), offered), isNext));
  });
  return substitute([
    ...(shape.most > items.length ? when(binary("le", constant(items.length), read(size)), [fail(full)]) : []),
    ...moves.toReversed(),
    set(size, binary("min", binary("add", read(size), ONE), constant(items.length))),
  ]);
}

/** Adds each die of `pool` to listed ones. */
export function insertAll(lowering: Lowering, into: PoolVariables, pool: Pool, place: Place): void {
  const [only, other] = pool.runs;
  if (only && !other && isConstant(only.count, 1)) return lowering.emitAll(inserted(into, only.face, place));
  const rank = lowering.fresh("rank");
  const [body] = lowering.capture(() => {
    lowering.emit(set(rank, binary("add", read(rank), ONE)));
    lowering.emitAll(inserted(into, dieAt(lowering, pool, read(rank)), place));
  });
  lowering.emit(set(rank, ZERO), { do: "loop", id: rank, times: pool.size, body, fault: endless(place) });
}

/** How many dice of the pool show each of these faces. */
export function countsIn({ runs }: Pool, faces: readonly number[]): Value[] {
  const fixed = new Map(runs.map(({ face, count }) => [numberIn(face), count]));
  const showing = (wanted: number) =>
    runs.map(({ face, count }) => pick(binary("eq", face, constant(wanted)), count, ZERO));
  return faces.map((face) => (fixed.has(undefined) ? combine("add", showing(face)) : (fixed.get(face) ?? ZERO)));
}

/** Makes `into` keep the pool, which must fit its shape and may read it. */
export function storePool(lowering: Lowering, into: PoolVariables, pool: Pool, place: Place): void {
  const { shape, size, items } = into;
  let source = pool.kept;
  if (isCounted(shape)) {
    const values = [pool.size, ...countsIn(pool, shape.faces)];
    return lowering.emitAll([size, ...items].map((variable, at) => set(variable, values[at]!)));
  }
  if (!source || isCounted(source.shape)) {
    source = newPoolVariables(lowering, { faces: undefined, most: pool.shape.most });
    lowering.emitAll(cleared(source));
    insertAll(lowering, source, pool, place);
  }
  const dice = source.items.map(read);
  lowering.emit(set(size, read(source.size)), ...items.map((item, rank) => set(item, dice[rank] ?? ZERO)));
}

/** Variables for a name that is first given this pool, with room for those that it is known to be given later. */
export function poolVariablesFor(lowering: Lowering, name: Name, { shape }: Pool): PoolVariables {
  return newPoolVariables(lowering, roomForAny([shape, lowering.learned.shapeOf(name) ?? shape]), name);
}

/** Gives a name another pool. If it has no room for that, it will when the rules are lowered again. */
export function replacePool(lowering: Lowering, name: Name, into: PoolVariables, pool: Pool, place: Place): void {
  const { shape } = into;
  const room = roomForAny([shape, pool.shape, lowering.learned.shapeOf(name) ?? shape]);
  // A pool that grows once may grow again.
  const most = room.most > shape.most ? Infinity : room.most;
  if (most === shape.most && room.faces?.length === shape.faces?.length) storePool(lowering, into, pool, place);
  else lowering.learned.noteShape(name, { ...room, most });
}
