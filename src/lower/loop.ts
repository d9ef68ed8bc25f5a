import { type Place, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type { StatementOf } from "../language/syntax.js";
import { binary, constant, isConstant, ONE, pick, read, set, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import type { Step, Value } from "../program/program.js";
import { blockIfLeft, sizeOf, writesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { declare } from "./assignment.js";
import { withUsualPlay } from "./decision.js";
import { lowerNumber, lowerNumbers } from "./expression.js";
import { commutes, sideBySide } from "./list-order.js";
import { itemsIn, readItem } from "./lists.js";
import { asNumber, endless, Lowering, type Typed } from "./lowering.js";
import { dieAt } from "./pool.js";
import { lowerPool } from "./pool-calls.js";
import { newPoolVariables, poolIn, storePool } from "./pool-variables.js";
import { slotIfAny } from "./slots.js";
import type { Slot } from "./symbols.js";

/** A fixed loop is written out if that makes no more than this many steps and values. */
const UNROLLED_SIZE = 1_500;

/** Gives the steps of a loop's body, in which `break` leaves to `label`. */
export type LowerBody = (label: number) => Step[];

interface Turns {
  from: Value;
  times: Value;
  place: Place;
  /** Declares what a turn with this number reads, and gives the counter if that is it. */
  open: (number: Value) => Slot | undefined;
  /** For a fixed loop: is given what writes out any of its turns, counting from 0. */
  inspect?: (turnAt: (index: number) => Step[]) => void;
}

function lowerTurns(lowering: Lowering, { from, times, place, open, inspect }: Turns, lowerBody: LowerBody): void {
  const label = lowering.fresh();
  const turn = lowering.fresh("turn");
  const lowerTurn = (number: Value) =>
    lowering.capture(() => {
      const counter = open(number);
      if (counter && number.op === "const") counter.fixed = number;
      lowering.emitAll(lowerBody(label));
      return counter?.variable;
    });
  const [body, counter] = lowerTurn(binary("add", from, read(turn)));
  const isSteady = counter === undefined || !writesOf(body.slice(1)).has(counter);
  if (times.op === "const" && from.op === "const" && isSteady && times.value * body.length <= UNROLLED_SIZE) {
    // With its counter known a turn can be far smaller, since a list's index then picks one item.
    const turnAt = (index: number) => lowerTurn(constant(from.value + index))[0];
    const first = times.value > 0 ? turnAt(0) : [];
    inspect?.(turnAt);
    if (times.value * (1 + sizeOf(first)) <= UNROLLED_SIZE)
      return lowering.emitAll(
        blockIfLeft(
          label,
          upTo(times.value).flatMap((index) => (index === 0 ? first : turnAt(index))),
        ),
      );
  }
  const advance = set(turn, binary("add", read(turn), ONE));
  const loop: Step = { do: "loop", id: turn, times, body: [...body, advance], fault: endless(place) };
  lowering.emitAll([set(turn, ZERO), ...blockIfLeft(label, [loop])]);
}

/** `repeat`, and `for` over a range. */
export function lowerCountedLoop(
  lowering: Lowering,
  statement: StatementOf<"repeat" | "for">,
  lowerBody: LowerBody,
): void {
  const { place } = statement;
  const bounds =
    statement.kind === "for"
      ? lowerNumbers(lowering, [statement.from, statement.to])
      : [ONE, lowerNumber(lowering, statement.count)];
  const [from, to] = bounds.map((bound) => lowering.pin(bound)) as [Value, Value];
  const overflow = overflowAt(place, "the count from {1} to {0}");
  const span = () => binary("add", binary("sub", to, from, overflow), ONE, overflow);
  const times = statement.kind === "for" ? lowering.pin(pick(binary("le", from, to), span(), ZERO)) : to;
  const message = `\`${textAt(place)}\` would turn {0} times; the limit is ${grouped(LIMITS.loopTurns)}.`;
  lowering.failIf(binary("lt", constant(LIMITS.loopTurns), times), { place, message }, times);
  if (statement.kind === "repeat")
    return lowerTurns(lowering, { from, times, place, open: () => undefined }, lowerBody);

  // It is loose until its turns are seen to commute.
  const index =
    isConstant(from, 1) && to.op === "const" ? { length: to.value, loose: 1, lists: new Set<Slot>() } : undefined;
  const open = (number: Value) => Object.assign(declare(lowering, statement.name, asNumber(number)), { index });
  // An item that the body names by its number is the turn's own in one turn only, so two turns are looked at.
  const inspect = (turnAt: (turn: number) => Step[]) => {
    const isFree = (turn: number) => {
      const firstNew = lowering.variables.length;
      const steps = withUsualPlay(lowering, turnAt(turn));
      const items = sideBySide([...index!.lists]);
      return commutes(steps, [items[turn]!, ...items.toSpliced(turn, 1)], firstNew);
    };
    if (index?.lists.size && isFree(0) && isFree(index.length - 1)) index.loose--;
  };
  lowerTurns(lowering, { from, times, place, open, inspect }, lowerBody);
}

/** `for` over a pool from the highest die down, or over a list in its order. Either is as it was when the loop began. */
export function lowerForEach(
  lowering: Lowering,
  { name, items, place }: StatementOf<"for-each">,
  lowerBody: LowerBody,
): void {
  const list = items.kind === "name" ? slotIfAny(lowering, items.name) : undefined;
  let times: Value;
  let itemAt: (number: Value) => Typed;
  if (list?.length !== undefined) {
    lowering.listOrder.singleOutAll(list);
    const copies = itemsIn(list).map((item) => set(lowering.fresh(), item));
    const copy = { ...list, variable: lowering.variables.length - list.length };
    lowering.emitAll(copies);
    times = constant(list.length);
    itemAt = (number) => ({ value: readItem(lowering, copy, lowering.share(number), place), kind: list.kind });
  } else {
    const pool = lowerPool(lowering, items, `For a range, write \`for ${name.text} in 1..${textAt(items.place)}:\`.`);
    const copy = newPoolVariables(lowering, pool.shape);
    storePool(lowering, copy, pool, items.place);
    times = read(copy.size);
    itemAt = (number) => asNumber(dieAt(lowering, poolIn(copy), number));
  }
  const open = (number: Value) => void declare(lowering, name, itemAt(number));
  lowerTurns(lowering, { from: ONE, times, place, open }, lowerBody);
}
