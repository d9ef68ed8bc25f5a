import { refuse } from "../language/diagnostic.js";
import { type Name, type NamedOf, namedOf, type StatementOf } from "../language/syntax.js";
import { ONE, read, set, ZERO } from "../program/build.js";
import type { Step, Value, Variable } from "../program/program.js";
import { lowerExpression } from "./expression.js";
import { either, fit, noteCounting, startingKind } from "./kinds.js";
import { Lowering, UNKNOWN } from "./lowering.js";
import { slotOf } from "./slots.js";
import { type Kind, type Slot, TRUTH } from "./symbols.js";

// Marks and records. In a party, a member's are kept for the adventure, which is what a question reads, and also for the life
// that is being run, which is what that life reads.

/** A slot for a mark or a record. */
export function passingSlot(lowering: Lowering, named: NamedOf<"mark" | "record">): Slot {
  const { name } = named;
  const variable = lowering.fresh(name.text, named.kind);
  if (named.kind === "mark") return { declared: name, variable, kind: TRUTH };
  return {
    declared: name,
    variable,
    made: lowering.fresh(`${name.text}_made`),
    kind: lowering.choicesOf(named) ?? UNKNOWN.kind,
  };
}

export const marksAndRecords = ({ rules }: Lowering): NamedOf<"mark" | "record">[] => [
  ...namedOf(rules, "mark"),
  ...namedOf(rules, "record"),
];

/** The variables of a mark or a record, which are 0 until it is made. */
export const passingIn = ({ variable, made, inLives, outsideLives }: Slot): Variable[] =>
  [variable, made, inLives, outsideLives].filter((one) => one !== undefined);

export const forgotten = (slots: Iterable<Slot>): Step[] =>
  [...slots].flatMap(passingIn).map((variable) => set(variable, ZERO));

/** The slot of a mark or a record that is made here. */
export function slotToMake(lowering: Lowering, name: Name): Slot {
  const { party, member, learned, isTrial } = lowering;
  if (!party) return slotOf(lowering, name);
  if (!isTrial) learned.noteMaker(name.key, member ? (member.life ? "life" : "member") : "party");
  if (member && !isTrial && learned.isMadeBy(name.key, "party"))
    refuse(
      `\`${name.text}\` is made both for a member, here, and for the whole party.`,
      name.place,
      "Give each a name of its own.",
    );
  // Until the rules are lowered again, one that has just turned out to be the party's has no slot.
  return lowering.find(name.key) ?? party.seats[0]!.slots.get(name.key)!;
}

/** Every slot that a name has, in any seat. */
function everySlot({ party, member, slots }: Lowering, { key }: Name): Slot[] {
  const all = [slots, member?.life, ...(party?.seats ?? []).map((seat) => seat.slots)];
  return all.flatMap((some) => some?.get(key) ?? []);
}

export function setKind(lowering: Lowering, name: Name, kind: Kind): void {
  for (const slot of everySlot(lowering, name)) slot.kind = kind;
}

/** Makes a mark or a record with this value. */
export function make(lowering: Lowering, name: Name, value: Value): void {
  const { member } = lowering;
  const slot = slotToMake(lowering, name);
  const lasting = member?.seat.slots.get(name.key);
  const copy = () => (value.op === "const" ? value : read(slot.variable));
  const fill = ({ variable, made }: Slot, given: Value) =>
    lowering.emit(set(variable, given), ...(made ? [set(made, ONE)] : []));
  fill(slot, value);
  if (lasting && lasting !== slot) fill(lasting, copy());
  else if (lasting?.outsideLives !== undefined) lowering.emit(set(lasting.outsideLives, copy()));
}

export function lowerRecord(lowering: Lowering, { name, value, place }: StatementOf<"record">): void {
  const slot = slotToMake(lowering, name);
  const typed = lowerExpression(lowering, value);
  const listed = lowering.choicesOf(lowering.rules.names.get(name.key) as NamedOf<"record">);
  noteCounting(lowering, slot, typed);
  if (!listed)
    setKind(lowering, name, startingKind(lowering, slot.declared, either(slot.kind, typed.kind, value.place)));
  make(lowering, name, listed ? fit(lowering, typed, listed, name.text, value.place) : typed.value);
  lowering.tell({ kind: "record", place, key: name.key, isChoice: slot.kind.is === "choice" }, read(slot.variable));
}
