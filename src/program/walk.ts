import { binary, constant, pick, read, when } from "./build.js";
import { caseFor } from "./evaluate.js";
import { type Dice, END_LABEL, type Program, type Step, type Value, type Variable } from "./program.js";

// What each kind of step holds. A new kind fails the type check here first; all that is written over these follows.

export const stepsOf = <F>({ setup, life, after }: Program<F>): Step<F>[] => [...setup, ...life, ...after];

export function mapProgram<A, B>(program: Program<A>, change: (steps: Step<A>[]) => Step<B>[]): Program<B> {
  return {
    variables: program.variables,
    setup: change(program.setup),
    life: change(program.life),
    after: change(program.after),
  };
}

const valuesOfDice = <F>({ count, faces, modifiers }: Dice<F>): Value<F>[] => [
  count,
  faces,
  ...modifiers.flatMap((modifier) => ("amount" in modifier ? [modifier.amount] : [])),
];

/** The same dice, with each of their values changed, in the order of `valuesOf`. */
export function mapDice<F>({ count, faces, die, modifiers, place }: Dice, value: (old: Value) => Value<F>): Dice<F> {
  return {
    count: value(count),
    faces: value(faces),
    modifiers: modifiers.map((one) => ("amount" in one ? { ...one, amount: value(one.amount) } : one)),
    die,
    place,
  };
}

/** The values that a step works out itself, leaving out those in its bodies. */
export function valuesOf<F>(step: Step<F>): Value<F>[] {
  switch (step.do) {
    case "set":
      return [step.value];
    case "roll":
      return [step.count, step.faces];
    case "dice":
      return valuesOfDice(step);
    case "draw":
      return step.stock;
    case "deal":
      return "dice" in step.from ? step.from.dice.flatMap(valuesOfDice) : [step.from.count, ...step.from.stock];
    case "share":
      return [step.count, step.hits, step.others];
    case "choose":
      return step.options.flatMap(({ low, high, isOpen }) => [low, high, isOpen]);
    case "lookup":
      return step.keys;
    case "if":
      return [step.test];
    case "switch":
      return [step.subject];
    case "loop":
      return step.times ? [step.times] : [];
    case "count":
      return [step.when, ...step.values];
    case "fail":
    case "note":
      return step.values;
    case "block":
    case "leave":
    case "end":
      return [];
  }
}

/** The lists of steps directly inside a step. */
export function bodiesOf<F>(step: Step<F>): Step<F>[][] {
  switch (step.do) {
    case "if":
      return [step.yes, step.no];
    case "switch":
      return [...step.cases.map(({ body }) => body), step.otherwise];
    case "loop":
    case "block":
      return [step.body];
    case "set":
    case "roll":
    case "dice":
    case "draw":
    case "deal":
    case "share":
    case "choose":
    case "lookup":
    case "leave":
    case "end":
    case "fail":
    case "count":
    case "note":
      return [];
  }
}

/** Whether a step gives its `variable` a value. */
export function assigns<F>(step: Step<F>): step is Step<F> & { variable: Variable } {
  switch (step.do) {
    case "set":
    case "roll":
    case "dice":
    case "draw":
    case "share":
    case "choose":
    case "lookup":
      return true;
    case "deal":
    case "if":
    case "switch":
    case "loop":
    case "block":
    case "leave":
    case "end":
    case "fail":
    case "count":
    case "note":
      return false;
  }
}

/** The variables that a step itself gives values. */
export function writtenBy(step: Step): Variable[] {
  if (step.do === "deal") return step.counts;
  return assigns(step) ? [step.variable] : [];
}

export function operandsOf<F>(value: Value<F>): Value<F>[] {
  if (value.op === "const" || value.op === "read") return [];
  return value.op === "pick" ? [value.test, value.a, value.b] : [value.a, value.b];
}

export function eachStep<F>(steps: Step<F>[], visit: (step: Step<F>) => void): void {
  for (const step of steps) {
    visit(step);
    for (const body of bodiesOf(step)) eachStep(body, visit);
  }
}

export function someStep<F>(steps: Step<F>[], test: (step: Step<F>) => boolean): boolean {
  return steps.some((step) => test(step) || bodiesOf(step).some((body) => someStep(body, test)));
}

const CHANCE = new Set<Step["do"]>(["roll", "dice", "draw", "deal", "share"]);
export const rollsDice = (steps: Step[]): boolean => someStep(steps, (step) => CHANCE.has(step.do));

export function eachPart<F>(value: Value<F>, visit: (part: Value<F>) => void): void {
  visit(value);
  for (const operand of operandsOf(value)) eachPart(operand, visit);
}

export function eachValue<F>(steps: Step<F>[], visit: (value: Value<F>) => void): void {
  eachStep(steps, (step) => valuesOf(step).forEach((value) => eachPart(value, visit)));
}

