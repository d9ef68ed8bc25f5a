import { sum } from "simple-statistics";
import { numberIn } from "../program/build.js";
import { diceRange } from "../program/dice.js";
import type { Range, Step, StepOf } from "../program/program.js";
import { bodiesOf, valuesOf } from "../program/walk.js";
import { Budget, unlessTooBig } from "./budget.js";
import { BUDGETS } from "./costs.js";
import { contextFor } from "./propagator.js";
import { DOUBLES } from "./weights.js";

// Splits the dice of some steps into a few cases, each with a range for every roll.

const MOST_CASES = 400;
/** A roll with more totals than this has them in bands. */
const MOST_TOTALS = 100;

interface Band {
  range: Range;
  chance: number;
}

export interface RollBands {
  roll: Step;
  bands: Band[];
}

export interface RollCase {
  rolls: Map<Step, Range>;
  chance: number;
}

/** Where `size` totals are split: after each if they are few, and otherwise into bands that double in width from each end. */
function edgesOf(size: number): number[] {
  if (size <= MOST_TOTALS) return Array.from({ length: size + 1 }, (_, edge) => edge);
  const widths = Array.from({ length: Math.floor(Math.log2(size)) }, (_, power) => 2 ** power);
  return [...new Set([0, ...widths, ...widths.map((width) => size - width), size])].toSorted((a, b) => a - b);
}

const between = (edges: number[], band: (from: number, to: number) => Band) =>
  edges.slice(1).map((to, index) => band(edges[index]!, to));

/** Nothing unless the dice are fixed, and their odds are cheap to work out. */
function bandsOf(roll: StepOf<"roll" | "dice">): Band[] | undefined {
  const numbers = valuesOf(roll).map(numberIn);
  if (!numbers.every((number) => number !== undefined)) return undefined;
  const [count, faces] = numbers as [number, number];
  if (count < 1 || faces < 1) return undefined;
  if (roll.do === "roll" && count === 1)
    return between(edgesOf(faces), (from, to) => ({ range: [from + 1, to], chance: (to - from) / faces }));

  const odds = unlessTooBig(() => contextFor(DOUBLES, new Budget(BUDGETS.oneRoll)).dice.of(roll, numbers));
  if (!odds) return undefined;
  const { values, chances, cut } = odds;
  const bands = between(edgesOf(values.length), (from, to) => ({
    range: [values[from]!, values[to - 1]!],
    chance: sum(chances.slice(from, to)),
  }));
  if (roll.do === "dice" && cut > 0)
    bands.push({ range: diceRange(roll, (value) => [numberIn(value)!, numberIn(value)!]), chance: cut });
  return bands;
}

/** The rolls that are made at most once in `steps`, so none in a loop. */
export function singleRolls(steps: Step[]): RollBands[] {
  return steps.flatMap((step) => {
    if (step.do === "loop") return [];
    if (step.do !== "roll" && step.do !== "dice") return bodiesOf(step).flatMap(singleRolls);
    const bands = bandsOf(step);
    return bands ? [{ roll: step, bands }] : [];
  });
}

/** Only the first band, the last, and all the rest as one. More rolls then fit into the cases. */
export function coarsened({ roll, bands }: RollBands): RollBands {
  if (bands.length <= 3) return { roll, bands };
  const middle = bands.slice(1, -1);
  const range: Range = [middle[0]!.range[0], middle.at(-1)!.range[1]];
  return { roll, bands: [bands[0]!, { range, chance: sum(middle.map(({ chance }) => chance)) }, bands.at(-1)!] };
}

/** Every combination of the bands of the first rolls, of as many as keep the cases few. */
export function casesOf(rolls: RollBands[]): RollCase[] {
  let cases: RollCase[] = [{ rolls: new Map(), chance: 1 }];
  for (const { roll, bands } of rolls) {
    if (cases.length * bands.length > MOST_CASES) break;
    cases = cases.flatMap((one) =>
      bands.map(({ range, chance }) => ({ rolls: new Map(one.rolls).set(roll, range), chance: one.chance * chance })),
    );
  }
  return cases;
}
