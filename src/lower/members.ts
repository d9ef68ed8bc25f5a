import { type Place, refuse, textAt } from "../language/diagnostic.js";
import type { Expression, ExpressionOf } from "../language/syntax.js";
import { binary, count, ONE, pick, read, set, truth, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import type { Step, Value } from "../program/program.js";
import { canFault, readsOf } from "../program/walk.js";
import { withoutEffects } from "./effects.js";
import { isBuiltIn, lowerNumber, needValues } from "./expression.js";
import { asNumber, Lowering, type Typed } from "./lowering.js";
import type { Party } from "./symbols.js";

// `members(CONDITION)`, and `sum`, `min` and `max` of members. Each is a chain from the first seat to the last.

export const isCountOfMembers = (lowering: Lowering, expression: ExpressionOf<"call">): boolean =>
  expression.name.key === "members" && isBuiltIn(lowering, expression);

export function needParty({ party }: Lowering, place: Place): Party {
  return (
    party ??
    refuse(`\`${textAt(place)}\` needs a party, and these rules have none.`, place, "Give them one, as in `party 4`.")
  );
}

/** What a seat's value needs first, the value, and whether the seat has it. A question leaves out a seat that lacks a record. */
export interface SeatValue {
  steps: Step[];
  value: Value;
  isThere: Value;
}

export type LowerForSeat = (expression: Expression) => SeatValue;

/** For the rules, in which every seat has its value. */
export function lowerForSeat(lowering: Lowering, expression: Expression): SeatValue {
  const [steps, value] = withoutEffects(lowering, expression.place, "a look at the members", () =>
    lowerNumber(lowering, expression),
  );
  return { steps, value, isThere: ONE };
}

/** The value of a form that goes over the seats. Nothing for any other. */
export function lowerMembersForm(
  lowering: Lowering,
  expression: Expression,
  lowerOne: LowerForSeat,
): Typed | undefined {
  const isCount = expression.kind === "call" && isCountOfMembers(lowering, expression);
  if (!isCount && expression.kind !== "of-members") return undefined;
  const { place, name } = expression;
  needParty(lowering, place);
  if (isCount) needValues(expression, 1, "members(alive)");
  if (lowering.inSetup)
    refuse(`\`${textAt(place)}\` cannot be used while state is being set up.`, place, "It belongs in an adventure.");
  const inner = expression.kind === "call" ? expression.values[0]! : expression.value;

  const seats = lowering.eachSeat((seat) => {
    const { steps, value, isThere } = lowering.within({ seat, role: "counted" }, () => lowerOne(inner));
    if (isCount)
      for (const variable of readsOf([...steps, count(0, isThere, [value])])) lowering.readWhenEnded.add(variable);
    const counts = () => (isCount ? isThere : binary("and", truth(read(seat.alive)), isThere));
    const term = isCount ? truth(value) : value;
    if (steps.every((step) => step.do === "set" && !canFault(step.value))) {
      lowering.emitAll(steps);
      return { counts, term: pick(counts(), term, ZERO) };
    }
    const variable = lowering.fresh();
    lowering.emitAll(when(counts(), [...steps, set(variable, term)], [set(variable, ZERO)]));
    return { counts, term: read(variable) };
  });
  const overflow = isCount ? undefined : overflowAt(place, "{0} + {1}");
  if (isCount || name.key === "sum")
    return asNumber(seats.reduce((sum, { term }) => binary("add", sum, term, overflow), ZERO));

  let isAny = ZERO;
  const extreme = seats.reduce((before, { counts, term }) => {
    const own = lowering.pin(term);
    const after = lowering.pin(
      pick(counts(), pick(isAny, binary(name.key as "min" | "max", before, own), own), before),
    );
    isAny = lowering.pin(binary("or", isAny, counts()));
    return after;
  }, ZERO);
  return asNumber(extreme);
}
