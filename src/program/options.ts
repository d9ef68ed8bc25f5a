import { binary, combine, not, ONE, pick, read, set, when, ZERO } from "./build.js";
import type { Fault, Option, Step, Value, Variable } from "./program.js";
import { substitute } from "./walk.js";

// Steps over a decision's options.

const isOffered = ({ low, high, isOpen }: Option) =>
  low === high ? isOpen : binary("and", isOpen, binary("le", low, high));

/** Whether any option is open. */
export const isAnyOpen = (options: Option[]): Value => combine("or", [ZERO, ...options.map(isOffered)]);

export interface StandIn {
  options: Option[];
  /** Absent for choices, of which none is nearer than another. */
  overflow: Fault | undefined;
  fresh: () => Variable;
}

/** Sets `variable` to `wanted` if that is open. If not, the nearest open number stands in, or the first open choice. */
export function standIn(variable: Variable, wanted: Value, { options, overflow, fresh }: StandIn): Step[] {
  const nearest = ({ low, high }: Option) => (low === high ? low : binary("min", binary("max", wanted, low), high));
  if (options.length === 1) return substitute([set(variable, nearest(options[0]!))]);
  const isFound = fresh();
  const isBetter = (candidate: Value) =>
    overflow
      ? binary(
          "lt",
          binary("distance", candidate, wanted, overflow),
          binary("distance", read(variable), wanted, overflow),
        )
      : binary("eq", candidate, wanted);
  const tries = options.flatMap((option) => {
    const takes = binary("or", not(read(isFound)), isBetter(nearest(option)));
    return when(isOffered(option), [set(variable, pick(takes, nearest(option), read(variable))), set(isFound, ONE)]);
  });
  return substitute([set(variable, ZERO), set(isFound, ZERO), ...tries]);
}
