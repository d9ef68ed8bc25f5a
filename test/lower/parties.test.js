import { expect, test } from "vitest";
import { ask, odds, simulate, trace } from "../../src/index.js";
import { errorIn, fractionsOf, rulesOf } from "./helpers.js";

const COIN = ["fate lost", "rebirth:", "  mark died", "  if d2 == 1: end lost"];

test("a party of four in the vats is solved, as the binomial of one soul", async () => {
  const [one] = await ask("vats", "chance(alive) after 5");
  const [{ distribution }] = await ask(rulesOf('extends "vats"', "party 4"), "distribution(members(alive)) after 5", {
    method: "exact",
  });
  const binomial = [1, 4, 6, 4, 1].map((ways, left) =>
    expect.closeTo(ways * one.value ** left * (1 - one.value) ** (4 - left), 12),
  );
  expect(distribution.map(({ chance }) => chance)).toEqual(binomial);
});

test("members who share a roll are not independent, and those who are alike are sorted", async () => {
  const doom = ["party 3", ...COIN, "adventure:", "  if d2 == 1:", "    each member: end lost"];
  expect(await fractionsOf(doom, "chance(members(lost) == 3)", "chance(members(lost) == 1)")).toEqual(["1/2", "0"]);
  // Ten members with six levels each: 3,003 states in order, and 60 million out of it.
  const hits = ["party 10", "state level = 0", "adventure:", "  any member: level = min(5, level + 1)"];
  const [untouched] = await ask(rulesOf(hits), "mean(members(level == 0)) after 20");
  expect(untouched).toMatchObject({ method: "exact", value: expect.closeTo(10 * 0.9 ** 20, 12) });
});

test("the first seat is served first, and a member's name means a seat picked at random", async () => {
  const purse = [
    "party 4",
    "shared coins = 1",
    "adventure:",
    "  each member:",
    "    if coins > 0: mark paid",
    "    coins = 0",
  ];
  expect(await fractionsOf(purse, "chance(paid)", "mean(members(paid))", "chance(paid) after 2")).toEqual([
    "1/4",
    "1",
    "0",
  ]);
  const [rolled] = await ask(rulesOf(purse), "chance(paid)", { method: "simulate", souls: 10_000, threads: 1 });
  expect([rolled.low < 0.25, rolled.high > 0.25, rolled.population.of]).toEqual([true, true, "members"]);
});

test("a total counts every life in the seat, and a life reads only its own marks", async () => {
  const twice = [
    "party 2",
    "rebirth:",
    "  if died: mark stale",
    "  mark died",
    "adventure:",
    "  each member:",
    "    repeat 2: rebirth()",
  ];
  expect(
    await fractionsOf(
      twice,
      "mean(total(died)) after 3",
      "chance(stale)",
      "mean(lives) after 3",
      "chance(died) after 3",
    ),
  ).toEqual(["6", "0", "6", "1"]);
  const refilled = ["party 1", ...COIN, "adventure:", "  each member: rebirth()", "  recruit"];
  expect(
    await fractionsOf(refilled, "mean(total(lost)) after 4", "chance(lost) after 4", "mean(lives) after 2"),
  ).toEqual(["2", "0", "3/4"]);
});

test("a recruit takes the first free seat, even when all the others stay empty", async () => {
  const lines = ["party 3", "fate lost", "adventure:", "  each member: end lost", "  recruit"];
  expect(await fractionsOf(lines, "mean(members(alive)) after 3", "mean(members(total(lost) > 1)) after 3")).toEqual([
    "1",
    "1",
  ]);
});

test("the party stops when nobody is left, and an `end` outside any member ends them all", async () => {
  // The longer of two waits for a coin is 8/3 on average.
  expect(await fractionsOf(["party 2", ...COIN], "mean(adventures) ever", "mean(lives) ever")).toEqual(["8/3", "2"]);
  const wipe = ["party 3", "fate lost", "adventure:", "  if adventures == 2: end lost", "  mark camped"];
  expect(await fractionsOf(wipe, "mean(members(lost)) after 5", "mean(total(camped)) after 5")).toEqual(["3", "1"]);
});

test("members who cycle in step have no long run that is a product", async () => {
  const lines = ["party 2", "state side = 0", "rebirth: side = 1 - side"];
  expect(await fractionsOf(lines, "chance(members(side == 1) == 1) ever")).toEqual(["0"]);
});

test("an aim about one seat is played for the average, since no player knows the seat", async () => {
  const potion = [
    "party 2",
    "shared potions = 1",
    "fate lost",
    "rebirth:",
    "  choose drink in false, true if potions > 0 usually false",
    "  potions -= drink",
    "  if d2 == 1 and not drink: end lost",
  ];
  expect(
    await fractionsOf(potion, "highest chance(alive)", "highest chance(members(alive) == 2)", "chance(alive)"),
  ).toEqual(["3/4", "1/2", "1/2"]);
});

