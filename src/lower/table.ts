import { refuse, textAt } from "../language/diagnostic.js";
import { type Expression, type ExpressionOf, type NamedOf, partsOf } from "../language/syntax.js";
import { read } from "../program/build.js";
import { rollsDice, someStep } from "../program/walk.js";
import { lowerExpression, lowerInOrder, lowerSingle, needValues } from "./expression.js";
import { either } from "./kinds.js";
import { Lowering, type Typed, UNKNOWN } from "./lowering.js";
import { lowerRows, type RowLookup } from "./rows.js";
import { isTwoWay, lowerTwoWay } from "./two-way.js";

export function lowerTable(
  lowering: Lowering,
  { name, place }: Pick<ExpressionOf<"call">, "name" | "place">,
  table: NamedOf<"table">,
  subjects: Typed[],
): Typed {
  const result = lowering.fresh();
  let { kind } = UNKNOWN;
  const lowerBody = (body: Expression) => {
    const typed = lowerExpression(lowering, body);
    kind = lowering.problems.attempt(() => either(kind, typed.kind, body.place)) ?? kind;
    lowering.assign(result, typed.value);
  };
  const lookup = { title: table.name.text, place, table: table.name.place, rows: table.rows, lowerBody };
  lowering.expand(name, () => lowerLookup(lowering, lookup, subjects));
  return { value: read(result), kind };
}

/** The rows of a table or an `on`, for one subject or for two. */
export function lowerLookup<Body>(
  lowering: Lowering,
  lookup: Omit<RowLookup<Body>, "subject" | "lowerBound">,
  [subject, by]: Typed[],
): void {
  const whole = { ...lookup, subject: subject!, lowerBound: (bound: Expression) => lowerRowBound(lowering, bound) };
  if (by) return lowerTwoWay(lowering, whole, by);
  const twoWay = lookup.rows.find((row) => row.by);
  if (twoWay)
    refuse(
      "This row has two sides, but only one value is looked up.",
      twoWay.place,
      "Give both, as in `on d20 by d6:`.",
    );
  lowerRows(lowering, whole);
}

function lowerRowBound(lowering: Lowering, bound: Expression): Typed {
  const [steps, typed] = lowering.capture(() => lowerExpression(lowering, bound));
  const isForbidden = (part: Expression): boolean =>
    (part.kind === "name" && (lowering.rules.locals.has(part.name) || lowering.find(part.name.key) !== undefined)) ||
    partsOf(part).some(isForbidden);
  const acts = rollsDice(steps) || someStep(steps, (step) => step.do === "block");
  if (acts || isForbidden(bound))
    refuse(
      `\`${textAt(bound.place)}\` cannot bound a row.`,
      bound.place,
      "A bound is a number, a choice, or a setting without dice. For anything else, use `if`.",
    );
  lowering.emitAll(steps);
  return typed;
}

/** The value of a call, if it looks a table up. */
export function lowerTableCall(lowering: Lowering, call: ExpressionOf<"call">): Typed | undefined {
  const table = lowering.rules.names.get(call.name.key);
  if (table?.kind !== "table") return undefined;
  needValues(call, isTwoWay(table.rows) ? 2 : 1);
  return lowerTable(lowering, call, table, lowerInOrder(lowering, call.values, lowerSingle));
}
