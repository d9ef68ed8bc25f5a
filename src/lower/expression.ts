import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type {
  ComparisonOperator,
  Expression,
  ExpressionOf,
  Faces,
  Name,
  NamedOf,
  Operator,
} from "../language/syntax.js";
import { BUILT_IN } from "../language/words.js";
import { binary, combine, constant, not, pick, read, set, truth, when, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import { type Dice, LIVES, type Value } from "../program/program.js";
import { escapesOf, rollsDice, somePart, writesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { counting } from "../text/words.js";
import { either, fit, needNumber, refusePool } from "./kinds.js";
import { checkedIndex, readItem } from "./lists.js";
import { asNumber, asTruth, type Lowering, type Pool, type Typed, UNKNOWN } from "./lowering.js";
import { asPool } from "./pool.js";
import { newPoolVariables, poolIn, roomForAny, storePool } from "./pool-variables.js";
import { checkedDice, emitRoll } from "./roll.js";
import { isAdventures, memberFor, readSlot, readStanding, slotOf } from "./slots.js";

const ARITHMETIC: Operator[] = ["+", "-", "*", "/", "mod"];

/** Emits the steps that an expression needs, and gives its value. An error in it is noted, and lowering goes on. */
export function lowerExpression(lowering: Lowering, expression: Expression): Typed {
  const lower = () => lowering.dialect.form(lowering, expression) ?? lowerByKind(lowering, expression);
  return lowering.guarded(expression.place, lower) ?? UNKNOWN;
}

export const lowerNumber = (lowering: Lowering, expression: Expression): Value =>
  lowering.problems.attempt(() => needNumber(lowerExpression(lowering, expression), expression.place)) ?? ZERO;

/** One value, and not a pool. */
export function lowerSingle(lowering: Lowering, expression: Expression): Typed {
  const typed = lowerExpression(lowering, expression);
  return typed.pool ? refusePool(expression.place) : typed;
}

/** A number that picks an item of a list. */
export function lowerIndex(lowering: Lowering, expression: Expression): Typed {
  const typed = lowerExpression(lowering, expression);
  return { ...typed, value: lowering.problems.attempt(() => needNumber(typed, expression.place)) ?? ZERO };
}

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
export function lowerInOrder(lowering: Lowering, expressions: Expression[], lower = lowerExpression): Typed[] {
  const results: Typed[] = [];
  for (const expression of expressions) {
    const [steps, typed] = lowering.capture(() => lower(lowering, expression));
    if (steps.length > 0) {
      const written = writesOf(steps);
      const ends = escapesOf(steps).length > 0;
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
      const index = checkedIndex(lowering, expression.name, slot, lowerIndex(lowering, expression.index), place);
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
    case "dice":
      return emitRoll(lowering, lowerDice(lowering, expression));
    case "rank":
    case "of-members":
      throw new Error(`The dialect did not lower ${textAt(place)}.`);
  }
}

function listedFaces(lowering: Lowering, written: Faces, place: Place): number[] {
  const ranges = written.map(({ from, to = from }) => {
    const [low, high] = [from, to].map((end) => lowerFixed(lowering, end, "A die's face")) as [number, number];
    if (low > high)
      refuse(`This range runs backwards, from ${low} to ${high}.`, from.place, "Put the lower number first.");
    return { low, length: high - low + 1 };
  });
  if (ranges.reduce((sides, { length }) => sides + length, 0) > LIMITS.listedFaces)
    refuse(
      `A die may list up to ${grouped(LIMITS.listedFaces)} faces.`,
      place,
      "For a run of numbers, add to a plain die.",
    );
  return ranges.flatMap(({ low, length }) => upTo(length).map((above) => low + above)).toSorted((a, b) => a - b);
}

/** A modifier's number. */
export function lowerAmount(lowering: Lowering, amount: Expression): Typed {
  const [steps, typed] = lowering.capture(() => lowerExpression(lowering, amount));
  if (rollsDice(steps))
    refuse("A modifier's number cannot roll dice.", amount.place, "Roll them on the line before, with `let`.");
  lowering.emitAll(steps);
  return asNumber(needNumber(typed, amount.place));
}

/** Dice as they are written, checked but not yet rolled. */
export function lowerDice(lowering: Lowering, dice: ExpressionOf<"dice">): Dice {
  const { place } = dice;
  if (lowering.dialect.of === "question")
    refuse("A question cannot roll dice.", place, "`record` the roll in the rules, and ask about the record.");
  const die = typeof dice.die === "string" ? dice.die : listedFaces(lowering, dice.die, place);
  const amounts = dice.modifiers.flatMap((modifier) => ("amount" in modifier ? [modifier.amount] : []));
  const lowerPart = (_: Lowering, part: Expression) =>
    amounts.includes(part) ? lowerAmount(lowering, part) : asNumber(lowerNumber(lowering, part));
  const [count, sides, ...values] = lowerInOrder(lowering, [dice.count, dice.faces, ...amounts], lowerPart).map(
    ({ value }) => value,
  );
  const modifiers = dice.modifiers.map((one) => ("amount" in one ? { ...one, amount: values.shift()! } : one));
  const faces = typeof die === "string" ? sides! : constant(die.length);
  return checkedDice(lowering, dice, { count: count!, faces, die, modifiers, place });
}

function lowerConditional(lowering: Lowering, { yes, condition, no }: ExpressionOf<"conditional">): Typed {
  const test = lowerNumber(lowering, condition);
  const [yesSteps, a] = lowering.capture(() => lowerExpression(lowering, yes));
  const [noSteps, b] = lowering.capture(() => lowerExpression(lowering, no));
  if (a.pool && b.pool) {
    const kept = newPoolVariables(lowering, roomForAny([a.pool.shape, b.pool.shape]));
    const store = (pool: Pool, place: Place) => lowering.capture(() => storePool(lowering, kept, pool, place))[0];
    lowering.emitAll(when(test, [...yesSteps, ...store(a.pool, yes.place)], [...noSteps, ...store(b.pool, no.place)]));
    return asPool(poolIn(kept));
  }
  if (a.kind.is === "unknown" ? b.pool : a.pool && b.kind.is === "unknown") return UNKNOWN;
  if (a.pool || b.pool) {
    const { place } = a.pool ? no : yes;
    refuse(`The other side is a pool, and \`${textAt(place)}\` is not.`, place, `Write \`pool(${textAt(place)})\`.`);
  }
  const kind = either(a.kind, b.kind, no.place);
  if (yesSteps.length + noSteps.length === 0) return { value: pick(test, a.value, b.value), kind };
  const result = lowering.fresh();
  lowering.emitAll(when(test, [...yesSteps, set(result, a.value)], [...noSteps, set(result, b.value)]));
  return { value: read(result), kind };
}

export function compared(operator: ComparisonOperator, a: Value, b: Value): Value {
  if (operator === ">" || operator === ">=") return binary(operator === ">" ? "lt" : "le", b, a);
  return binary(({ "==": "eq", "!=": "ne", "<": "lt", "<=": "le" } as const)[operator], a, b);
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
    if (a.pool) refusePool(left.place);
    either(a.kind, b.kind, right.place);
    return compared(operator, a.value, b.value);
  }
  const [a, b] = lowerNumbers(lowering, [left, right]) as [Value, Value];
  if (operator === "<" || operator === "<=" || operator === ">" || operator === ">=") return compared(operator, a, b);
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

function lowerName(lowering: Lowering, name: Name): Typed {
  const { text, place } = name;
  if (name.key === "lives") return asNumber(read(lowering.party ? memberFor(lowering, name).seat.lives : LIVES));
  if (name.key === "alive") return readStanding(lowering, name);
  if (isAdventures(lowering, name)) return asNumber(read(LIVES));
  const named = lowering.rules.names.get(name.key);
  switch (named?.kind) {
    case "setting":
      return lowerSetting(lowering, name, named, lowering.settings.get(name.key) ?? named.value);
    case "choice": {
      const id = lowering.choiceId(name.key);
      return { value: constant(id), kind: { is: "choice", among: [id] } };
    }
    case "fate":
      return readStanding(lowering, name);
    case "table":
    case "def":
      return refuse(
        `\`${text}\` is a ${named.kind}, so it needs brackets.`,
        place,
        `Write \`${text}(${named.kind === "table" ? "d6" : ""})\`.`,
      );
    case "state":
    case "deck":
    case "mark":
    case "record":
    case undefined:
      return readSlot(lowering, name);
  }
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

export function needValues({ name, values, place }: ExpressionOf<"call">, count: number, example?: string): void {
  if (values.length !== count)
    refuse(
      `\`${name.text}\` takes ${counting(count, "value")}, not ${values.length}.`,
      place,
      example && `For example, \`${example}\`.`,
    );
}

/** Whether a call is of the built-in function with its name. A `def` or a table of that name comes first. */
export const isBuiltIn = ({ rules }: Lowering, { name }: ExpressionOf<"call">): boolean =>
  BUILT_IN.includes(name.key) && !["table", "def"].includes(rules.names.get(name.key)?.kind ?? "");

export function lowerCall(lowering: Lowering, call: ExpressionOf<"call">, wantsValue: boolean): Typed {
  const { name, values, place } = call;
  const named = lowering.rules.names.get(name.key);
  const needs = (count: number) => needValues(call, count);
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
  const items = lowerNumbers(lowering, values);
  return asNumber(gathered(call, items));
}

/** The `sum`, `min` or `max` of some numbers. */
export const gathered = ({ name, place }: ExpressionOf<"call">, items: Value[]): Value =>
  name.key === "sum"
    ? combine("add", items, overflowAt(place, "{0} + {1}"))
    : combine(name.key as "min" | "max", items);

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
    `For the ${which} die, write \`${dice}${keep}\` or \`${name.text}(pool(${dice}))\`. Otherwise give \`${name.text}\` two or more values, or a list.`,
  );
}
