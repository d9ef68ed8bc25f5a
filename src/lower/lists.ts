import { type Place, refuse } from "../language/diagnostic.js";
import type { Name } from "../language/syntax.js";
import { binary, constant, numberIn, ONE, pick, read, switchOn, ZERO } from "../program/build.js";
import type { Case, Step, Value, Variable } from "../program/program.js";
import { upTo } from "../text/lists.js";
import type { Lowering, Typed } from "./lowering.js";
import { type Slot, variablesOf } from "./symbols.js";

// A list is one variable for each item.

type Index = () => Value;

export function checkedIndex(lowering: Lowering, name: Name, slot: Slot, given: Typed, place: Place): Index {
  const { length } = slot;
  if (length === undefined)
    refuse(`\`${name.text}\` is not a list.`, name.place, `A list is declared like \`state ${name.text}[6] = 0\`.`);
  lowering.listOrder.notePick(slot, given);
  const index = lowering.share(given.value);
  const isOutside = binary("or", binary("lt", index(), ONE), binary("lt", constant(length), index()));
  lowering.failIf(
    isOutside,
    { place, message: `\`${name.text}\` has no item {0}: its items are 1 to ${length}.` },
    index(),
  );
  return index;
}

const sizeOf = ({ length = 1 }: Slot, index: Index) => (index().op === "const" ? 1 : length);

/** A binary search, which comes down to one item once the index is known. */
export function readItem(lowering: Lowering, slot: Slot, index: Index, place: Place): Value {
  const among = (first: number, last: number): Value => {
    if (first === last) return read(slot.variable + first - 1);
    const middle = (first + last) >> 1;
    const isEarly = binary("le", index(), constant(middle));
    if (isEarly.op === "const") return isEarly.value ? among(first, middle) : among(middle + 1, last);
    return pick(isEarly, among(first, middle), among(middle + 1, last));
  };
  return lowering.guarded(place, () => among(1, slot.length!), sizeOf(slot, index)) ?? ZERO;
}

export function writeItem(
  lowering: Lowering,
  slot: Slot,
  index: Index,
  place: Place,
  write: (item: Variable) => Step,
): void {
  const first = numberIn(index()) ?? 1;
  const items = upTo(sizeOf(slot, index))
    .map((offset) => first + offset)
    .filter((item) => item >= 1 && item <= slot.length!);
  const itemCase = (item: number): Case => ({ ranges: [[item, item]], body: [write(slot.variable + item - 1)] });
  lowering.guarded(place, () => lowering.emitAll(switchOn(index(), items.map(itemCase), [])), items.length);
}

export function refuseWholeList(name: Name): never {
  return refuse(
    `\`${name.text}\` is a list.`,
    name.place,
    `Pick an item, as in \`${name.text}[1]\`, or use \`sum\`, \`min\`, \`max\` or \`count\`.`,
  );
}

export const itemsIn = (list: Slot): Value[] => variablesOf(list).map(read);
