import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { folder } from "../helpers.js";

const ROLLED = { method: "simulate" };

async function verdictOf(claim, options) {
  const home = folder({
    "a.rules": `fate f\nrebirth:\n  record r = d20\n  if d4 == 1: end f\n  if d1000 == 1: mark rare\nexpect ${claim}`,
  });
  return (await check(join(home, "a.rules"), options))[0].claims[0];
}

test.each([
  ["chance(f) is 1/4", "holds", "holds"],
  ["chance(f) is 25.00001%", "fails", "holds"],
  ["chance(f) is 25.3%", "fails", "fails"],
  ["chance(f) is 26% within 2%", "holds", "holds"],
  ["chance(f) is under 25%", "fails", "undecided"],
  ["chance(f) is over 24%", "holds", "holds"],
  ["chance(f) is between 25% and 30%", "holds", "undecided"],
  ["chance(rare) is 0", "fails", "fails"],
  ["chance(not rare) is 1", "fails", "fails"],
  ["chance(rare) is 0.1%", "fails", "fails"],
  ["chance(r > 20) is 0", "holds", "undecided"],
  ["mean(r) is 10.5", "holds", "holds"],
  ["mean(1000000 x (rare and r == 1)) is under 1", "fails", "fails"],
  ["median(r) is 10", "holds", "undecided"],
  ["mean(r given r > 20) is 3", "fails", "undecided"],
])("%s %s exactly, and %s by dice", async (claim, exactly, byDice) => {
  expect((await verdictOf(claim)).verdict).toBe(exactly);
  expect((await verdictOf(claim, { ...ROLLED, souls: 2 ** 25 })).verdict).toBe(byDice);
});

test("an infinite mean is over any number", async () => {
  const home = folder({
    "a.rules": "rebirth: pass\nexpect mean(lives) ever is over 100\nexpect mean(lives) ever is 100",
  });
  expect((await check(join(home, "a.rules")))[0].claims.map(({ verdict }) => verdict)).toEqual(["holds", "fails"]);
});

test("a near miss says what margin would pass, and that margin does", async () => {
  const miss = await verdictOf("chance(f) is 25.33%");
  expect(miss).toMatchObject({
    message: "The answer is exactly 25% (1/4).",
    hint: "It would pass with `within 0.33%`.",
    place: { line: 6 },
  });
  expect((await verdictOf("chance(f) is 25.33% within 0.33%")).verdict).toBe("holds");
  expect((await verdictOf("chance(r > 20) is 0", ROLLED)).hint).toMatch(/under/);
});