export function somePart(value: Value, test: (part: Value) => boolean): boolean {
  return test(value) || operandsOf(value).some((operand) => somePart(operand, test));
}

export const canFault = (value: Value): boolean =>
  somePart(value, (part) => "fault" in part && part.fault !== undefined && !part.fault.isRemote);

export function writesOf(steps: Step[]): Set<Variable> {
  const written = new Set<Variable>();
  eachStep(steps, (step) => writtenBy(step).forEach((variable) => written.add(variable)));
  return written;
}

export function readsOf(steps: Step[]): Set<Variable> {
  const found = new Set<Variable>();
  eachValue(steps, (value) => value.op === "read" && found.add(value.variable));
  return found;
}

export function sizeOf(steps: Step[]): number {
  let size = 0;
  eachStep(steps, () => size++);
  eachValue(steps, () => size++);
  return size;
}

/** A copy of `step` with its values and its bodies changed. */
export function mapStep<F>(step: Step, value: (old: Value) => Value<F>, body: (old: Step[]) => Step<F>[]): Step<F>[] {
  switch (step.do) {
    case "set":
      return [{ do: "set", variable: step.variable, value: value(step.value) }];
    case "roll":
      return [{ ...step, count: value(step.count), faces: value(step.faces) }];
    case "dice":
      return [{ do: "dice", variable: step.variable, ...mapDice(step, value) }];
    case "draw":
      return [{ ...step, stock: step.stock.map((one) => value(one)) }];
    case "deal": {
      const { from } = step;
      if ("dice" in from) return [{ ...step, from: { dice: from.dice.map((dice) => mapDice(dice, value)) } }];
      return [{ ...step, from: { count: value(from.count), stock: from.stock.map((one) => value(one)) } }];
    }
    case "share":
      return [{ ...step, count: value(step.count), hits: value(step.hits), others: value(step.others) }];
    case "choose": {
      const options = step.options.map(({ low, high, isOpen }) => ({
        low: value(low),
        high: value(high),
        isOpen: value(isOpen),
      }));
      return [{ ...step, options }];
    }
    case "lookup":
      return [{ ...step, keys: step.keys.map(value) }];
    case "if":
      return when(value(step.test), body(step.yes), body(step.no));
    case "switch": {
      const cases = step.cases.map((one) => ({ ranges: one.ranges, body: body(one.body) }));
      const changed = { ...step, subject: value(step.subject), cases, otherwise: body(step.otherwise) };
      return changed.subject.op === "const" ? caseFor(changed, changed.subject.value) : [changed];
    }
    case "loop":
      return [{ ...step, times: step.times && value(step.times), body: body(step.body) }];
    case "block":
      return [{ ...step, body: body(step.body) }];
    case "count":
      return [{ ...step, when: value(step.when), values: step.values.map(value) }];
    case "fail":
    case "note":
      return [{ ...step, values: step.values.map(value) }];
    case "leave":
    case "end":
      return [{ ...step }];
  }
}

/** Rewrites steps from the inside out. */
export function rewrite(steps: Step[], change: (step: Step) => Step[]): Step[] {
  return steps.flatMap((step) =>
    mapStep(
      step,
      (value) => value,
      (body) => rewrite(body, change),
    ).flatMap(change),
  );
}

/** A deep copy of a value, in which each variable that `replace` knows is read as what that gives. */
export function replaceReads(value: Value, replace: (variable: Variable) => Value | undefined): Value {
  const copy = (part: Value) => replaceReads(part, replace);
  if (value.op === "const") return value;
  if (value.op === "read") return replace(value.variable) ?? read(value.variable);
  if (value.op === "pick") return pick(copy(value.test), copy(value.a), copy(value.b));
  return binary(value.op, copy(value.a), copy(value.b), value.fault);
}

/** A deep copy of steps, with each value changed. */
export const mapValues = (steps: Step[], change: (value: Value) => Value): Step[] =>
  steps.flatMap((step) => mapStep(step, change, (body) => mapValues(body, change)));

/** A deep copy in which the `known` variables are constants. */
export function substitute(steps: Step[], known = new Map<Variable, number>()): Step[] {
  const replace = (variable: Variable) => (known.has(variable) ? constant(known.get(variable)!) : undefined);
  return mapValues(steps, (value) => replaceReads(value, replace));
}

/** The labels that `steps` may leave to, and `END_LABEL` if they may end the soul. */
export function escapesOf(steps: Step[]): number[] {
  const escapes = new Set<number>();
  const own: number[] = [];
  eachStep(steps, (step) => {
    if (step.do === "block") own.push(step.label);
    if (step.do === "leave") escapes.add(step.label);
    if (step.do === "end") escapes.add(END_LABEL);
  });
  for (const label of own) escapes.delete(label);
  return [...escapes];
}

/** A block, unless nothing leaves it. */
export const blockIfLeft = (label: number, body: Step[]): Step[] =>
  escapesOf(body).includes(label) ? [{ do: "block", label, body }] : body;
