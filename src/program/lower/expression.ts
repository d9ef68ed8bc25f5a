import { refuse, textAt } from "../../language/diagnostic.js";
import {
  type Expression,
  type ExpressionOf,
  type Modifier,
  type Name,
  type NamedOf,
  partsOf,
} from "../../language/syntax.js";
import { BUILT_IN } from "../../language/words.js";
import { binary, combine, constant, not, read, set, truth, when, ZERO } from "../build.js";
import { overflowAt } from "../dice.js";
import { LIVES, type Value } from "../program.js";
import { somePart, someStep, writesOf } from "../walk.js";
import { either, fit, needNumber } from "./kinds.js";
import { checkedIndex, readItem, refuseWholeList } from "./lists.js";
import { asNumber, type Kind, type Lowering, type Slot, type Typed, UNKNOWN } from "./lowering.js";
import { emitRoll } from "./roll.js";
import { lowerRows } from "./rows.js";

export function lowerExpression(work: Lowering, expression: Expression): Typed {
  return work.guarded(expression.place, () => work.asking?.(expression) ?? lowerByKind(work, expression)) ?? UNKNOWN;
}

export const lowerNumber = (work: Lowering, expression: Expression): Value =>
  work.problems.attempt(() => needNumber(lowerExpression(work, expression), expression.place)) ?? ZERO;

/** A number that must be known before any die is rolled. */
export function lowerFixed(work: Lowering, expression: Expression, what: string): number {
  const [steps, value] = work.capture(() => lowerNumber(work, expression));
  if (steps.length > 0 || value.op !== "const")
    refuse(
      `${what} must be a fixed number.`,
      expression.place,
      "Use a number, or a setting with no dice or state in it.",
    );
  return value.value;
}

/** Left to right: an earlier value is pinned if working out a later one could change it, or end the soul first. */
function lowerInOrder(work: Lowering, expressions: Expression[]): Typed[] {
  const results: Typed[] = [];
  for (const expression of expressions) {
    const [steps, typed] = work.capture(() => lowerExpression(work, expression));
    if (steps.length > 0) {
      const written = writesOf(steps);
      const ends = someStep(steps, (step) => step.do === "end");
      const atRisk = (part: Value) => (part.op === "read" ? written.has(part.variable) : ends && "fault" in part);
      results.forEach(
        ({ value, kind }, index) => somePart(value, atRisk) && (results[index] = { value: work.pin(value), kind }),
      );
    }
    work.emitAll(steps);
    results.push(typed);
  }
  return results;
}

export const lowerNumbers = (work: Lowering, expressions: Expression[]): Value[] =>
  lowerInOrder(work, expressions).map((typed, index) => needNumber(typed, expressions[index]!.place));

function lowerByKind(work: Lowering, expression: Expression): Typed {
  const { place } = expression;
  switch (expression.kind) {
    case "number":
      return asNumber(constant(expression.value));
    case "decimal":
      return refuse("Only whole numbers are allowed here.", place, "For one and a half times, write `n x 3 / 2`.");
    case "name":
      return lowerName(work, expression.name);
    case "item": {
      const slot = slotOf(work, expression.name);
      const index = checkedIndex(work, expression.name, slot, lowerNumber(work, expression.index), place);
      return { value: readItem(work, slot, index, place), kind: slot.kind };
    }
    case "call":
      return lowerCall(work, expression, true);
    case "not":
      return asNumber(not(lowerNumber(work, expression.value)));
    case "negate":
      return asNumber(binary("sub", ZERO, lowerNumber(work, expression.value), overflowAt(place, "{0} - {1}")));
    case "binary":
      return asNumber(lowerBinary(work, expression));
    case "dice": {
      if (work.asking)
        refuse("A question cannot roll dice.", place, "`record` the roll in the rules, and ask about the record.");
      const [count, faces] = lowerNumbers(work, [expression.count, expression.faces]);
      return asNumber(
        emitRoll(
          work,
          expression,
          [count!, faces!],
          expression.modifiers.map((one) => lowerModifier(work, one)),
        ),
      );
    }
  }
}

function lowerModifier(work: Lowering, modifier: Modifier<Expression>): Modifier<number> {
  if (!("amount" in modifier)) return modifier;
  const amount = lowerFixed(work, modifier.amount, `The number after \`${modifier.kind}\``);
  return { ...modifier, amount: "test" in modifier ? amount : Math.max(0, amount) };
}

