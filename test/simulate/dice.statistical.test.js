import { describe, expect, test } from "vitest";
import { ask, fromText, simulate, trace } from "../../src/index.js";
import { ALL_PASSES } from "../../src/simulate/plan.js";
import { expectFits } from "./chi-squared.js";
import { diceText, everyRoll, rollDice } from "../random/dice.js";

const rolling = (dice) => fromText(`rebirth: record result = ${dice}`);
const NO_PASSES = Object.fromEntries(Object.keys(ALL_PASSES).map((pass) => [pass, false]));

const FORMS = [
  ...[2, 3, 6, 7, 20, 100, 129, 255, 257, 1000, 20000].map((faces) => [1, faces]),
  [3, 6],
  [5, 6],
  [7, 3],
  [2, 100],
  [12, 2],
  [1, "66"],
  [1, "666"],
  [2, "66"],
  [4, "F"],
  [4, 6, "kh3"],
  [4, 6, "dl1"],
  [2, 20, "kl1"],
  [5, 6, "dh2"],
  [5, 6, "dl1", "dh1"],
  [3, 6, "kh5"],
  [3, 6, "dl3"],
  [6, 4, "kl2"],
  [2, 6, "!"],
  [2, 6, "!!"],
  [3, 6, "!", "kh2"],
  [3, 6, "!!", "kh2"],
  [3, 6, "kh2", "!"],
  [3, 6, "!", "dl1"],
  [1, "66", "!"],
  [2, 6, "ro<=2"],
  [2, 6, "rr<=2"],
  [2, 6, "ro1"],
  [2, 6, "rr3"],
  [2, 6, "rr>=5"],
  [4, 6, "ro1", "kh3"],
  [4, 6, "kh3", "ro1"],
  [2, "F", "rr-1"],
  [1, "66", "rr<=21"],
  [5, 10, "cs>=8"],
  [4, 6, "cs<=2"],
  [3, 6, "!", "cs>=5"],
  [4, 6, "kh2", "cs=6"],
  [4, "F", "kh2"],
];

describe.each(
  FORMS.map(([count, faces, ...modifiers]) => [diceText(count, faces, modifiers), count, faces, modifiers]),
)("%s", (text, count, faces, modifiers) => {
  const truth = new Map();
  const lost = everyRoll(
    (roll) => rollDice(count, faces, modifiers, roll),
    (value, chance) => truth.set(value, chance + (truth.get(value) ?? 0)),
    3e-8,
  );

  test("is solved to its true distribution", async () => {
    const [{ distribution }] = await ask(rolling(text), "distribution(result)", { method: "exact" });
    const solved = new Map(distribution.map(({ value, chance }) => [value, chance]));
    const apart = [...new Set([...truth.keys(), ...solved.keys()])].reduce(
      (sum, value) => sum + Math.abs((solved.get(value) ?? 0) - (truth.get(value) ?? 0)),
      0,
    );
    expect(apart).toBeLessThan(lost + 1e-10);
  });

  test.each([
    ["on", ALL_PASSES],
    ["off", NO_PASSES],
  ])("is rolled fairly, with the passes %s", async (_, passes) => {
    const tally = await simulate(rolling(text), { lives: 1, souls: 500_000, threads: 1, passes });
    expectFits(tally.lives[0].records.result, truth);
  });
});

test("faces that differ by lane stay fair, where a third of all draws must be rejected", async () => {
  // 65,536 / 26,000 is about 2.5, so without rejection alternate faces would come up half as often again.
  const system = fromText(
    "rebirth:\n  let big = d2 == 1\n  let result = d(7 + 25993 x big)\n  if big: record large = result\n  else: record small = result",
  );
  const { records } = (await simulate(system, { lives: 1, souls: 4e6 })).lives[0];
  const uniform = (faces) => new Map(Array.from({ length: faces }, (_, side) => [side + 1, 1 / faces]));
  expectFits(records.large, uniform(26000));
  expectFits(records.small, uniform(7));
});

test("a die of 1,610,612,736 faces is fair", async () => {
  // Without rejection, one face in three would come up two thirds as often as the others.
  const { records } = (await simulate(rolling("d1610612736 mod 3"), { lives: 1, souls: 1e6 })).lives[0];
  expectFits(records.result, new Map([0, 1, 2].map((value) => [value, 1 / 3])));
});

test("trace rolls the same dice", () => {
  const [system, counts, truth] = [rolling("3d4kh2"), {}, new Map()];
  everyRoll(
    (roll) => rollDice(3, 4, ["kh2"], roll),
    (value, chance) => truth.set(value, chance + (truth.get(value) ?? 0)),
  );
  for (let seed = 0; seed < 3000; seed++) {
    const [, value] = /= (\d+)/.exec(trace(system, { seed, lives: 1 }).lives[1].events.at(-1).text);
    counts[value] = (counts[value] ?? 0) + 1;
  }
  expectFits(counts, truth);
});

test.each([2, 3, 6, 7, 10, 100, 641, -3])("division by %i rounds down over a whole range", async (divisor) => {
  for (const [faces, shift] of [
    [400, 90],
    [30000, 15000],
    [30000, 0],
    [2e9, 1e9],
  ]) {
    const text = `rebirth:\n  let n = d(${faces}) - ${shift}\n  record rest = n - n / ${divisor} x ${divisor}\n  record same = rest == n mod ${divisor}`;
    const { records } = (await simulate(fromText(text), { lives: 1, souls: 300_000, threads: 1 })).lives[0];
    expect(records.same).toEqual({ 1: 300_000 });
    expect(Object.keys(records.rest).filter((rest) => !(rest / divisor >= 0 && rest / divisor < 1))).toEqual([]);
  }
});
