import { LEAST, MOST } from "../../language/limits.js";
import { isConstant } from "../build.js";
import type { Range, Step, Value } from "../program.js";
import { type Path, RangeEnv } from "./range-env.js";
import { ANY, holdsZero, hull, overlap, rangeOfOp } from "./ranges.js";

/** A test is taken apart only this deep, since each `and` and `or` doubles the work. */
const DEEPEST_TEST = 6;

/** Works out the ranges of values, and what a test that holds or fails tells about the variables in it. */
export class ValueRanges {
  /** The range of each value, and of what each step assigns. */
  readonly seen = new Map<Value | Step, Range>();
  /** Operations that may overflow or divide by zero. */
  readonly risky = new Set<Value>();

  see(item: Value | Step, range: Range): Range {
    this.seen.set(item, hull(this.seen.get(item), range));
    return range;
  }

  /** All that a value was found to be; nothing if it is never worked out. */
  overall(value: Value): Range | undefined {
    return value.op === "const" ? [value.value, value.value] : this.seen.get(value);
  }

  of(value: Value, env: RangeEnv): Range {
    switch (value.op) {
      case "const":
        return [value.value, value.value];
      case "read":
        return this.see(value, env.get(value.variable) ?? [0, 0]);
      case "pick":
        return this.ofEither(value, value.test, env, (holds, path) => this.of(holds ? value.a : value.b, path));
      case "and":
      case "or": {
        const settles = value.op === "or";
        return this.ofEither(value, value.a, env, (holds, path) =>
          holds === settles ? [Number(holds), Number(holds)] : rangeOfOp("ne", this.of(value.b, path), [0, 0]),
        );
      }
      default: {
        const b = this.of(value.b, env);
        const [low, high] = rangeOfOp(value.op, this.of(value.a, env), b);
        const divides = value.op === "div" || value.op === "mod";
        if (low < LEAST || high > MOST || (divides && holdsZero(b))) this.risky.add(value);
        // Adding 0 turns -0 into 0.
        return this.see(value, overlap([low + 0, high + 0], ANY) ?? [0, 0]);
      }
    }
  }

  private ofEither(value: Value, test: Value, env: RangeEnv, side: (holds: boolean, path: RangeEnv) => Range): Range {
    this.of(test, env);
    const [yes, no] = [true, false].map((holds) => {
      const path = this.assume(test, holds, env);
      return path && side(holds, path);
    });
    return this.see(value, no ? hull(yes, no) : (yes ?? [0, 0]));
  }

  /** A value's range without following it again, for use once `of` has seen it. */
  private known(value: Value, env: RangeEnv): Range {
    return (value.op === "read" ? env.get(value.variable) : this.overall(value)) ?? ANY;
  }

  /** The path on which `value` lies in `range`. */
  narrow(value: Value, range: Range, env: Path): Path {
    const known = env && this.known(value, env);
    const left = known && overlap(known, range);
    if (!env || !left) return undefined;
    if (value.op === "read") return env.with(value.variable, left);
    if ((value.op !== "add" && value.op !== "sub") || (left[0] === known[0] && left[1] === known[1])) return env;
    const [a, b] = [this.known(value.a, env), this.known(value.b, env)];
    return value.op === "add"
      ? this.narrow(value.b, rangeOfOp("sub", left, a), this.narrow(value.a, rangeOfOp("sub", left, b), env))
      : this.narrow(value.b, rangeOfOp("sub", a, left), this.narrow(value.a, rangeOfOp("add", left, b), env));
  }

  /** The path on which `value` differs from `other`. Only an end of its range can be taken off. */
  private exclude(value: Value, other: Range, env: Path): Path {
    if (!env || other[0] !== other[1]) return env;
    const [low, high] = this.known(value, env);
    return this.narrow(value, [low + Number(low === other[0]), high - Number(high === other[0])], env);
  }

  /** The path on which `test` holds, or on which it does not. */
  assume(test: Value, holds: boolean, env: Path, depth = 0): Path {
    if (!env || depth > DEEPEST_TEST) return env;
    if (test.op === "and" || test.op === "or") {
      const goesOn = test.op === "and";
      const throughBoth = this.assume(test.b, holds, this.assume(test.a, goesOn, env, depth + 1), depth + 1);
      return holds === goesOn ? throughBoth : RangeEnv.join(throughBoth, this.assume(test.a, holds, env, depth + 1));
    }
    if (test.op === "lt" || test.op === "le") {
      const [lesser, greater] = holds ? [test.a, test.b] : [test.b, test.a];
      const gap = Number(holds === (test.op === "lt"));
      const capped = this.narrow(lesser, [LEAST, this.known(greater, env)[1] - gap], env);
      return this.narrow(greater, [this.known(lesser, env)[0] + gap, MOST], capped);
    }
    if (test.op === "eq" || test.op === "ne") {
      const isEqual = holds === (test.op === "eq");
      if (isConstant(test.b, 0)) return this.assume(test.a, !isEqual, env, depth + 1);
      const a = this.known(test.a, env);
      const b = this.known(test.b, env);
      return isEqual
        ? this.narrow(test.b, a, this.narrow(test.a, b, env))
        : this.exclude(test.b, a, this.exclude(test.a, b, env));
    }
    return holds ? this.exclude(test, [0, 0], env) : this.narrow(test, [0, 0], env);
  }
}
