import { MOST } from "../../language/limits.js";
import { binary, constant, pick, read } from "../build.js";
import type { Bounded, Fault, Program, Range, Step, Value } from "../program.js";
import { canFault, mapProgram, mapStep, mapValues } from "../walk.js";
import { analyse } from "./analyse.js";
import { ANY, overlap } from "./ranges.js";

/** Any running total overflows in the end, so for `ever` only overflows within this many lives are looked for. */
const NEAR_LIVES = 1_000;

/** A value whose parts have their ranges already, unless building it made new constants. */
function withRange(value: Value, range: Range): Value<Bounded> {
  if ("range" in value) return value as Value<Bounded>;
  if (value.op === "const") return { ...value, range: [value.value, value.value] };
  if (value.op === "read") return { ...value, range };
  const parts = { a: withRange(value.a, ANY), b: withRange(value.b, ANY), range };
  return value.op === "pick" ? { ...value, ...parts, test: withRange(value.test, ANY) } : { ...value, ...parts };
}

const fixed = (number: number) => withRange(constant(number), ANY);

/** The same program, less the faults of arithmetic that cannot happen within `lives` lives. Nothing else is changed. */
export function withoutIdleFaults(program: Program, lives: number | "ever"): Program {
  const { risky } = analyse(program, lives === "ever" ? NEAR_LIVES : lives).values;
  const copy = (value: Value): Value => {
    if (value.op === "const" || value.op === "read") return value;
    const parts = { a: copy(value.a), b: copy(value.b) };
    if (value.op === "pick") return { ...value, ...parts, test: copy(value.test) };
    const keepsFault = risky.has(value) || value.op === "div" || value.op === "mod";
    return { ...value, ...parts, fault: keepsFault ? value.fault : undefined };
  };
  return mapProgram(program, (steps) => mapValues(steps, copy));
}

/** Gives each value its range within `lives` lives, and drops the branches and faults that the ranges rule out. */
export function bound(
  program: Program,
  lives: number | "ever",
  analysis = analyse(program, lives === "ever" ? MOST : lives),
): Program<Bounded> {
  const { values, reached } = analysis;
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
    const a = fold(value.a);
    const b = fold(value.b);
    if (value.op === "pick") return pick(fold(value.test), a, b);
    if (value.op === "min" || value.op === "max") {
      const rising = a.range[1] <= b.range[0] ? [a, b] : b.range[1] <= a.range[0] ? [b, a] : [];
      const [kept, dropped] = value.op === "min" ? rising : rising.toReversed();
      if (kept && dropped && !canFault(dropped)) return kept;
    }
    return binary(value.op, a, b, faultOf(value));
  };

  const fold = (value: Value): Value<Bounded> => {
    if (value.op === "const") return fixed(value.value);
    const range = seen.get(value);
    if (!range) return fixed(0);
    const rebuilt = rebuild(value);
    return range[0] === range[1] && !canFault(rebuilt) ? fixed(range[0]) : withRange(rebuilt, range);
  };

  const foldStep = (step: Step): Step<Bounded>[] => {
    if (!reached.has(step)) return [];
    if (step.do === "roll" || step.do === "dice") {
      const [low, high] = seen.get(step)!;
      if (low === high) return [{ do: "set", variable: step.variable, value: fixed(low) }];
    }
    if (step.do !== "switch") return mapStep(step, fold, foldAll);
    const within = values.overall(step.subject)!;
    const clip = (ranges: Range[]) =>
      ranges.map((range) => overlap(range, within)).filter((range) => range !== undefined);
    const cases = step.cases
      .map(({ ranges, body }) => ({ ranges: clip(ranges), body }))
      .filter(({ ranges }) => ranges.length > 0);
    const covered = cases.flatMap(({ ranges }) => ranges).reduce((sum, [low, high]) => sum + high - low + 1, 0);
    return mapStep({ ...step, cases, isComplete: covered > within[1] - within[0] }, fold, foldAll);
  };

  const foldAll = (steps: Step[]): Step<Bounded>[] => steps.flatMap(foldStep);
  return mapProgram(program, foldAll);
}
