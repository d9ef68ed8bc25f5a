import { type Place, textAt } from "../language/diagnostic.js";
import { LEAST, LIMITS, MOST } from "../language/limits.js";
import type { Expression, ExpressionOf } from "../language/syntax.js";
import { binary, combine, constant, numberIn, ONE, read, ZERO } from "../program/build.js";
import { diceLeft, isKeep, type Keep, streamDice } from "../program/dice.js";
import { facesOf } from "../program/faces.js";
import type { Dice, Value } from "../program/program.js";
import { mapDice } from "../program/walk.js";
import { grouped } from "../text/numbers.js";
import { lowerAmount, lowerDice } from "./expression.js";
import { needNumber } from "./kinds.js";
import { Lowering, type Pool, type Typed } from "./lowering.js";
import { countedPool, EMPTY_POOL, keptOf, tellPool } from "./pool.js";
import {
  cleared,
  countsIn,
  insertAll,
  inserted,
  isCounted,
  joinedShape,
  newPoolVariables,
  poolIn,
} from "./pool-variables.js";
import type { Shape } from "./symbols.js";

// `pool(...)`: makes one pool of dice, numbers and other pools.

/** Dice that are yet to be rolled, or a pool that is there already. */
type Part = { shape: Shape } & ({ dice: Dice } | { pool: Pool });

function shapeOf(dice: Dice): Shape {
  const sides = numberIn(dice.faces);
  const { number } = diceLeft(dice, (value) => (value.op === "const" ? [value.value, value.value] : [LEAST, MOST]));
  const isKnown =
    sides !== undefined &&
    sides >= 1 &&
    sides <= LIMITS.listedFaces &&
    !dice.modifiers.some(({ kind }) => kind === "!!");
  const most = number[1] > LIMITS.dice ? Infinity : number[1];
  return joinedShape([{ faces: isKnown ? facesOf(dice.die, sides) : undefined, most }], most);
}

const poolPart = (pool: Pool): Part => ({ pool, shape: pool.shape });

export function singlePool(lowering: Lowering, value: Value): Pool {
  const faces = value.op === "const" ? [value.value] : undefined;
  return { runs: [{ face: lowering.pin(value), count: ONE }], size: ONE, shape: { faces, most: 1 } };
}

function gatherCounted(
  lowering: Lowering,
  parts: Part[],
  { faces, most }: Shape & { faces: readonly number[] },
  place: Place,
): Pool {
  const dice = parts.flatMap((part) => ("dice" in part ? [part.dice] : []));
  const pools = parts.flatMap((part) => ("pool" in part ? [part.pool] : []));
  const sizes = [...dice.map(({ count }) => binary("max", count, ZERO)), ...pools.map(({ size }) => size)];
  const size = lowering.pin(combine("add", sizes));
  if (most > LIMITS.dice && parts.length > 1) {
    const message = `\`${textAt(place)}\` would hold {0} dice; the limit is ${grouped(LIMITS.dice)}.`;
    lowering.failIf(binary("lt", constant(LIMITS.dice), size), { place, message }, size);
  }
  if (dice.length > 0) {
    const own = joinedShape(dice.map(shapeOf), most).faces!;
    const counts = own.map(() => lowering.fresh());
    lowering.emit({ do: "deal", counts, faces: own, from: { dice }, place });
    pools.push(countedPool(own, counts.map(read), most));
  }
  const columns = pools.map((pool) => countsIn(pool, faces));
  const counts = faces.map((_, at) =>
    lowering.pin(
      combine(
        "add",
        columns.map((column) => column[at]!),
      ),
    ),
  );
  const keepsSize = dice.every(({ modifiers }) => modifiers.every(({ kind }) => kind === "ro" || kind === "rr"));
  return countedPool(faces, counts, most, keepsSize ? size : undefined);
}

function gatherListed(lowering: Lowering, parts: Part[], shape: Shape, place: Place): Pool {
  const kept = newPoolVariables(lowering, shape);
  const firstNew = lowering.variables.length;
  lowering.emitAll(cleared(kept));
  const add = (part: Part) => {
    if ("pool" in part) return insertAll(lowering, kept, part.pool, place);
    lowering.emitAll(streamDice(part.dice, lowering.variables, (die) => inserted(kept, die, place)));
  };
  for (const part of parts) lowering.guarded(place, () => add(part), kept.items.length);
  for (const variable of lowering.member ? lowering.variables.slice(firstNew) : [])
    variable.seat = lowering.member!.seat.index;
  return poolIn(kept);
}

function gather(lowering: Lowering, parts: Part[], place: Place): Pool {
  const [only, other] = parts;
  if (!only) return EMPTY_POOL;
  if (!other && "pool" in only) return only.pool;
  const shapes = parts.map((part) => part.shape);
  const shape = joinedShape(
    shapes,
    shapes.reduce((sum, { most }) => sum + most, 0),
  );
  return isCounted(shape) ? gatherCounted(lowering, parts, shape, place) : gatherListed(lowering, parts, shape, place);
}

/** These numbers as a pool. */
export const poolOfNumbers = (lowering: Lowering, values: Value[], place: Place): Pool =>
  gather(
    lowering,
    values.map((value) => poolPart(singlePool(lowering, value))),
    place,
  );

/** Keeps and drops at the end of a roll are taken off, and applied to the pool of the rest. */
function dicePart(lowering: Lowering, written: ExpressionOf<"dice">): Part {
  const early = written.modifiers.slice(0, written.modifiers.findLastIndex((modifier) => !isKeep(modifier)) + 1);
  const dice = mapDice(lowerDice(lowering, { ...written, modifiers: early }), (value) => lowering.pin(value));
  const part = { dice, shape: shapeOf(dice) };
  const keeps = written.modifiers.slice(early.length).filter(isKeep);
  if (keeps.length === 0) return part;
  const keep = (pool: Pool, { kind, amount }: Keep<Expression>) =>
    keptOf(lowering, pool, { kind, amount: lowerAmount(lowering, amount).value });
  return poolPart(keeps.reduce(keep, gather(lowering, [part], written.place)));
}

/** Gives a pool for the name of a list or a deck, and else whatever the expression comes to. */
export type LowerMany = (expression: Expression) => Typed;

function partOf(lowering: Lowering, item: Expression, lowerMany: LowerMany): Part {
  const named = item.kind === "name" ? lowering.rules.names.get(item.name.key) : undefined;
  if (item.kind === "name" && named?.kind === "setting" && !named.choices)
    return lowering.expand(item.name, () =>
      partOf(lowering, lowering.settings.get(item.name.key) ?? named.value, lowerMany),
    );
  const isSplit =
    item.kind === "dice" && item.die !== "d66" && item.die !== "d666" && item.modifiers.at(-1)?.kind !== "cs";
  if (isSplit) return dicePart(lowering, item);
  const typed = lowerMany(item);
  return poolPart(typed.pool ?? singlePool(lowering, needNumber(typed, item.place)));
}

export function lowerPoolCall(lowering: Lowering, { values, place }: ExpressionOf<"call">, lowerMany: LowerMany): Pool {
  const pool = gather(
    lowering,
    values.map((item) => partOf(lowering, item, lowerMany)),
    place,
  );
  tellPool(lowering, pool, textAt(place), place);
  return pool;
}
