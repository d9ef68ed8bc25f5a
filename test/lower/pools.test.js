import { expect, test } from "vitest";
import { ask, lint, trace } from "../../src/index.js";
import { errorIn, fractionsOf, rulesOf } from "./helpers.js";

const meanOf = async (value, ...lines) => (await fractionsOf([...lines, `rebirth: record r = ${value}`], "mean(r)"))[0];

// Counted by hand.
test.each([
  ["max(pool(2d6))", "161/36"],
  ["pool(3d6)[2]", "7/2"],
  ["matches(pool(3d6)) == 1", "5/9"],
  ["sum(pool(4d6kh3))", "15869/1296"],
  ["sum(lowest(1, only(pool(2d4) >= 3)))", "41/16"],
  ["count(pool(2d6 + 1, d66, 3d6cs>=4, 2d8))", "5"],
  ["count(pool(4d6ro1) == 1)", "1/9"],
  ["count(pool(3d6rr<=2) >= 5)", "3/2"],
  ["count(pool(2d6) >= d6) == 2", "91/216"],
  ["max(pool()) + min(pool()) + matches(pool()) + sum(only(pool(d6) > 6))", "0"],
  ["max(pool(2dF, -1))", "4/9"],
  ["3d{1..4, 10}", "12"],
  ["2d{0, 0, 1, 3}kh1", "13/8"],
  ["2d6kh(lives)", "161/36"],
  ["3d6cs>=(lives + 4)", "1"],
])("%s has the mean %s", async (value, mean) => {
  expect(await meanOf(value)).toBe(mean);
});

test("a setting that is just dice is split, and one that is more is not", async () => {
  expect(await meanOf("count(pool(a, b, c))", "param a = 3d6", "param b = a", "param c = 2d6 + 1")).toBe("7");
});

test("large pools are folded over their faces", async () => {
  const solved = async (lines, question) => (await ask(rulesOf(lines), question))[0];
  // From icepool.
  expect(await solved("rebirth: record alike = matches(pool(80d10))", "mean(alike)")).toMatchObject({
    method: "exact",
    value: expect.closeTo(12.608108852300061, 10),
  });
  const hand = [
    "deck cards:",
    "  1-13: 8",
    "rebirth:",
    "  let hand = draw(cards, 30)",
    "  record pips = sum(hand)",
    "  record alike = matches(hand)",
  ];
  expect(await solved(hand, "chance(pips >= 220 and alike >= 5)")).toMatchObject({
    method: "exact",
    value: expect.closeTo(0.15136620180001553, 12),
  });
  // Each die explodes a fifth of a time on average, and then stops on 1 to 5.
  const exploding = [
    "state target = 5",
    "rebirth:",
    "  let dice = pool(20d6!)",
    "  record net = count(dice >= target) - count(dice == 1)",
  ];
  expect(await solved(exploding, "mean(net)")).toMatchObject({ method: "exact", value: expect.closeTo(4, 10) });
});

test("kinds of card that nothing tells apart are one kind", async () => {
  // The first of k marked cards among n comes at (n + 1) / (k + 1) on average.
  const faces = ["deck cards:", "  1-13: 4", "fate dead", "rebirth:", "  if draw(cards) >= 11: end dead"];
  expect(await fractionsOf(faces, "mean(lives) ever", "mean(count(cards == 13)) ever")).toEqual(["53/13", "11/3"]);
  const rows = Array.from(
    { length: 22 },
    (_, card) => `    ${card}: ${card === 13 ? "end dead" : `mark card_${card}`}`,
  );
  const tarot = ["deck trumps:", "  0-21: 1", "fate dead", "rebirth:", "  on draw(trumps):", ...rows];
  expect(await fractionsOf(tarot, "mean(lives) ever", "mean(total(card_4)) ever")).toEqual(["23/2", "1/2"]);
});

test("kinds of card that only look alike are kept apart", async () => {
  const wheel = [
    "deck trumps:",
    "  doom: 1",
    "  wheel: 1",
    "  blank: 8",
    "fate dead",
    "rebirth:",
    "  on draw(trumps):",
    "    doom: end dead",
    "    wheel: shuffle trumps",
    "    blank: pass",
  ];
  // The first of the two comes at 11/3 on average, and half the time all begins again.
  expect(await fractionsOf(wheel, "mean(lives) ever")).toEqual(["22/3"]);
  const lower = ["deck cards:", "  1-6: 1", "rebirth: put(cards, min(draw(cards), draw(cards)))"];
  // The 3 is lost if it is drawn with the 1 or the 2.
  expect(await fractionsOf(lower, "chance(count(cards == 3) == 0)")).toEqual(["2/15"]);
});

