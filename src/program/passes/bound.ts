import { MOST } from "../../language/limits.js";
import { binary, constant, pick, read, ZERO } from "../build.js";
import type { Fault, Program, Range, Step, Value } from "../program.js";
import { canFault, mapProgram, mapStep } from "../walk.js";
import { analyse } from "./analyse.js";
import { overlap } from "./ranges.js";

/** Any running total overflows in the end, so for `ever` only overflows within this many lives are looked for. */
const NEAR_LIVES = 1_000;

/** Gives each value its range within `lives` lives, and drops the branches and faults that the ranges rule out. */
export function bound(program: Program, lives: number | "ever"): Program {
  const { values, reached } = analyse(program, lives === "ever" ? MOST : lives);
  const { seen, risky } = values;
  const soon = lives === "ever" && risky.size > 0 ? analyse(program, NEAR_LIVES).values.risky : risky;
  const faultOf = (value: Value & { fault: Fault | undefined }) => {
    if (!value.fault || !risky.has(value)) return undefined;
    return soon.has(value) || value.op === "div" || value.op === "mod"
      ? value.fault
      : { ...value.fault, isRemote: true };
  };

  const rebuild = (value: Value & { op: Exclude<Value["op"], "const"> }): Value => {
    if (value.op === "read") return read(value.variable);
    const [a, b] = [fold(value.a), fold(value.b)];
    if (value.op === "pick") return pick(fold(value.test), a, b);
    if (value.op === "min" || value.op === "max") {
      const order = a.range![1] <= b.range![0] ? [a, b] : b.range![1] <= a.range![0] ? [b, a] : undefined;
      const [kept, dropped] = value.op === "min" ? (order ?? []) : (order?.toReversed() ?? []);
      if (kept && !canFault(dropped!)) return kept;
    }
    return binary(value.op, a, b, faultOf(value));
  };

  const fold = (value: Value): Value => {
    if (value.op === "const") return value;
    const range = seen.get(value);
    if (!range) return ZERO;
    const rebuilt = rebuild(value);
    if (range[0] === range[1] && !canFault(rebuilt)) return constant(range[0]);
    rebuilt.range ??= range;
    return rebuilt;
  };

  const foldStep = (step: Step): Step[] => {
    if (!reached.has(step)) return [];
    if (step.do === "roll" || step.do === "pool") {
      const [low, high] = seen.get(step)!;
      if (low === high) return [{ do: "set", variable: step.variable, value: constant(low) }];
    }
    if (step.do !== "switch") return mapStep(step, fold, foldAll);
    const within = (step.subject.op === "const" ? step.subject.range : seen.get(step.subject))!;
    const clip = (ranges: Range[]) =>
      ranges.map((range) => overlap(range, within)).filter((range) => range !== undefined);
    const cases = step.cases
      .map(({ ranges, body }) => ({ ranges: clip(ranges), body }))
      .filter(({ ranges }) => ranges.length > 0);
    const covered = cases.flatMap(({ ranges }) => ranges).reduce((sum, [low, high]) => sum + high - low + 1, 0);
    return mapStep({ ...step, cases, isComplete: covered > within[1] - within[0] }, fold, foldAll);
  };

  const foldAll = (steps: Step[]): Step[] => steps.flatMap(foldStep);
  return mapProgram(program, foldAll);
}
