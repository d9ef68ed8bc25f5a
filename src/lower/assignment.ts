import { type Place, refuse } from "../language/diagnostic.js";
import type { Expression, Name, StatementOf } from "../language/syntax.js";
import { binary, read, set, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import type { Variable } from "../program/program.js";
import { writesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { isBuiltIn, lowerExpression, lowerIndex } from "./expression.js";
import { fit, needNumber, noteCounting, startingKind } from "./kinds.js";
import { checkedIndex, readItem, refuseWholeList, writeItem } from "./lists.js";
import { asNumber, Lowering, type Typed } from "./lowering.js";
import { tellPool } from "./pool.js";
import { needPool } from "./pool-calls.js";
import { poolIn, poolVariablesFor, replacePool, storePool } from "./pool-variables.js";
import { isAdventures, slotOf } from "./slots.js";
import type { Kind, Slot } from "./symbols.js";

/** Makes a local: a `let`, a loop's counter or a `def`'s argument. */
export function declare(lowering: Lowering, name: Name, { value, kind, pool, index }: Typed): Slot {
  let slot: Slot;
  if (pool) {
    const kept = poolVariablesFor(lowering, name, pool);
    storePool(lowering, kept, pool, name.place);
    slot = { declared: name, variable: kept.size, kind, pool: kept };
  } else {
    const variable = lowering.fresh(name.text, "local");
    lowering.assign(variable, value);
    // A `let` that holds a choice may later be given any other.
    const held: Kind =
      kind.is === "choice"
        ? { is: "choice", among: upTo(lowering.choices.length) }
        : startingKind(lowering, name, kind);
    if (index) index.loose--;
    slot = { declared: name, variable, kind: held, index };
  }
  lowering.locals.set(name, slot);
  return slot;
}

/** A pool that was just rolled or drawn has been told already. */
function tellHeld(lowering: Lowering, { declared, pool }: Slot, value: Expression, place: Place): void {
  const isTold = value.kind === "call" && ["pool", "draw"].includes(value.name.key) && isBuiltIn(lowering, value);
  if (!isTold) tellPool(lowering, poolIn(pool!), declared.text, place);
}

export function lowerLet(lowering: Lowering, { name, value, place }: StatementOf<"let">): void {
  const slot = declare(lowering, name, lowerExpression(lowering, value));
  if (slot.pool) tellHeld(lowering, slot, value, place);
  else lowering.tell({ kind: "set", place, name: name.text, isChoice: slot.kind.is === "choice" }, read(slot.variable));
}

function assignPool(
  lowering: Lowering,
  { name, index, operator, value, place }: StatementOf<"assign">,
  slot: Slot,
): void {
  if (index || operator)
    refuse(
      `\`${name.text}\` is a pool, which can only be replaced whole.`,
      place,
      `To add dice, write \`${name.text} = pool(${name.text}, d6)\`.`,
    );
  replacePool(lowering, slot.declared, slot.pool!, needPool(lowerExpression(lowering, value), value), value.place);
  tellHeld(lowering, slot, value, place);
}

const CHANGING: Record<string, string> = {
  setting: "A setting is fixed. For something that changes, use `state`.",
  mark: "Write `mark` and its name.",
  record: "Write `record` before the name.",
  deck: "Change it with `draw`, `put` and `shuffle`.",
};

export function lowerAssignment(lowering: Lowering, statement: StatementOf<"assign">): void {
  const { name, index, operator, value, place } = statement;
  const kind =
    name.key === "lives" || isAdventures(lowering, name)
      ? "count kept by Bardo"
      : (lowering.rules.names.get(name.key)?.kind ?? "state");
  if (kind !== "state") refuse(`\`${name.text}\` is a ${kind}, so it cannot be assigned.`, name.place, CHANGING[kind]);
  const slot = slotOf(lowering, name);
  if (!index && slot.length !== undefined) refuseWholeList(name);
  if (slot.pool) return assignPool(lowering, statement, slot);
  if (slot.index) slot.index.loose++;

  const given = index && lowerIndex(lowering, index);
  const position = given && checkedIndex(lowering, name, slot, { ...given, value: lowering.pin(given.value) }, place);
  const current = () => (position ? readItem(lowering, slot, position, place) : read(slot.variable));
  const [steps, typed] = lowering.capture(() => lowerExpression(lowering, value));

  // `n += E` reads `n` first, which matters only if working out `E` changes it.
  const isTarget = (variable: Variable) => variable >= slot.variable && variable < slot.variable + (slot.length ?? 1);
  const before = operator && [...writesOf(steps)].some(isTarget) ? lowering.pin(current()) : undefined;
  lowering.emitAll(steps);
  // A `def` that is never used is checked with values of no known kind.
  if (typed.pool && slot.kind.is === "unknown") return;
  if (operator) needNumber({ value: ZERO, kind: slot.kind }, name.place);
  noteCounting(lowering, slot, operator ? asNumber(read(slot.variable)) : typed);
  const fitted = fit(lowering, typed, slot.kind, name.text, value.place);
  const amount = position && position().op !== "const" ? lowering.share(fitted) : () => fitted;
  const overflow = overflowAt(place, `{0} ${operator} {1}`);
  const update = (variable: Variable) =>
    set(
      variable,
      operator ? binary(operator === "+" ? "add" : "sub", before ?? read(variable), amount(), overflow) : amount(),
    );
  if (position) writeItem(lowering, slot, position, place, update);
  else lowering.emit(update(slot.variable));
  if (lowering.detail !== "story") return;
  const note = { kind: "set", place, name: name.text, isChoice: slot.kind.is === "choice" } as const;
  lowering.tell(note, ...(position ? [position()] : []), current());
}
