import fc from "fast-check";
import { expect, test } from "vitest";
import { ask, fromText, simulate } from "../../src/index.js";
import { eachStep, stepsOf } from "../../src/program/walk.js";
import { listItemsIn } from "../../src/simulate/kernel/lists.js";
import { hintsOf } from "../../src/simulate/kernel/shape.js";
import { prepare } from "../../src/simulate/layout/prepare.js";
import { ALL_PASSES } from "../../src/simulate/plan.js";
import { lowered } from "../program/helpers.js";
import { isPlausible } from "../random/dice.js";
import { DIGEST, unevenRules } from "../random/uneven.js";

const RUNS = Number(process.env.FUZZ_RUNS ?? 40);
const SEED = Number(process.env.FUZZ_SEED ?? 1);
/** Not a whole number of vectors, and enough that no outcome of 512 is missed. */
const SOULS = 20_011;
const LIVES = 4;

const off = (...passes) => Object.fromEntries(Object.keys(ALL_PASSES).map((pass) => [pass, !passes.includes(pass)]));
const PASSES = [
  off(),
  off(),
  off("narrowLanes"),
  off("listsInPlace"),
  off("relaxedSimd", "diceStreams"),
  off("queues"),
];

/** The ways in which the kernel would run some rules. */
function waysIn(text, passes) {
  const { program } = prepare({ program: lowered(text).program, lives: LIVES, byLife: [] }, passes);
  const ways = new Set();
  eachStep(stepsOf(program), (step) => hintsOf(step).way && ways.add(`${hintsOf(step).way} ${step.do}`));
  const variables = program.variables.map((_, variable) => variable);
  return listItemsIn(program.life, variables).size > 0 ? ways.add("list in place") : ways;
}

test("queues and lists in place give each soul what it would get alone", async () => {
  const seen = new Map();
  const property = fc.asyncProperty(unevenRules, fc.constantFrom(...PASSES), async (rules, passes) => {
    const options = { method: "simulate", souls: SOULS, threads: 1, passes };
    const [{ distribution }] = await ask(fromText(rules.text), `distribution(${DIGEST}) after ${LIVES}`, options);
    const spread = rules.spreadAfter(LIVES);
    expect(distribution.map(({ value }) => value)).toEqual([...spread.keys()].toSorted((a, b) => a - b));
    expect(
      distribution.filter(({ value, chance }) => !isPlausible(chance * SOULS, SOULS, spread.get(value), 0)),
    ).toEqual([]);
    for (const way of waysIn(rules.text, passes)) seen.set(way, (seen.get(way) ?? 0) + 1);
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
  for (const way of ["queued block", "queued loop", "skipped block", "list in place"])
    expect(seen.get(way), way).toBeGreaterThan(2);
});

test.each([ALL_PASSES, off("queues")])("a value far outside those that are usual is still counted", async (passes) => {
  const rules =
    "state gold = 0\nstate luck = 0\nrebirth:\n  luck = d3\n  gold = d6\n  if d1000 == 1: gold = 20000 x (d3 - 2) + 9";
  const { lives } = await simulate(fromText(rules), { souls: 600_000, lives: 2, threads: 1, passes });
  const { gold, luck } = lives[1].states;
  expect(
    Object.keys(gold)
      .map(Number)
      .toSorted((a, b) => a - b),
  ).toEqual([-19_991, 1, 2, 3, 4, 5, 6, 9, 20_009]);
  for (const value of [-19_991, 9, 20_009]) expect(isPlausible(gold[value], 600_000, 1 / 3000, 0)).toBe(true);
  for (const histogram of [gold, luck]) expect(Object.values(histogram).reduce((a, b) => a + b)).toBe(600_000);
});

test("a loop that only a rare soul never leaves is that loop's error", async () => {
  const rules =
    "state n = 0\nrebirth:\n  let isStuck = d20000 == 1\n  while isStuck or d2 == 1:\n    n = (n + 3 x d6 + d8 x d4) mod 50";
  await expect(simulate(fromText(rules), { souls: 200_000, lives: 2, threads: 1 })).rejects.toThrow(
    /rules:4:3[^]*100,000/,
  );
});

test("relaxed instructions change no count", async () => {
  const tallyBy = async (passes) =>
    (await simulate("bench/campaign.rules", { souls: 30_001, lives: 6, threads: 1, passes })).lives;
  expect(await tallyBy(off("relaxedSimd"))).toEqual(await tallyBy(ALL_PASSES));
});
