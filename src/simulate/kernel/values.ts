import type { Bounded, Fault, Op, Value, Variable } from "../../program/program.js";
import { canFault } from "../../program/walk.js";
import { divide, remainder } from "./divide.js";
import { type Lanes, NONE, type Vector } from "./lanes.js";

export interface Context {
  lanes: Lanes;
  read(variable: Variable): Vector;
  /** The value, if it is an item of a list that stays in place. */
  itemIn(value: Value<Bounded>): Vector | undefined;
  /** Stops the kernel if any lane's `mask` holds. */
  raise(fault: Fault, mask: Vector, values: Vector[]): void;
}

/** Lanes outside `mask` may get any value, and never fault. */
export function emitValue(context: Context, value: Value<Bounded>, mask: Vector): Vector {
  const { lanes } = context;
  if (value.op === "const") return lanes.constant(value.value);
  if (value.op === "read") return context.read(value.variable);
  const guarded = (part: Value<Bounded>, test: Vector) =>
    emitValue(context, part, canFault(part) ? lanes.and(mask, test) : mask);
  if (value.op === "pick") {
    const item = context.itemIn(value);
    if (item) return item;
    const test = lanes.mask(emitValue(context, value.test, mask));
    return lanes.select(test, guarded(value.a, test), guarded(value.b, lanes.not(test)));
  }
  const a = emitValue(context, value.a, mask);
  if (value.op === "and") return lanes.and(lanes.mask(a), lanes.mask(guarded(value.b, lanes.mask(a))));
  if (value.op === "or") return lanes.or(lanes.mask(a), lanes.mask(guarded(value.b, lanes.not(lanes.mask(a)))));
  const b = emitValue(context, value.b, mask);
  const result =
    value.op === "div" || value.op === "mod"
      ? (value.op === "div" ? divide : remainder)(lanes, a, b, value.a.range)
      : operate(lanes, value.op, a, b);
  if (value.fault) context.raise(value.fault, lanes.and(mask, faults(lanes, value.op, a, b, result)), [a, b]);
  return result;
}

function operate(lanes: Lanes, op: Exclude<Op, "and" | "or" | "div" | "mod">, a: Vector, b: Vector): Vector {
  switch (op) {
    case "add":
      return lanes.add(a, b);
    case "sub":
      return lanes.subtract(a, b);
    case "mul":
      return lanes.multiply(a, b);
    case "distance":
      return lanes.op("abs", lanes.subtract(a, b));
    case "eq":
    case "ne": {
      const equal =
        b === NONE ? lanes.not(lanes.mask(a)) : (a.cases?.get(b.constant ?? 0) ?? lanes.compare("eq", a, b));
      return op === "eq" ? equal : lanes.not(equal);
    }
    case "lt":
      return lanes.compare("lt_s", a, b);
    case "le":
      return lanes.atMost(a, b);
    case "min":
    case "max":
      return lanes.op(`${op}_s`, a, b);
  }
}

/** The lanes in which `result` is not the true one. */
function faults(lanes: Lanes, op: Op, a: Vector, b: Vector, result: Vector): Vector {
  const is = (vector: Vector, number: number) => lanes.compare("eq", vector, lanes.constant(number));
  const isNegative = (vector: Vector) => lanes.compare("lt_s", vector, NONE);
  const xor = (x: Vector, y: Vector) => lanes.op("v128.xor", x, y);
  switch (op) {
    case "add":
      return isNegative(lanes.op("v128.and", xor(a, result), xor(b, result)));
    case "sub":
      return isNegative(lanes.op("v128.and", xor(a, b), xor(a, result)));
    case "mul":
      return lanes.not(
        lanes.compare("eq", lanes.multiplyHigh(a, b, "s"), lanes.shift("shr_s", result, lanes.bits - 1)),
      );
    case "div":
      return lanes.or(is(b, 0), lanes.and(is(a, -lanes.most - 1), is(b, -1)));
    case "mod":
      return is(b, 0);
    case "distance":
      return isNegative(result);
    case "min":
    case "max":
    case "eq":
    case "ne":
    case "lt":
    case "le":
    case "and":
    case "or":
      return NONE;
  }
}
