import { refuse } from "../language/diagnostic.js";
import type { Expression } from "../language/syntax.js";
import { lowerDraw } from "./deck.js";
import { isBuiltIn } from "./expression.js";
import { Lowering, type Typed } from "./lowering.js";
import { lowerForSeat, type LowerForSeat, lowerMembersForm } from "./members.js";
import { lowerPoolForm } from "./pool-calls.js";
import { lowerTableCall } from "./table.js";

/** The value of a form that `expression.ts` leaves to others: one of tables, decks, parties or pools. */
export function lowerForm(
  lowering: Lowering,
  expression: Expression,
  lowerOne: LowerForSeat = (inner) => lowerForSeat(lowering, inner),
): Typed | undefined {
  if (expression.kind === "call") {
    if (!isBuiltIn(lowering, expression)) return lowerTableCall(lowering, expression);
    if (expression.name.key === "draw") return lowerDraw(lowering, expression);
    if (expression.name.key === "put")
      refuse("`put` gives no value.", expression.place, "It goes on a line of its own.");
  }
  return lowerMembersForm(lowering, expression, lowerOne) ?? lowerPoolForm(lowering, expression);
}