test("`odds`, the tally and the story know a party", async () => {
  const rules = rulesOf("party 2", "shared purse = 3", COIN);
  const glance = await odds(rules);
  expect(glance.filter(({ counted }) => counted === "all parties").map(({ label, value }) => [label, value])).toEqual([
    ["purse", 3],
    ["Members left", 1],
    ["Has lost someone", 0.75],
    ["Has lost everyone", 0.25],
  ]);
  const { seats, lives } = await simulate(rules, { lives: 1, souls: 1_000, threads: 1 });
  expect([seats, lives[0].marks.died, lives[0].alive + lives[0].fates.lost, lives[0].states.purse]).toEqual([
    2,
    2_000,
    2_000,
    { 3: 1_000 },
  ]);
  const story = trace(rules, { until: "members(lost) == 2" });
  expect(story.lives.at(-1).seats.map(({ fate }) => fate.name)).toEqual(["lost", "lost"]);
  expect(story.lives[1].events[0].text).toBe("seat 1: life 1 begins");
});

const PARTY = ["party 2", "state level = 1", "fate lost", "rebirth: pass"];
test.each([
  [[...PARTY, "adventure: level += 1"], /^5:12 `level` belongs to a member.*`each member:`/],
  [[...PARTY, "adventure: record r = lives"], /^5:23 `lives` belongs to a member/],
  [[...PARTY, "shared purse = level"], /^5:16 .*set up before any member/],
  [[...PARTY, "adventure: rebirth()"], /^5:12 .*none is meant here.*`each member:`/],
  [
    [...PARTY, "adventure:", "  each member:", "    any member: pass"],
    /^7:5 `any member` cannot be used while one member is acting/,
  ],
  [[...PARTY, "adventure:", "  mark hurt", "  each member: mark hurt"], /^7:21 `hurt` is made both for a member/],
  [[...PARTY, "adventure:", "  each member:", "    if lost: pass"], /^7:8 .*`members\(lost\)`/],
  [[...PARTY, "adventure:", "  each member: return"], /^6:16 `return` here could finish/],
  [[...PARTY, "adventure: record r = 1 / (members(alive) - 2)"], /^5:23 .*in adventure 1/],
  [["party 2", "rebirth: rebirth()"], /needs itself/],
  [["party 2", "adventure:", "  each member: rebirth()"], /^3:16 These rules have no `rebirth:`/],
  [["party 101", "rebirth: pass"], /^1:7 A party has 1 to 100 seats/],
  [["party d4", "rebirth: pass"], /^1:7 The number of seats must be a fixed number/],
  [["shared purse = 0", "rebirth: pass"], /^1:8 Only a party has `shared` state.*`party 4`/],
  [["adventure: pass"], /^1:1 Only a party has an `adventure:`/],
  [["rebirth: record r = members(alive)"], /^1:21 .*needs a party/],
  [
    ["party 100", "state skills[1000] = 0", "rebirth:", "  repeat 3: skills[d1000] += skills[d1000]"],
    /limit of 400,000 .* every seat/,
  ],
])("%j is refused with its place and its fix", async (lines, error) => {
  expect(await errorIn(lines)).toMatch(error);
});

test("none of the new words is reserved", async () => {
  const words =
    "deck party shared adventure adventures pool count matches only highest lowest draw put members break recruit shuffle each any member by of".split(
      " ",
    );
  for (const word of words) {
    const found = await Promise.all([
      fractionsOf(
        [`state ${word} = 2`, "rebirth:", `  ${word} += d2`, `  on ${word}:`, `    3: ${word} = 0`, "    else: pass"],
        `mean(${word})`,
      ),
      fractionsOf([`def ${word}(n): return 2 x n`, "rebirth:", `  ${word}(1)`, `  record r = ${word}(1)`], "mean(r)"),
      fractionsOf([`table ${word}:`, "  1: 2", "rebirth:", `  record r = ${word}(1)`], `mean(${word}(1))`),
      fractionsOf(
        [
          `param kin = ${word} in ${word}, elf`,
          "rebirth:",
          "  on kin:",
          `    ${word}: record r = 2`,
          "    elf: record r = 0",
        ],
        "mean(r)",
      ),
      fractionsOf(["rebirth:", `  let ${word} = 1`, `  for i in ${word}..2: record r = i`], "mean(r)"),
      fractionsOf([`fate ${word}`, "rebirth:", `  if lives == 2: end ${word}`], `mean(lives x ${word}) ever`),
    ]);
    expect(found.flat(), word).toEqual(Array(6).fill("2"));
  }
});
