import { describe, expect, test } from "vitest";
import { judgeExpectations } from "../../src/check/expectations.js";
import { ask, fromText, odds, tune } from "../../src/index.js";

const RULES = `param faces = 2 in 2..6\nparam pay = 1 in 1..3\nstate gold = 0\nstate hurt = false\nfate gone
rebirth:\n  gold += pay\n  record took = pay\n  if d4 == 1: hurt = true\n  if d(faces) == 1: end gone\n`;
const COIN = fromText(RULES);
const near = (value) => expect.closeTo(value, 12);

test("a range of horizons gives an answer for each, also for an aim", async () => {
  expect(
    (await ask(COIN, ["chance(alive) after 0..2", "chance(gone)"])).map(({ question, value }) => [question, value]),
  ).toEqual([
    ["chance(alive) after 0", 1],
    ["chance(alive) after 1", 1 / 2],
    ["chance(alive) after 2", 1 / 4],
    ["chance(gone)", 1 / 2],
  ]);
  const choosing = fromText("fate gone\nrebirth:\n  choose safe usually false\n  if d(2 + 2 x safe) == 1: end gone");
  expect((await ask(choosing, "highest chance(alive) after 1..2")).map(({ value }) => value)).toEqual([3 / 4, 9 / 16]);
});

test.each([
  ["chance(alive) after 3..1", "runs backwards"],
  ["chance(alive) after 1-3", "Write a range as `after 1..10`"],
  ["chance(alive) after 1..100001", "The limit is 100,000"],
])("%s is refused", (question, message) => expect(ask(COIN, question)).rejects.toThrow(message));

test("`odds` looks at the long run", async () => {
  const found = Object.fromEntries(
    (await odds(COIN, { lives: "ever" })).map(({ question, value }) => [question, value]),
  );
  // Unhurt to the end: 3/8 ends so in each life, and 3/8 goes on so.
  expect(found).toEqual({
    "chance(alive) ever": 0,
    "chance(gone) ever": 1,
    "mean(gold) ever": near(2),
    "chance(hurt) ever": near(1 - 3 / 5),
    "mean(total(took)) ever": near(2),
  });
});

describe("a claim about two answers", () => {
  const verdictsOf = async (claim, options = {}) =>
    (await judgeExpectations(fromText(`${RULES}expect ${claim}`), 1e-6, options)).map(({ verdict }) => verdict);

  test.each([
    ["chance(gone) with faces = 4 is under chance(gone)", ["holds"]],
    ["chance(gone) with faces = 4 is over chance(gone)", ["fails"]],
    ["chance(gone) is under chance(alive)", ["fails"]],
    ["chance(gone) is chance(alive)", ["holds"]],
    ["chance(gone) with faces = 5 is chance(gone) with faces = 6 within 4%", ["holds"]],
    ["chance(gone) with faces = 5 is chance(gone) with faces = 6 within 3%", ["fails"]],
    ["mean(gold) after 2 is over mean(gold)", ["holds"]],
    ["chance(alive) after 1..3 is over chance(hurt) after 1..3", ["holds", "fails", "fails"]],
    ["chance(gone) after 1..3 is under 80%", ["holds", "holds", "fails"]],
  ])("%s", async (claim, verdicts) => expect(await verdictsOf(claim)).toEqual(verdicts));

  test("is never decided by the luck of the dice", async () => {
    const rolled = { method: "simulate", souls: 50_000 };
    expect(await verdictsOf("chance(gone) is under chance(alive)", rolled)).toEqual(["undecided"]);
    expect(await verdictsOf("chance(gone) with faces = 4 is under chance(gone)", rolled)).toEqual(["holds"]);
    expect(await verdictsOf("chance(gone) with faces = 4 is chance(gone)", rolled)).toEqual(["fails"]);
  });
});

test.each([
  [["chance(gone) is lowest"], { faces: 6, pay: 1 }],
  [["chance(alive) after 60 is lowest", "mean(gold) is highest"], { faces: 2, pay: 3 }],
  [["chance(alive) after 60 is highest", "chance(gone) is over 24%"], { faces: 4, pay: 1 }],
  [["chance(gone) is under chance(hurt)"], { faces: 5, pay: 1 }],
])("tuning for %j", async (goals, settings) => {
  expect((await tune(COIN, goals, { threads: 1 })).candidates[0]).toMatchObject({ settings, met: true });
});