test("a list is not sorted if its loop also changes one item by number", async () => {
  const blood = [
    "state blood[3] = d4",
    "rebirth:",
    "  for i in 1..3:",
    "    if blood[i] < blood[1]:",
    "      blood[i] += 1",
    "      blood[1] -= 1",
  ];
  expect(await fractionsOf(blood, "mean(blood[1])")).toEqual(["59/32"]);
});

test("a draw that a test of the count guards is proved safe", async () => {
  const rules = rulesOf(
    "deck cards:",
    "  -2, +1, 2-60: 3",
    "state score = 0",
    "rebirth:",
    "  if count(cards) < 3: shuffle cards",
    "  score = max(draw(cards, 2)) + draw(cards)",
  );
  expect((await lint(rules)).findings.map(({ kind }) => kind)).toEqual(["endless"]);
});

test("the items of a list that the rules treat alike are sorted", async () => {
  // Twelve items of 0 to 3 make 455 states in order, and 16 million out of it. Each is hit 1 time in 12.
  const wounds = ["state wounds[12] = 0", "rebirth:", "  let part = d12", "  wounds[part] = min(3, wounds[part] + 1)"];
  const [untouched] = await ask(rulesOf(wounds), "mean(count(wounds == 0)) after 25");
  expect(untouched).toMatchObject({ method: "exact", value: expect.closeTo(12 * (11 / 12) ** 25, 12) });
  const [best] = await ask(rulesOf("state scores[10] = d6", "rebirth: pass"), "chance(max(scores) == 6)");
  expect(best).toMatchObject({ method: "exact", value: expect.closeTo(1 - (5 / 6) ** 10, 12) });
});

test("`break` leaves the innermost loop, and a two-way table takes the most exact row", async () => {
  const loops = [
    "state n = 0",
    "rebirth:",
    "  repeat 3:",
    "    for i in 1..500:",
    "      if i > 2: break",
    "      n += i",
  ];
  expect(await fractionsOf(loops, "mean(n)")).toEqual(["9"]);
  const grid = ["table grid:", "  1 by 1: 0", "  1 by else: 1", "  2+ by 2: 10", "  else: 100"];
  expect(await meanOf("grid(d2, d2)", ...grid)).toBe("111/4");
});

