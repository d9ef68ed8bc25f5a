import { Problems } from "../language/diagnostic.js";
import type { Expression } from "../language/syntax.js";
import { lowerExpression } from "./expression.js";
import { Lowering } from "./lowering.js";
import { type Lowered, shownValue } from "./symbols.js";

/** What an expression of the rules comes to under their settings, if it needs neither dice nor state. A choice goes by its name. */
export function constantIn({ symbols, program }: Lowered, expression: Expression): number | string | undefined {
  const problems = new Problems();
  const lowering = new Lowering(
    { ...symbols, variables: [...program.variables], problems },
    { of: "question", form: () => undefined },
  );
  const [steps, typed] = lowering.capture(() => problems.attempt(() => lowerExpression(lowering, expression)));
  return problems.isEmpty && steps.length === 0 && typed?.value.op === "const"
    ? shownValue(symbols, typed.kind, typed.value.value)
    : undefined;
}
