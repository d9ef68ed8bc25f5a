import { caseFor, OPERATIONS } from "./evaluate.js";
import type { Case, Fault, Op, Step, Value, Variable } from "./program.js";

// Constructors that work out what is already known.

export const constant = (value: number): Value => ({ op: "const", value });
export const read = (variable: Variable): Value => ({ op: "read", variable });
export const ZERO = constant(0);
export const ONE = constant(1);

const TESTS = new Set<Value["op"]>(["eq", "ne", "lt", "le", "and", "or"]);
const isTest = (value: Value): boolean => TESTS.has(value.op);
export const truth = (value: Value): Value => (isTest(value) ? value : binary("ne", value, ZERO));
export const not = (value: Value): Value => binary("eq", value, ZERO);
export const isConstant = (value: Value, number: number): boolean => value.op === "const" && value.value === number;

/** The value, if it is known before any die is rolled. */
export const numberIn = (value: Value): number | undefined => (value.op === "const" ? value.value : undefined);

export function binary(op: Op, a: Value, b: Value, fault?: Fault): Value {
  if (a.op === "const" && b.op === "const") {
    const result = OPERATIONS[op](a.value, b.value);
    if ((result | 0) === result) return constant(result | 0);
  }
  if (a.op === "const" && op === "and") return a.value ? truth(b) : ZERO;
  if (a.op === "const" && op === "or") return a.value ? ONE : truth(b);
  if ((op === "and" && isConstant(b, 1)) || (op === "or" && isConstant(b, 0))) return truth(a);
  if ((op === "add" || op === "sub") && isConstant(b, 0)) return a;
  if ((op === "mul" || op === "div") && isConstant(b, 1)) return a;
  if (op === "add" && isConstant(a, 0)) return b;
  return { op, a, b, fault };
}

export function pick(test: Value, a: Value, b: Value): Value {
  if (test.op === "const") return test.value ? a : b;
  return { op: "pick", test, a, b };
}

/** A balanced tree, so that long lists do not nest deeply. */
export function combine(op: Op, values: Value[], fault?: Fault): Value {
  if (values.length === 1) return values[0]!;
  const half = Math.ceil(values.length / 2);
  return binary(op, combine(op, values.slice(0, half), fault), combine(op, values.slice(half), fault), fault);
}

export const set = (variable: Variable, value: Value): Step => ({ do: "set", variable, value });

/** An `if`, or just the side that a fixed test takes. */
export function when<F>(test: Value<F>, yes: Step<F>[], no: Step<F>[] = []): Step<F>[] {
  if (test.op === "const") return test.value ? yes : no;
  return [{ do: "if", test, yes, no }];
}

/** A `switch`, or just the case that a fixed subject takes. */
export function switchOn(subject: Value, cases: Case[], otherwise: Step[]): Step[] {
  return subject.op === "const"
    ? caseFor({ cases, otherwise }, subject.value)
    : [{ do: "switch", subject, cases, otherwise }];
}

export const fail = (fault: Fault, ...values: Value[]): Step => ({ do: "fail", fault, values });
export const count = (counter: number, test: Value, values: Value[] = []): Step => ({
  do: "count",
  counter,
  when: test,
  values,
});
