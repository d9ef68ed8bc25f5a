import { refuse, textAt } from "../language/diagnostic.js";
import {
  type Expression,
  type ExpressionOf,
  type Modifier,
  type Name,
  type NamedOf,
  type Operator,
  partsOf,
} from "../language/syntax.js";
import { BUILT_IN } from "../language/words.js";
import { binary, combine, constant, not, pick, read, set, truth, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import { LIVES, type Value } from "../program/program.js";
import { somePart, someStep, writesOf } from "../program/walk.js";
import { either, fit, needNumber } from "./kinds.js";
import { checkedIndex, readItem, refuseWholeList } from "./lists.js";
import { asNumber, asTruth, type Lowering, type Typed, UNKNOWN } from "./lowering.js";
import { emitRoll } from "./roll.js";
import { lowerRows } from "./rows.js";
import type { Slot } from "./symbols.js";

const ARITHMETIC: Operator[] = ["+", "-", "*", "/", "mod"];

/** Emits the steps that an expression needs, and gives its value. An error in it is noted, and lowering goes on. */
export function lowerExpression(lowering: Lowering, expression: Expression): Typed {
  const { dialect } = lowering;
  const lower = () =>
    (dialect.of === "question" ? dialect.read(expression) : undefined) ?? lowerByKind(lowering, expression);
  return lowering.guarded(expression.place, lower) ?? UNKNOWN;
}

export const lowerNumber = (lowering: Lowering, expression: Expression): Value =>
  lowering.problems.attempt(() => needNumber(lowerExpression(lowering, expression), expression.place)) ?? ZERO;

/** A number that must be known before any die is rolled. */
export function lowerFixed(lowering: Lowering, expression: Expression, what: string): number {
  const [steps, value] = lowering.capture(() => lowerNumber(lowering, expression));
  if (steps.length > 0 || value.op !== "const")
    refuse(
      `${what} must be a fixed number.`,
      expression.place,
      "Use a number, or a setting with no dice or state in it.",
    );
  return value.value;
}

/** Left to right: an earlier value is pinned if working out a later one could change it, or end the soul first. */
function lowerInOrder(lowering: Lowering, expressions: Expression[]): Typed[] {
  const results: Typed[] = [];
  for (const expression of expressions) {
    const [steps, typed] = lowering.capture(() => lowerExpression(lowering, expression));
    if (steps.length > 0) {
      const written = writesOf(steps);
      const ends = someStep(steps, (step) => step.do === "end");
      const atRisk = (part: Value) => (part.op === "read" ? written.has(part.variable) : ends && "fault" in part);
      results.forEach(
        ({ value, kind }, index) => somePart(value, atRisk) && (results[index] = { value: lowering.pin(value), kind }),
      );
    }
    lowering.emitAll(steps);
    results.push(typed);
  }
  return results;
}

export const lowerNumbers = (lowering: Lowering, expressions: Expression[]): Value[] =>
  lowerInOrder(lowering, expressions).map((typed, index) => needNumber(typed, expressions[index]!.place));

function lowerByKind(lowering: Lowering, expression: Expression): Typed {
  const { place } = expression;
  switch (expression.kind) {
    case "number":
      return (expression.isTruth ? asTruth : asNumber)(constant(expression.value));
    case "decimal":
      return refuse("Only whole numbers are allowed here.", place, "For one and a half times, write `n x 3 / 2`.");
    case "name":
      return lowerName(lowering, expression.name);
    case "item": {
      const slot = slotOf(lowering, expression.name);
      const index = checkedIndex(lowering, expression.name, slot, lowerNumber(lowering, expression.index), place);
      return { value: readItem(lowering, slot, index, place), kind: slot.kind };
    }
    case "call":
      return lowerCall(lowering, expression, true);
    case "not":
      return asTruth(not(lowerNumber(lowering, expression.value)));
    case "negate":
      return asNumber(binary("sub", ZERO, lowerNumber(lowering, expression.value), overflowAt(place, "{0} - {1}")));
    case "binary":
      return (ARITHMETIC.includes(expression.operator) ? asNumber : asTruth)(lowerBinary(lowering, expression));
    case "conditional":
      return lowerConditional(lowering, expression);
    case "dice": {
      if (lowering.dialect.of === "question")
        refuse("A question cannot roll dice.", place, "`record` the roll in the rules, and ask about the record.");
      const [count, faces] = lowerNumbers(lowering, [expression.count, expression.faces]);
      return asNumber(
        emitRoll(
          lowering,
          expression,
          [count!, faces!],
          expression.modifiers.map((one) => lowerModifier(lowering, one)),
        ),
      );
    }
  }
}

function lowerConditional(lowering: Lowering, { yes, condition, no }: ExpressionOf<"conditional">): Typed {
  const test = lowerNumber(lowering, condition);
  const [yesSteps, a] = lowering.capture(() => lowerExpression(lowering, yes));
  const [noSteps, b] = lowering.capture(() => lowerExpression(lowering, no));
  const kind = either(a.kind, b.kind, no.place);
  if (yesSteps.length + noSteps.length === 0) return { value: pick(test, a.value, b.value), kind };
  const result = lowering.fresh();
  lowering.emitAll(when(test, [...yesSteps, set(result, a.value)], [...noSteps, set(result, b.value)]));
  return { value: read(result), kind };
}

function lowerModifier(lowering: Lowering, modifier: Modifier<Expression>): Modifier<number> {
  if (!("amount" in modifier)) return modifier;
  const amount = lowerFixed(lowering, modifier.amount, `The number after \`${modifier.kind}\``);
  return { ...modifier, amount: "test" in modifier ? amount : Math.max(0, amount) };
}

function lowerBinary(lowering: Lowering, { operator, left, right, place }: ExpressionOf<"binary">): Value {
  if (operator === "and" || operator === "or") {
    const a = lowerNumber(lowering, left);
    const [steps, b] = lowering.capture(() => lowerNumber(lowering, right));
    if (steps.length === 0) return binary(operator, a, b);
    const result = lowering.fresh();
    const undecided = operator === "and" ? read(result) : not(read(result));
    lowering.emit(set(result, truth(a)), ...when(undecided, [...steps, set(result, truth(b))]));
    return read(result);
  }
  if (operator === "==" || operator === "!=") {
    const [a, b] = lowerInOrder(lowering, [left, right]) as [Typed, Typed];
    either(a.kind, b.kind, right.place);
    return binary(operator === "==" ? "eq" : "ne", a.value, b.value);
  }
  const [a, b] = lowerNumbers(lowering, [left, right]) as [Value, Value];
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

export function slotOf(lowering: Lowering, name: Name): Slot {
  const local = lowering.rules.locals.get(name);
  const slot = local ? lowering.locals.get(local) : lowering.slots.get(name.key);
  if (slot) return slot;
  if (name.key === "lives" || name.key === "alive")
    refuse(`\`${name.text}\` is kept by Bardo, and is not a list.`, name.place);
  const named = lowering.rules.names.get(name.key) ?? lowering.skipUnresolved(name);
  if (named.kind === "state")
    refuse(`\`${name.text}\` has no value yet.`, name.place, "State is set up from top to bottom: declare it earlier.");
  return refuse(`\`${name.text}\` is a ${named.kind}, not a list.`, name.place);
}

function lowerName(lowering: Lowering, name: Name): Typed {
  const { text, place } = name;
  if (name.key === "lives") return asNumber(read(LIVES));
  if (name.key === "alive")
    refuse("Only a question can read `alive`.", place, "While the rules run, the soul has not ended.");
  const named = lowering.rules.names.get(name.key);
  switch (named?.kind) {
    case "setting":
      return lowerSetting(lowering, name, named, lowering.settings.get(name.key) ?? named.value);
    case "choice": {
      const id = lowering.choiceId(name.key);
      return { value: constant(id), kind: { is: "choice", among: [id] } };
    }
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
    case "state":
    case "mark":
    case "record":
    case undefined:
      return readSlot(lowering, name);
  }
}

function readSlot(lowering: Lowering, name: Name): Typed {
  const { text, place } = name;
  const { variable, kind, length, made, fixed } = slotOf(lowering, name);
  if (length !== undefined) refuseWholeList(name);
  if (made !== undefined)
    lowering.failIf(not(read(made)), {
      place,
      message: `\`${text}\` is read before it is recorded in this life.`,
      hint: "A record lasts one life. To keep a value, use `state`.",
    });
  return { value: fixed ?? read(variable), kind };
}

export function lowerSetting(
  lowering: Lowering,
  mention: Name,
  setting: NamedOf<"setting">,
  expression: Expression,
): Typed {
  return lowering.expand(mention, () => {
    const kind = lowering.choicesOf(setting);
    const typed = lowerExpression(lowering, expression);
    return kind ? { value: fit(lowering, typed, kind, mention.text, expression.place), kind } : typed;
  });
}

export function lowerCall(lowering: Lowering, call: ExpressionOf<"call">, wantsValue: boolean): Typed {
  const { name, values, place } = call;
  const named = lowering.rules.names.get(name.key);
  const needs = (count: number) => {
    if (values.length !== count)
      refuse(`\`${name.text}\` takes ${count} value${count === 1 ? "" : "s"}, not ${values.length}.`, place);
  };
  if (named?.kind === "def") {
    const { dialect } = lowering;
    if (dialect.of === "question")
      refuse("A question cannot run a `def`.", place, "`record` its result in the rules, and ask about the record.");
    needs(named.parameters.length);
    const given = lowerInOrder(lowering, values);
    return lowering.expand(name, () => dialect.inline(lowering, named, given, place, wantsValue));
  }
  if (named?.kind !== "table" && !BUILT_IN.includes(name.key)) {
    if (!named) lowering.skipUnresolved(name);
    refuse(
      `\`${name.text}\` is a ${named.kind}, so it takes no round brackets.`,
      place,
      "A list's items are in square brackets.",
    );
  }
  if (!wantsValue) refuse(`The value of \`${textAt(place)}\` is not used.`, place, "Assign it, or `record` it.");
  if (named?.kind === "table") {
    needs(1);
    return lowerTable(lowering, call, named, lowerExpression(lowering, values[0]!));
  }
  if (name.key === "abs") {
    needs(1);
    return asNumber(binary("distance", lowerNumber(lowering, values[0]!), ZERO, overflowAt(place, "abs({0})")));
  }
  if (name.key === "clamp") {
    needs(3);
    const [value, low, high] = lowerNumbers(lowering, values) as [Value, Value, Value];
    return asNumber(binary("min", binary("max", value, low), high));
  }
  if (values.length === 0) needs(1);
  const list = listItems(lowering, values);
  const items = list ?? lowerNumbers(lowering, values);
  if (!list) refuseLoneExtreme(lowering, call);
  return asNumber(
    name.key === "sum"
      ? combine("add", items, overflowAt(place, "{0} + {1}"))
      : combine(name.key as "min" | "max", items),
  );
}

/** `max(2d20)` looks like the higher die, but the dice are added up first. */
export function refuseLoneExtreme(lowering: Lowering, { name, values, place }: ExpressionOf<"call">): void {
  const [only, other] = values;
  if (name.key === "sum" || !only || other) return;
  const named = only.kind === "name" ? lowering.rules.names.get(only.name.key) : undefined;
  const roll = named?.kind === "setting" ? (lowering.settings.get(named.name.key) ?? named.value) : only;
  const takesModifier = roll.kind === "dice" && roll.modifiers.length === 0 && !textAt(roll.place).endsWith(")");
  const dice = takesModifier ? textAt(roll.place) : "2d20";
  const [keep, which] = name.key === "max" ? ["kh1", "highest"] : ["kl1", "lowest"];
  refuse(
    `\`${textAt(place)}\` has only one number to choose from${roll.kind === "dice" ? ": the sum of the dice" : ""}.`,
    place,
    `For the ${which} die, write \`${dice}${keep}\`. Otherwise give \`${name.text}\` two or more values, or a list.`,
  );
}

function listItems(lowering: Lowering, [only, other]: Expression[]): Value[] | undefined {
  const slot = only?.kind === "name" && !other ? lowering.slots.get(only.name.key) : undefined;
  if (slot?.length === undefined) return undefined;
  const item = (_: unknown, index: number) =>
    needNumber({ value: read(slot.variable + index), kind: slot.kind }, only!.place);
  return lowering.guarded(only!.place, () => Array.from({ length: slot.length! }, item), slot.length) ?? [ZERO];
}

export function lowerTable(
  lowering: Lowering,
  { name, place }: Pick<ExpressionOf<"call">, "name" | "place">,
  table: NamedOf<"table">,
  subject: Typed,
): Typed {
  const result = lowering.fresh();
  let { kind } = UNKNOWN;
  const lowerBody = (body: Expression) => {
    const typed = lowerExpression(lowering, body);
    kind = lowering.problems.attempt(() => either(kind, typed.kind, body.place)) ?? kind;
    lowering.assign(result, typed.value);
  };
  const lookup = { title: table.name.text, place, subject, rows: table.rows, lowerBody };
  lowering.expand(name, () =>
    lowerRows(lowering, { ...lookup, lowerBound: (bound) => lowerRowBound(lowering, bound) }),
  );
  return { value: read(result), kind };
}

export function lowerRowBound(lowering: Lowering, bound: Expression): Typed {
  const [steps, typed] = lowering.capture(() => lowerExpression(lowering, bound));
  const isForbidden = (part: Expression): boolean =>
    (part.kind === "name" && (lowering.rules.locals.has(part.name) || lowering.slots.has(part.name.key))) ||
    partsOf(part).some(isForbidden);
  const acts = someStep(steps, (step) => step.do === "roll" || step.do === "pool" || step.do === "block");
  if (acts || isForbidden(bound))
    refuse(
      `\`${textAt(bound.place)}\` cannot bound a row.`,
      bound.place,
      "A bound is a number, a choice, or a setting without dice. For anything else, use `if`.",
    );
  lowering.emitAll(steps);
  return typed;
}
