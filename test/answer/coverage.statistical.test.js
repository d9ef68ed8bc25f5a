import { expect, test } from "vitest";
import { ask, fromText } from "../../src/index.js";

const SEEDS = 2000;
/** 95%, less three standard errors of a count over this many seeds. */
const leastCoverage = (seeds) => 0.95 - 3 * Math.sqrt((0.95 * 0.05) / seeds);

const system = fromText(`
fate out
rebirth:
  let luck = d1000
  record even = d20
  record bell = 3d6
  record prize = d6 + 2000 x (luck == 1)
  if luck <= 2: mark rare
  if luck <= 20: record few = d10
  if d4 == 1: end out
`);

// Each truth is worked out by hand from the dice.
const TRUTHS = [
  ["chance(out)", 1 / 4],
  ["chance(rare)", 2 / 1000],
  ["chance(not rare)", 998 / 1000],
  ["chance(few > 7)", 3 / 10],
  ["mean(bell)", 10.5],
  ["mean(few)", 5.5],
  ["mean(prize)", 5.5],
  ["mean(even / 8 given bell > 15)", 21 / 16],
  ["sd(bell)", Math.sqrt(8.75)],
  ["sd(prize)", Math.sqrt(35 / 12 + 4e6 * 0.001 * 0.999)],
  ["sd(out)", Math.sqrt(3 / 16)],
  ["median(even)", 10],
  ["quantile(90%, bell)", 14],
  ["quantile(99.8%, prize)", 6],
  ["chance(lives > 3) ever", 27 / 64],
  ["mean(lives) ever", 4],
  ["sd(lives) ever", Math.sqrt(12)],
  ["median(lives) ever", 3],
];

const covers = ({ low = -Infinity, high = Infinity }, truth) => low <= truth + 1e-12 && truth - 1e-12 <= high;

async function coverage(truths, seeds, options) {
  const [hits, widths] = [truths.map(() => 0), truths.map(() => 0)];
  for (let seed = 1; seed <= seeds; seed++) {
    const answers = await ask(
      system,
      truths.map(([question]) => question),
      { method: "simulate", threads: 1, seed, ...options },
    );
    answers.forEach((answer, index) => {
      hits[index] += covers(answer, truths[index][1]) / seeds;
      widths[index] += (answer.high - answer.low) / seeds;
    });
  }
  truths.forEach(([question], index) => expect(hits[index], question).toBeGreaterThanOrEqual(leastCoverage(seeds)));
  return Object.fromEntries(truths.map(([question], index) => [question, widths[index]]));
}

test("95% intervals cover the truth, and are no wider than they need be", async () => {
  const widths = await coverage(TRUTHS, SEEDS, { souls: 1500 });
  expect(widths["chance(out)"]).toBeLessThan(1.05 * 2 * 1.96 * Math.sqrt(3 / 16 / 1500));
  expect(widths["mean(bell)"]).toBeLessThan(1.1 * 2 * 1.96 * Math.sqrt(8.75 / 1500));
});

test("so do those of runs that are cut off", async () => {
  await coverage(TRUTHS.slice(-4), 500, { souls: 1500, maxLives: 12 });
});

test("so do those of runs that stop on a precision", async () => {
  // Near the width at which the first look only just suffices, where stopping could bias the result.
  const widths = await coverage([TRUTHS[0]], SEEDS, { precision: 0.00666 });
  expect(widths["chance(out)"]).toBeLessThanOrEqual(2 * 0.00666);
  await coverage([TRUTHS[6]], SEEDS / 2, { precision: 1 });
});
