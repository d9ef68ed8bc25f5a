import { refuse, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { type Expression, type NamedOf, namedOf } from "../language/syntax.js";
import { read, set, ZERO } from "../program/build.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { lowerExpression, lowerFixed } from "./expression.js";
import { fit, startingKind } from "./kinds.js";
import { commutes } from "./list-order.js";
import { Lowering, UNKNOWN } from "./lowering.js";
import type { Slot } from "./symbols.js";

function listLength(lowering: Lowering, expression: Expression): number {
  const length = lowerFixed(lowering, expression, "A list's length");
  if (length < 1 || length > LIMITS.listLength)
    refuse(`A list holds 1 to ${grouped(LIMITS.listLength)} items, not ${grouped(length)}.`, expression.place);
  return length;
}

function setUpState(lowering: Lowering, state: NamedOf<"state">): Slot {
  const { name, value, length: written } = state;
  const length = written && (lowering.problems.attempt(() => listLength(lowering, written)) ?? 1);
  const names = upTo(length ?? 1).map((item) => (length ? `${name.text}[${item + 1}]` : name.text));
  const variables = names.map((one) => lowering.fresh(one, "state"));
  const slot: Slot = {
    declared: name,
    variable: variables[0]!,
    length,
    kind: lowering.choicesOf(state) ?? UNKNOWN.kind,
  };
  variables.forEach((variable, item) => {
    const firstNew = lowering.variables.length;
    const [steps, given] = lowering.capture(() => lowerExpression(lowering, value));
    lowering.emitAll(steps);
    if (item === 0 && !commutes(steps, [], firstNew)) lowering.listOrder.singleOutAll(slot);
    if (given.pool)
      lowering.problems.add(
        "State cannot hold a pool.",
        value.place,
        `Keep what you need of it, as in \`sum(${textAt(value.place)})\`, or keep the dice in a list: \`state ${name.text}[3] = d6\`.`,
      );
    const typed = given.pool ? UNKNOWN : given;
    if (slot.kind.is === "unknown") slot.kind = startingKind(lowering, name, typed.kind);
    const fitted = lowering.problems.attempt(() => fit(lowering, typed, slot.kind, name.text, value.place));
    lowering.emit(set(variable, fitted ?? ZERO));
    lowering.tell(
      { kind: "set", place: name.place, name: names[item]!, isChoice: slot.kind.is === "choice" },
      read(variable),
    );
  });
  return slot;
}

/** Sets up the shared states or else the others, from the top down, and adds them to `slots`. */
export function setUpStates(lowering: Lowering, slots: Map<string, Slot>, areShared = false): void {
  const { inSetup } = lowering;
  lowering.inSetup = true;
  for (const state of namedOf(lowering.rules, "state"))
    if ((state.isShared ?? false) === areShared) slots.set(state.name.key, setUpState(lowering, state));
  lowering.inSetup = inSetup;
}
