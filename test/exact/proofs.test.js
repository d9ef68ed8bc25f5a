import { describe, expect, test } from "vitest";
import { ask, check, fromText } from "../../src/index.js";
import { faultFile } from "../helpers.js";
import { judged, verdictOf } from "../check/helpers.js";

const one = async (rules, question, options) => (await ask(fromText(rules), question, options))[0];

describe("0 and 100% mean impossible and certain", () => {
  test("so a 1 in 2 billion chance is neither", async () => {
    expect((await check(faultFile("not-zero")))[0].claims.map(({ verdict }) => verdict)).toEqual(["fails", "fails"]);
  });

  test.each([
    ["if 30d6 == 30: end gone", "chance(gone) is 0", "fails"],
    ["if 30d6 == 30: end gone", "chance(alive) is 100%", "fails"],
    ["if 30d6 == 30: end gone", "chance(gone) is over 0", "holds"],
    ["if 30d6 == 30: end gone", "chance(alive) is under 100%", "holds"],
    ["if 30d6 == 30: end gone", "chance(gone) is 1e-10", "fails"],
    ["if 30d6 == 30: end gone", "chance(gone) is 0 within 1e-9", "holds"],
    ["if 500d6 == 500: end gone", "chance(gone) is 0", "fails"],
    ["if d6! == 6: end gone", "chance(gone) is 0", "holds"],
    ["if d6! == 6: end gone", "chance(alive) after 5 is 100%", "holds"],
    ["if d6! == 6: end gone", "chance(gone) ever is 0", "holds"],
    ["if d6! + 1 == 13: end gone", "chance(gone) is over 0", "fails"],
    ["record r = d6!", "chance(r == 6) after 3 is 0", "holds"],
    ["record r = 2d6!", "chance(r >= 2) is 100%", "holds"],
    ["hp -= d6!", "chance(hp == 4) is 0", "holds"],
    ["hp -= d6!\n  if hp <= 0: end gone", "chance(gone) ever is 100%", "holds"],
    ["hp -= d6!\n  if hp <= 0: end gone", "chance(alive) after 10 is 0", "holds"],
    ["let r = d6\n  hp = r\n  while r == 6:\n    r = d6\n    hp += r", "chance(hp == 12) is 0", "holds"],
    ["if d6! == 601: end gone", "chance(gone) is 0", "undecided"],
    ["record r = d6!", "chance(r < 1000) is 100%", "undecided"],
    ["if d6! > 500: hp = 0\n  elif hp == 0: end gone", "chance(gone) after 2 is 0", "undecided"],
  ])("%j: %s %s", async (life, claim, verdict) => {
    expect(await verdictOf(`state hp = 10\nfate gone\nrebirth:\n  ${life}`, claim)).toBe(verdict);
  });
});

describe("proofs of how soon a soul ends", () => {
  // Each chance is counted by hand, and the mean of the wait is 1 over it.
  test.each([
    ["d6! >= 7", 1 / 6],
    ["d6! >= 19", 1 / 216],
    ["4d6kh3 < 8", 74 / 1296],
    ["5d10cs>=8 == 0", 0.7 ** 5],
    ["2d100 < 30", (28 * 29) / 2 / 10_000],
    ["d20 + d20 + d20 < 10", 84 / 8000],
    ["d20 - d20 - d20 > 15", 10 / 8000],
  ])("are found for an end on %s", async (test, chance) => {
    const claims = [`mean(lives) ever is ${(1 / chance).toFixed(6)} within 0.00001`, "chance(dead) ever is 100%"];
    const verdicts = await judged(`fate dead\nrebirth:\n  if ${test}: end dead`, claims);
    expect(verdicts.map(({ verdict }) => verdict)).toEqual(["holds", "holds"]);
  });
});

test("a walk between two walls is proved to end at one of them", async () => {
  const rules = "rebirth:\n  let hp = 3\n  while hp > 0 and hp < 6:\n    hp += 2 * d2 - 3\n  record h = hp";
  const verdicts = await judged(rules, [
    "chance(h == 2) is 0",
    "chance(h == 0 or h == 6) is 100%",
    "chance(h == 6) is 0",
  ]);
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["holds", "holds", "fails"]);
});

test("a quantile far out in the tail keeps its digits", async () => {
  // 2^-44 is the first power below 1e-13, and 6^-15 * 2/6 the first tail of d6! below 1e-12.
  const coin = "fate dead\nrebirth:\n  if d2 == 1: end dead";
  expect((await one(coin, "quantile(99.99999999999%, lives) after 100")).value).toBe(44);
  expect((await one(coin, "quantile(99.99999999999%, lives) ever")).value).toBe(44);
  expect((await one("rebirth:\n  record x = d6!", "quantile(99.9999999999%, x)")).value).toBe(94);
  expect((await one("rebirth:\n  record x = -d6!", "quantile(0.0000000001%, x)")).value).toBe(-94);
  expect((await one("rebirth:\n  record x = d1000", "quantile(99.9%, x)")).value).toBe(999);
});
