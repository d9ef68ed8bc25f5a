import { binary, constant, pick, read, when } from "./build.js";
import { caseFor } from "./evaluate.js";
import type { Program, Step, Value, Variable } from "./program.js";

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

/** The values that a step works out itself, leaving out those in its bodies. */
export function valuesOf<F>(step: Step<F>): Value<F>[] {
  switch (step.do) {
    case "set":
      return [step.value];
    case "roll":
    case "pool":
      return [step.count, step.faces];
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
    case "pool":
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
    case "pool":
    case "choose":
    case "lookup":
      return true;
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

export const rollsDice = (steps: Step[]): boolean =>
  someStep(steps, (step) => step.do === "roll" || step.do === "pool");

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
  eachStep(steps, (step) => assigns(step) && written.add(step.variable));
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
    case "pool":
      return [{ ...step, count: value(step.count), faces: value(step.faces) }];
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

/** A deep copy in which the `known` variables are constants. */
export function substitute(steps: Step[], known = new Map<Variable, number>()): Step[] {
  const copy = (value: Value): Value => {
    if (value.op === "const") return value;
    if (value.op === "pick") return pick(copy(value.test), copy(value.a), copy(value.b));
    if (value.op !== "read") return binary(value.op, copy(value.a), copy(value.b), value.fault);
    const number = known.get(value.variable);
    return number === undefined ? read(value.variable) : constant(number);
  };
  return steps.flatMap((step) => mapStep(step, copy, (body) => substitute(body, known)));
}