function lowerBinary(work: Lowering, { operator, left, right, place }: ExpressionOf<"binary">): Value {
  if (operator === "and" || operator === "or") {
    const a = lowerNumber(work, left);
    const [steps, b] = work.capture(() => lowerNumber(work, right));
    if (steps.length === 0) return binary(operator, a, b);
    const result = work.fresh();
    const undecided = operator === "and" ? read(result) : not(read(result));
    work.emit(set(result, truth(a)), ...when(undecided, [...steps, set(result, truth(b))]));
    return read(result);
  }
  if (operator === "==" || operator === "!=") {
    const [a, b] = lowerInOrder(work, [left, right]) as [Typed, Typed];
    either(a.kind, b.kind, right.place);
    return binary(operator === "==" ? "eq" : "ne", a.value, b.value);
  }
  const [a, b] = lowerNumbers(work, [left, right]) as [Value, Value];
  if (operator === "<" || operator === "<=") return binary(operator === "<" ? "lt" : "le", a, b);
  if (operator === ">" || operator === ">=") return binary(operator === ">" ? "lt" : "le", b, a);
  if (operator === "/" || operator === "mod") {
    const message = `\`${textAt(place)}\` has no answer here: it comes to {0} ${operator} {1}.`;
    return binary(operator === "/" ? "div" : "mod", a, b, {
      place,
      message,
      hint: "Guard against division by zero, as in `max(1, n)`.",
    });
  }
  return binary(
    ({ "+": "add", "-": "sub", "*": "mul" } as const)[operator],
    a,
    b,
    overflowAt(place, `{0} ${operator} {1}`),
  );
}

export function slotOf(work: Lowering, name: Name): Slot {
  const slot = work.lets.get(name.key) ?? work.slots.get(name.key);
  if (slot) return slot;
  const named = work.rules.names.get(name.key);
  if (!named)
    work.unknownName(
      name,
      ["lives"],
      "Declare it first: as a `param`, a `state`, a `let`, or a choice in an `in` list.",
    );
  if (named.kind === "state")
    refuse(`\`${name.text}\` has no value yet.`, name.place, "State is set up from top to bottom: declare it earlier.");
  return refuse(`\`${name.text}\` is a ${named.kind}, not a list.`, name.place);
}

function lowerName(work: Lowering, name: Name): Typed {
  const { text, place } = name;
  if (name.key === "lives") return asNumber(read(LIVES));
  if (name.key === "alive")
    refuse("Only a question can read `alive`.", place, "While the rules run, the soul has not ended.");
  const named = work.rules.names.get(name.key);
  switch (named?.kind) {
    case "setting":
      return lowerSetting(work, name, named, work.settings.get(name.key) ?? named.value);
    case "choice":
      return { value: constant(work.choiceIds.get(name.key)!), kind: [work.choiceIds.get(name.key)!] };
    case "fate":
      return refuse(
        `\`${text}\` is a fate, which only a question can read.`,
        place,
        `To end the soul, write \`end ${text}\`.`,
      );
    case "table":
    case "def":
      return refuse(
        `\`${text}\` is a ${named.kind}, so it needs brackets.`,
        place,
        `Write \`${text}(${named.kind === "table" ? "d6" : ""})\`.`,
      );
    default:
  }
  const { variable, kind, length, made, fixed } = slotOf(work, name);
  if (length !== undefined) refuseWholeList(name);
  if (made !== undefined)
    work.failIf(not(read(made)), {
      place,
      message: `\`${text}\` is read before it is recorded in this life.`,
      hint: "A record lasts one life. To keep a value, use `state`.",
    });
  return { value: fixed ?? read(variable), kind };
}

export function lowerSetting(
  work: Lowering,
  mention: Name,
  setting: NamedOf<"setting">,
  expression: Expression,
): Typed {
  return work.expand(mention, () => {
    const kind = work.choicesOf(setting);
    if (kind && expression.kind === "name" && !work.rules.names.has(expression.name.key))
      fit(work, asNumber(ZERO), kind, mention.text, expression.place);
    const typed = lowerExpression(work, expression);
    return kind ? { value: fit(work, typed, kind, mention.text, expression.place), kind } : typed;
  });
}

