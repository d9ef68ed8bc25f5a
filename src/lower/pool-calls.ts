import { refuse, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type { ComparisonOperator, Expression, ExpressionOf, Operator } from "../language/syntax.js";
import { constant, ONE, read, ZERO } from "../program/build.js";
import type { Value } from "../program/program.js";
import {
  compared,
  gathered,
  isBuiltIn,
  lowerExpression,
  lowerNumber,
  needValues,
  refuseLoneExtreme,
} from "./expression.js";
import { lowerPoolCall, poolOfNumbers } from "./gather.js";
import { either, needNumber, refusePool } from "./kinds.js";
import { itemsIn } from "./lists.js";
import { asNumber, Lowering, type Pool, type Typed } from "./lowering.js";
import {
  asPool,
  checkedDieAt,
  countedPool,
  dieAt,
  EMPTY_POOL,
  keptOf,
  lowestIn,
  matchesIn,
  onlyIn,
  sumIn,
} from "./pool.js";
import { slotIfAny, stockOf } from "./slots.js";
import { NUMBER, type Slot } from "./symbols.js";

// The functions of pools. They also read lists, and what is left of a deck.

const COMPARISONS: Operator[] = ["==", "!=", "<", "<=", ">", ">="];

function listOrDeck(lowering: Lowering, expression: Expression): Slot | undefined {
  const slot = expression.kind === "name" ? slotIfAny(lowering, expression.name) : undefined;
  return slot?.deck || slot?.length !== undefined ? slot : undefined;
}

/** A list's items or a deck's cards, with no check that they are numbers. */
function contentsOf(lowering: Lowering, slot: Slot): Pool {
  // Copies, since what is worked out next may draw a card or change an item.
  if (slot.deck)
    return countedPool(
      slot.deck.cards,
      stockOf(slot).map((stock) => lowering.pin(stock)),
      LIMITS.cards,
    );
  const runs = itemsIn(slot).map((item) => ({ face: lowering.pin(item), count: ONE }));
  return { runs, size: constant(runs.length), shape: { faces: undefined, most: runs.length } };
}

/** A pool for the name of a list or a deck, and else whatever the expression comes to. */
function lowerMany(lowering: Lowering, expression: Expression): Typed {
  const slot = listOrDeck(lowering, expression);
  if (!slot) return lowerExpression(lowering, expression);
  needNumber({ value: ZERO, kind: slot.kind }, expression.place);
  return asPool(slot.deck ? contentsOf(lowering, slot) : poolOfNumbers(lowering, itemsIn(slot), expression.place));
}

export function needPool({ pool, kind }: Typed, { place }: Expression, hint?: string): Pool {
  if (pool || kind.is === "unknown") return pool ?? EMPTY_POOL;
  const text = textAt(place);
  return refuse(
    `\`${text}\` is one value, where a pool belongs.`,
    place,
    hint ?? `To keep dice apart, write \`pool(${text})\`.`,
  );
}

export const lowerPool = (lowering: Lowering, expression: Expression, hint?: string): Pool =>
  needPool(lowerMany(lowering, expression), expression, hint);

/** The dice that match a comparison such as `dice >= 5`. Those of a list are in order only if `isRanked`. */
function lowerMatching(lowering: Lowering, call: ExpressionOf<"call">, isRanked: boolean): Pool | undefined {
  const comparison = call.values[0]!;
  if (comparison.kind === "binary" && ["and", "or"].includes(comparison.operator))
    refuse(
      `\`${call.name.text}\` takes one comparison.`,
      comparison.place,
      "For two, write `count(only(dice >= 2) <= 4)`, or add two counts.",
    );
  if (comparison.kind !== "binary" || !COMPARISONS.includes(comparison.operator)) return undefined;
  const { operator, left, right } = comparison;
  const sides = [left, right].map((side) => {
    const slot = listOrDeck(lowering, side);
    if (slot && !isRanked) return { ...asPool(contentsOf(lowering, slot)), each: slot.kind };
    const typed = lowerMany(lowering, side);
    return { ...typed, value: lowering.pin(typed.value), each: typed.pool ? NUMBER : typed.kind };
  });
  const [a, b] = sides as [(typeof sides)[0], (typeof sides)[0]];
  if (a.pool && b.pool) refusePool(right.place);
  const pool = b.pool ?? needPool(b.kind.is === "unknown" && !a.pool ? b : a, left);
  if (operator === "==" || operator === "!=") either(a.each, b.each, right.place);
  else sides.forEach(({ each }, side) => needNumber({ value: ZERO, kind: each }, [left, right][side]!.place));
  return onlyIn(lowering, pool, (face) =>
    compared(operator as ComparisonOperator, b.pool ? a.value : face, b.pool ? face : b.value),
  );
}

function lowerCount(lowering: Lowering, call: ExpressionOf<"call">): Value {
  const slot = listOrDeck(lowering, call.values[0]!);
  if (slot) return slot.deck ? read(slot.deck.size) : constant(slot.length!);
  return (lowerMatching(lowering, call, false) ?? lowerPool(lowering, call.values[0]!)).size;
}

/** `sum`, `min` or `max` of one thing. */
function lowerGathered(lowering: Lowering, call: ExpressionOf<"call">): Typed {
  const only = call.values[0]!;
  const list = listOrDeck(lowering, only);
  if (list?.length !== undefined) {
    needNumber({ value: ZERO, kind: list.kind }, only.place);
    return asNumber(lowering.guarded(only.place, () => gathered(call, itemsIn(list)), list.length) ?? ZERO);
  }
  const typed = lowerMany(lowering, only);
  const { pool } = typed;
  if (!pool && typed.kind.is !== "unknown") refuseLoneExtreme(lowering, call);
  if (!pool) return asNumber(needNumber(typed, only.place));
  if (call.name.key === "max") return asNumber(dieAt(lowering, pool, ONE));
  return asNumber(lowering.pin(call.name.key === "sum" ? sumIn(pool, call.place) : lowestIn(pool)));
}

function lowerCallOnPool(lowering: Lowering, call: ExpressionOf<"call">): Typed | undefined {
  const { name, values, place } = call;
  switch (name.key) {
    case "pool":
      return asPool(lowerPoolCall(lowering, call, (item) => lowerMany(lowering, item)));
    case "count":
      needValues(call, 1, "count(dice >= 5)");
      return asNumber(lowerCount(lowering, call));
    case "only":
      needValues(call, 1, "only(dice >= 5)");
      return asPool(
        lowerMatching(lowering, call, true) ??
          refuse("`only` takes a comparison.", place, "For example, `only(dice >= 5)`."),
      );
    case "matches":
      needValues(call, 1, "matches(dice)");
      return asNumber(lowering.pin(matchesIn(lowering, lowerPool(lowering, values[0]!))));
    case "highest":
    case "lowest": {
      needValues(call, 2, `${name.key}(2, dice)`);
      const typed = lowerMany(lowering, values[0]!);
      if (typed.pool)
        refuse(`\`${name.text}\` takes the number first.`, place, `For example, \`${name.key}(2, dice)\`.`);
      const amount = lowering.pin(needNumber(typed, values[0]!.place));
      return asPool(
        keptOf(lowering, lowerPool(lowering, values[1]!), { kind: name.key === "highest" ? "kh" : "kl", amount }),
      );
    }
    case "sum":
    case "min":
    case "max":
      return values.length === 1 ? lowerGathered(lowering, call) : undefined;
    default:
      return undefined;
  }
}

/** The value of an expression that makes or reads a pool. Nothing for any other. */
export function lowerPoolForm(lowering: Lowering, expression: Expression): Typed | undefined {
  if (expression.kind === "call")
    return isBuiltIn(lowering, expression) ? lowerCallOnPool(lowering, expression) : undefined;
  if (expression.kind !== "item" && expression.kind !== "rank") return undefined;
  const whole: Expression =
    expression.kind === "rank"
      ? expression.pool
      : { kind: "name", name: expression.name, place: expression.name.place };
  const kind = expression.kind === "item" ? slotIfAny(lowering, expression.name)?.kind.is : "pool";
  const isUnknownLocal = expression.kind === "item" && kind === "unknown" && lowering.rules.locals.has(expression.name);
  if (kind !== "pool" && !isUnknownLocal) return undefined;
  const pool = lowerPool(lowering, whole);
  return asNumber(checkedDieAt(lowering, pool, lowerNumber(lowering, expression.index), expression.place));
}