const DECK = ["deck cards:", "  1-2: 1"];
test.each([
  [["state dice = pool(2d6)", "rebirth: pass"], /^1:14 State cannot hold a pool\..*`sum\(pool\(2d6\)\)`/],
  [["rebirth: record r = pool(2d6)"], /^1:21 `pool\(2d6\)` is a pool of dice.*with `sum`/],
  [["rebirth: record r = pool(2d6) >= 5"], /^1:21 .* is a pool of dice/],
  [["rebirth: record r = count(2d6 >= 5)"], /^1:27 `2d6` is one value.*`pool\(2d6\)`/],
  [["rebirth: record r = max(2d6)"], /`2d6kh1` or `max\(pool\(2d6\)\)`/],
  [["rebirth: record r = sum(highest(pool(3d6), 2))"], /takes the number first/],
  [["rebirth: record r = pool(2d6)[3]"], /^1:21 .*die 3 of a pool of 2/],
  [["rebirth:", "  let p = pool(d6)", "  p += 1"], /^3:3 .*replaced whole.*`p = pool\(p, d6\)`/],
  [["rebirth:", "  let p = pool(d6)", "  p = 3"], /^3:7 `3` is one value/],
  [["rebirth: record r = count(pool(101d1000))"], /limit of 100 dice/],
  [["rebirth: record r = count(pool(9000d6, 9000d6))"], /18000 dice; the limit is 10,000/],
  [["rebirth: record r = 3d6kh(d2)"], /^1:26 A modifier's number cannot roll dice/],
  [["state n = 101", "rebirth: record r = 300d6kh(n)"], /sets aside more than the limit of 100/],
  [["rebirth: record r = d{1..1001}"], /up to 1,000 faces/],
  [["rebirth: record r = d{2, 2}!"], /can never stop/],
  [["rebirth: break"], /^1:10 This `break` is in no loop/],
  [["def out(): break", "rebirth:", "  repeat 2: out()"], /^1:12 This `break` is in no loop/],
  [["rebirth: record r = 3 in plain, critical"], /^1:21 `r` cannot be `3`.*plain, critical/],
  [["rebirth:", "  on d2 by d2:", "    1-2 by 1: pass", "    2 by 1-2: pass"], /^4:5 .*both cover 2 by 1/],
  [["rebirth:", "  on d2 by d2:", "    1-2 by 1: pass", "    1 by 2: pass"], /^2:3 No row .* covers 2 by 2/],
  [["rebirth:", "  on d2:", "    1-2 by 1: pass"], /^3:5 This row has two sides/],
  [["rebirth:", "  on d2 by d2:", "    1-2: pass"], /^3:5 .*needs both sides.*`1-2 by else:`/],
  [
    [...DECK, "rebirth: record r = draw(cards) + draw(cards) + draw(cards)"],
    /^3:49 `cards` has no card left.*`shuffle cards`/,
  ],
  [[...DECK, "rebirth: record r = sum(draw(cards, 3))"], /^3:25 `cards` has 2 cards left, too few to draw 3/],
  [[...DECK, "rebirth: put(cards, 3)"], /^3:10 `cards` has no card 3/],
  [[...DECK, "rebirth: cards = 1"], /^3:10 .*`draw`, `put` and `shuffle`/],
  [[...DECK, "rebirth: record r = cards"], /^3:21 `cards` is a deck/],
  [[...DECK, "rebirth: shuffle(cards)"], /^3:10 `shuffle` takes no brackets/],
  [["state n = 1", "rebirth: shuffle n"], /^2:18 `n` is not a deck/],
  [["deck cards:", "  joker: 2", "  1-13: 4", "rebirth: pass"], /^3:3 .*all names, or all numbers/],
  [["deck cards:", "  1-3: 2", "  3: 1", "rebirth: pass"], /^3:3 The card 3 is listed twice/],
  [["deck cards:", "  1-201: 1", "rebirth: pass"], /up to 200 kinds/],
  [["deck cards:", "  1-2: 5001", "rebirth: pass"], /10,002 cards; the limit is 10,000/],
  [["deck cards:", "  red: 2", "rebirth: let hand = draw(cards, 2)"], /^3:21 A hand is a pool of numbers/],
])("%j is refused with its place and its fix", async (lines, error) => {
  for (const method of ["exact", "simulate"]) expect(await errorIn(lines, "chance(alive)", { method })).toMatch(error);
});

test("a story shows each pool and card", () => {
  const rules = rulesOf(
    "deck cards:",
    "  7: 3",
    "rebirth:",
    "  let hand = draw(cards, 2)",
    "  hand = only(hand > 7)",
    "  put(cards, draw(cards))",
  );
  const [, { events, decks }] = trace(rules, { lives: 1 }).lives;
  expect(events.map(({ text }) => text)).toEqual([
    "draw(cards, 2) is 7, 7",
    "hand is empty",
    "draw(cards) is 7",
    "7 goes into cards",
  ]);
  expect(decks).toEqual({ cards: 1 });
});

test("lint remarks on a pool or a setting that is rolled twice where once seems meant", async () => {
  const remarksOn = async (...lines) =>
    (await lint(rulesOf("param n = 3", "param hit = d20", "rebirth:", lines), { everyCase: false })).findings
      .filter(({ kind }) => kind === "rolled-again")
      .map(({ place, hint }) => `${place.line} ${hint.match(/`(.*)`/)[1]}`);
  expect(
    await remarksOn("  if (n)d6cs=6 >= 2: pass", "  elif (n)d6kh1 == 6: pass", "  elif (n)d6kh1 >= 4: pass"),
  ).toEqual(["5 let dice = pool((n)d6)"]);
  expect(await remarksOn("  record r = 2 if 2d6 >= 10 else 1 if 2d6 >= 7 else 0")).toEqual(["4 let dice = pool(2d6)"]);
  expect(await remarksOn("  if hit == 1 or hit == 20: pass")).toEqual(["4 let roll = hit"]);
  expect(await remarksOn("  if hit == 20: pass", "  elif hit > n: pass")).toEqual(["5 let roll = hit"]);
  expect(
    await remarksOn(
      "  if 2d6 > 2d6 and n < n: pass",
      "  if d6 == 1: pass",
      "  elif d6 == 1 or hit > 3: pass",
      "  if hit > 3: pass",
    ),
  ).toEqual([]);
});
