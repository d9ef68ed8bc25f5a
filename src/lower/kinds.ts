import { type Place, refuse, textAt } from "../language/diagnostic.js";
import type { Name } from "../language/syntax.js";
import { fail, isConstant, switchOn } from "../program/build.js";
import type { Value } from "../program/program.js";
import type { Lowering, Typed } from "./lowering.js";
import { type Kind, NUMBER, type Slot } from "./symbols.js";

// Keeps choices and pools apart from numbers. True and false are 1 and 0, so they mix with numbers, and the mix is a number.

export function refusePool(place: Place): never {
  return refuse(
    `\`${textAt(place)}\` is a pool of dice, where one value belongs.`,
    place,
    "Ask it for one, with `sum`, `max`, `count` or `matches`. Only a `let` or a `def` can hold the pool itself.",
  );
}

export function needNumber({ value, kind }: Typed, place: Place): Value {
  if (kind.is === "pool") refusePool(place);
  if (kind.is === "choice")
    refuse(
      `\`${textAt(place)}\` is a choice, not a number.`,
      place,
      "Compare choices with `==` or `!=`, or look them up in a table.",
    );
  return value;
}

/** The kind of something that may hold either `a` or `b`. */
export function either(a: Kind, b: Kind, place: Place): Kind {
  if (a.is === "pool" || b.is === "pool") refusePool(place);
  if (a.is === "unknown" || b.is === "unknown") return a.is === "unknown" ? b : a;
  if (a.is === "choice" && b.is === "choice") return { is: "choice", among: [...new Set([...a.among, ...b.among])] };
  if (a.is !== "choice" && b.is !== "choice") return a.is === b.is ? a : NUMBER;
  const [found, due] = b.is === "choice" ? ["a choice", "a number"] : ["a number", "a choice"];
  return refuse(`\`${textAt(place)}\` is ${found}, where ${due} belongs.`, place, "Numbers and choices do not mix.");
}

/** The kind of a name that is first given a value of this kind. */
export const startingKind = ({ learned }: Lowering, declared: Name, kind: Kind): Kind =>
  kind.is === "truth" && learned.counts(declared) ? NUMBER : kind;

/** Notes if something that held true or false is given any other number. */
export function noteCounting({ learned }: Lowering, slot: Slot, { value, kind }: Typed): void {
  if (slot.kind.is === "truth" && kind.is === "number" && !isConstant(value, 0) && !isConstant(value, 1))
    learned.noteCounting(slot.declared);
}

/** Checks that `typed` may go into `name`, which holds `kind`. */
export function fit(lowering: Lowering, typed: Typed, kind: Kind, name: string, place: Place): Value {
  const offered = typed.kind;
  if (kind.is !== "choice" || offered.is === "unknown" || offered.is === "pool") {
    either(kind, offered, place);
    return typed.value;
  }
  const fitting = offered.is === "choice" ? offered.among.filter((id) => kind.among.includes(id)) : [];
  if (offered.is === "choice" && fitting.length === offered.among.length) return typed.value;
  const hint = `Its choices are ${kind.among.map((id) => lowering.choices[id]).join(", ")}.`;
  if (fitting.length === 0) refuse(`\`${name}\` cannot be \`${textAt(place)}\`.`, place, hint);
  const value = lowering.share(typed.value);
  const fault = { place, hint, message: `\`${name}\` cannot be \`{0}\`.`, choices: lowering.choices };
  lowering.emitAll(switchOn(value(), [{ ranges: kind.among.map((id) => [id, id]), body: [] }], [fail(fault, value())]));
  return value();
}
