import { binary, combine, constant, not, ONE, when } from "../../program/build.js";
import { overlap } from "../../program/passes/ranges.js";
import type { Bounded, Range, Step, StepOf, Value } from "../../program/program.js";
import { substitute } from "../../program/walk.js";
import { binsOf } from "../kernel/counters.js";
import { withHints } from "../kernel/shape.js";

/** A count with no more bins than this needs no windows; and windows may have no more than that. */
const BINS = { few: 512, most: 4_096 };

/**
 * A value that could be almost anything is mostly in a narrow window, where a histogram can count it. Gives the steps that
 * count the values in and out of windows around those `seen`, if that is worth it.
 */
export function inWindows(step: StepOf<"count">, seen: Range[], skipped: (body: Step[]) => Step): Step[] | undefined {
  const ranges = (step.values as Value<Bounded>[]).map(({ range }) => range);
  const windows = seen.map(([low, high], at): Range =>
    overlap(ranges[at]!, [2 * low - high - 16, 3 * high - 2 * low + 32])!,
  );
  if (binsOf(ranges) <= BINS.few || binsOf(windows) > Math.min(BINS.most, binsOf(ranges) / 2)) return undefined;
  const tests = step.values.flatMap((value, at) => [
    binary("le", constant(windows[at]![0]), value),
    binary("le", value, constant(windows[at]![1])),
  ]);
  const isOutside = binary("and", step.when, not(combine("and", tests)));
  return [withHints(step, { windows }), ...substitute(when(isOutside, [skipped([{ ...step, when: ONE }])]))];
}
