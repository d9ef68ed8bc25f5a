import { BardoError, type Diagnostic } from "../language/diagnostic.js";
import { grouped } from "../text/numbers.js";
import type { Period } from "../text/words.js";
import type { Case, Fault, Op, Range, Step, Value } from "./program.js";

/** When an error was met. `life` is 0 while the soul or the party is set up. */
export interface Moment {
  life: number;
  period: Period;
}

function sayMoment({ life, period }: Moment): string {
  if (life > 0) return `in ${period.life} ${grouped(life)}`;
  return `while the ${period.trial} is set up`;
}

export function describeFault(
  { place, table, message, hint, choices, numberAt, states = [] }: Fault,
  values: number[],
  moment?: Moment,
): Diagnostic {
  const show = (index: number, names?: readonly string[]) => names?.[values[index]!] ?? String(values[index]);
  const when = moment ? [sayMoment(moment)] : [];
  const held = states.map(({ name, index, choices: names }) => `${name} = ${show(index, names)}`);
  const circumstances = [...when, ...(held.length > 0 ? [`with ${held.join(", ")}`] : [])];
  const cause = message.replace(/\{(\d)\}/g, (_, index: string) =>
    show(Number(index), Number(index) === numberAt ? undefined : choices),
  );
  return {
    place,
    ...(table && { table }),
    hint,
    message: circumstances.length > 0 ? `${cause} It happens ${circumstances.join(", ")}.` : cause,
  };
}

/** An error in the rules, met while rolling. */
export class RollError extends BardoError {
  constructor(
    readonly fault: Fault,
    readonly values: number[],
    moment?: Moment,
  ) {
    super([describeFault(fault, values, moment)]);
  }

  /** Runs one life's work, so that an error in it names the life. */
  static during<T>(life: number, period: Period, work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw error instanceof RollError ? new RollError(error.fault, error.values, { life, period }) : error;
    }
  }
}

/** The true result, which is no 32-bit number after an overflow or a division by zero. */
export const OPERATIONS: Record<Op, (a: number, b: number) => number> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => Math.floor(a / b),
  mod: (a, b) => a - Math.floor(a / b) * b,
  distance: (a, b) => Math.abs(a - b),
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  eq: (a, b) => (a === b ? 1 : 0),
  ne: (a, b) => (a !== b ? 1 : 0),
  lt: (a, b) => (a < b ? 1 : 0),
  le: (a, b) => (a <= b ? 1 : 0),
  and: (a, b) => (a !== 0 && b !== 0 ? 1 : 0),
  or: (a, b) => (a !== 0 || b !== 0 ? 1 : 0),
};

export type Evaluator = (frame: Int32Array) => number;

/** A value as a function, which is quicker to run many times than the tree is to walk. */
export function evaluator(value: Value): Evaluator {
  if (value.op === "const") return () => value.value;
  if (value.op === "read") {
    const { variable } = value;
    return (frame) => frame[variable]!;
  }
  const [a, b] = [evaluator(value.a), evaluator(value.b)];
  if (value.op === "pick") {
    const test = evaluator(value.test);
    return (frame) => (test(frame) ? a(frame) : b(frame));
  }
  const { op, fault } = value;
  if (op === "and") return (frame) => (a(frame) && b(frame) ? 1 : 0);
  if (op === "or") return (frame) => (a(frame) || b(frame) ? 1 : 0);
  const operate = OPERATIONS[op];
  if (fault)
    return (frame) => {
      const left = a(frame);
      const right = b(frame);
      const result = operate(left, right);
      if ((result | 0) !== result) throw new RollError(fault, [left, right]);
      return result | 0;
    };
  const number = value.b.op === "const" ? value.b.value : undefined;
  const [first, second] = [value.a, value.b].map((operand) => (operand.op === "read" ? operand.variable : undefined));
  if (first !== undefined && number !== undefined) return (frame) => operate(frame[first]!, number) | 0;
  if (first !== undefined && second !== undefined) return (frame) => operate(frame[first]!, frame[second]!) | 0;
  return number === undefined ? (frame) => operate(a(frame), b(frame)) | 0 : (frame) => operate(a(frame), number) | 0;
}

const evaluators = new WeakMap<Value, Evaluator>();

export function evaluate(value: Value, frame: Int32Array): number {
  if (value.op === "const") return value.value;
  return (evaluators.get(value) ?? evaluators.set(value, evaluator(value)).get(value)!)(frame);
}

export const covers = (ranges: Range[], value: number): boolean =>
  ranges.some(([low, high]) => low <= value && value <= high);

/** The steps that a switch runs for `subject`. */
export function caseFor<F>(
  { cases, otherwise }: { cases: Case<F>[]; otherwise: Step<F>[] },
  subject: number,
): Step<F>[] {
  return cases.find(({ ranges }) => covers(ranges, subject))?.body ?? otherwise;
}