export function lowerCall(work: Lowering, call: ExpressionOf<"call">, wantsValue: boolean): Typed {
  const { name, values, place } = call;
  const named = work.rules.names.get(name.key);
  const needs = (count: number) => {
    if (values.length !== count)
      refuse(`\`${name.text}\` takes ${count} value${count === 1 ? "" : "s"}, not ${values.length}.`, place);
  };
  if (named?.kind === "def") {
    if (work.asking)
      refuse("A question cannot run a `def`.", place, "`record` its result in the rules, and ask about the record.");
    needs(named.parameters.length);
    const given = lowerInOrder(work, values);
    return work.expand(name, () => work.inline(named, given, place, wantsValue));
  }
  if (named?.kind !== "table" && !BUILT_IN.includes(name.key)) {
    if (name.key === "total" && !named)
      refuse("Only a question can use `total`.", name.place, "Keep a running count in `state`.");
    if (!named) work.unknownName(name, BUILT_IN);
    refuse(
      `\`${name.text}\` is a ${named.kind}, so it takes no round brackets.`,
      place,
      "A list's items are in square brackets.",
    );
  }
  if (!wantsValue) refuse(`The value of \`${textAt(place)}\` is not used.`, place, "Assign it, or `record` it.");
  if (named?.kind === "table") {
    needs(1);
    return lowerTable(work, call, named, lowerExpression(work, values[0]!));
  }
  if (name.key === "abs") {
    needs(1);
    return asNumber(binary("distance", lowerNumber(work, values[0]!), ZERO, overflowAt(place, "abs({0})")));
  }
  if (name.key === "clamp") {
    needs(3);
    const [value, low, high] = lowerNumbers(work, values) as [Value, Value, Value];
    return asNumber(binary("min", binary("max", value, low), high));
  }
  if (values.length === 0) needs(1);
  const list = listItems(work, values);
  const items = list ?? lowerNumbers(work, values);
  if (!list) refuseLoneExtreme(work, call);
  return asNumber(
    name.key === "sum"
      ? combine("add", items, overflowAt(place, "{0} + {1}"))
      : combine(name.key as "min" | "max", items),
  );
}

/** `max(2d20)` looks like the higher die, but the dice are added up first. */
export function refuseLoneExtreme(work: Lowering, { name, values, place }: ExpressionOf<"call">): void {
  const [only, other] = values;
  if (name.key === "sum" || !only || other) return;
  const named = only.kind === "name" ? work.rules.names.get(only.name.key) : undefined;
  const roll = named?.kind === "setting" ? (work.settings.get(named.name.key) ?? named.value) : only;
  const takesModifier = roll.kind === "dice" && roll.modifiers.length === 0 && !textAt(roll.place).endsWith(")");
  const dice = takesModifier ? textAt(roll.place) : "2d20";
  const [keep, which] = name.key === "max" ? ["kh1", "highest"] : ["kl1", "lowest"];
  refuse(
    `\`${textAt(place)}\` has only one number to choose from${roll.kind === "dice" ? ": the sum of the dice" : ""}.`,
    place,
    `For the ${which} die, write \`${dice}${keep}\`. Otherwise give \`${name.text}\` two or more values, or a list.`,
  );
}

function listItems(work: Lowering, [only, other]: Expression[]): Value[] | undefined {
  const slot = only?.kind === "name" && !other ? work.slots.get(only.name.key) : undefined;
  if (slot?.length === undefined) return undefined;
  const item = (_: unknown, index: number) =>
    needNumber({ value: read(slot.variable + index), kind: slot.kind }, only!.place);
  return work.guarded(only!.place, () => Array.from({ length: slot.length! }, item), slot.length) ?? [ZERO];
}

export function lowerTable(
  work: Lowering,
  { name, place }: Pick<ExpressionOf<"call">, "name" | "place">,
  table: NamedOf<"table">,
  subject: Typed,
): Typed {
  const result = work.fresh();
  let kind: Kind = "any";
  const lowerBody = (body: Expression) => {
    const typed = lowerExpression(work, body);
    kind = work.problems.attempt(() => either(kind, typed.kind, body.place)) ?? kind;
    work.assign(result, typed.value);
  };
  const lookup = { title: table.name.text, place, subject, rows: table.rows, lowerBody };
  work.expand(name, () => lowerRows(work, { ...lookup, lowerBound: (bound) => lowerRowBound(work, bound) }));
  return { value: read(result), kind };
}

export function lowerRowBound(work: Lowering, bound: Expression): Typed {
  const [steps, typed] = work.capture(() => lowerExpression(work, bound));
  const isForbidden = (part: Expression): boolean =>
    (part.kind === "name" && (work.lets.has(part.name.key) || work.slots.has(part.name.key))) ||
    partsOf(part).some(isForbidden);
  const acts = someStep(steps, (step) => step.do === "roll" || step.do === "pool" || step.do === "block");
  if (acts || isForbidden(bound))
    refuse(
      `\`${textAt(bound.place)}\` cannot bound a row.`,
      bound.place,
      "A bound is a number, a choice, or a setting without dice. For anything else, use `if`.",
    );
  work.emitAll(steps);
  return typed;
}
