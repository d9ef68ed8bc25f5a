import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ask, fromText, load, outlineOf, showProgram, simulate, trace } from "../../src/index.js";
import { folder } from "../helpers.js";

const valueOf = async (rules, question = "mean(r)") =>
  (await ask(fromText(rules), question, { method: "exact" }))[0].value;
const errorOf = (work) => {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("No error was raised.");
};

test.each([
  ["1 + 2 x 3", 7],
  ["-7 / 2", -4],
  ["-7 mod 3", 2],
  ["7 mod -3", -2],
  ["10 - 3 - 2", 5],
  ["2x3", 6],
  ["(2)x(3)", 6],
  ["2 ×3 ÷ 4 − 1 – 1", -1],
  ["not 1 == 2", 1],
  ["1 or 1 / 0", 1],
  ["0 and 1 / 0", 0],
  ["5 and 7", 1],
  ["3 = 3", 1],
  ["2 ≤ 2 and 3 ≥ 4 or 1 ≠ 2", 1],
  ["TRUE + true", 2],
  ["min(3, 1, 2) + max(4, 9)", 10],
  ["abs(-4) + clamp(9, 1, 5)", 9],
  ["-2147483648", -2147483648],
  ["lives", 1],
  ["-d1", -1],
  ["(0 - 2)d6", 0],
  ["2d(3)", 4],
  ["d6x2", 7],
  ["2d6x1d2", 10.5],
  ["d%", 50.5],
  ["d666", 388.5],
  ["2DF", 0],
  ["4d6k3", 15869 / 1296],
  ["d20>=11", 0.5],
  ["2d6 >= 7", 7 / 12],
  ["d6 != 6", 5 / 6],
])("%s is %f", async (expression, value) => {
  expect(await valueOf(`rebirth: record r = ${expression}`)).toBeCloseTo(value, 12);
});

test.each([
  ["a setting rolls at every mention", "param p = d6\nrebirth: record r = p == p", 1 / 6],
  ["a let rolls once", "rebirth:\n  let p = d6\n  record r = p == p", 1],
  ["arguments are rolled once", "def same(n): return n == n\nrebirth: record r = same(d6)", 1],
  ["an index is rolled once", "state a[2] = 5\nrebirth:\n  a[d2] += 1\n  record r = sum(a) x 100 + max(a)", 1106],
  ["each item of a list is rolled", "state a[2] = d2\nrebirth: record r = a[1] == a[2]", 0.5],
  [
    "values go left to right",
    "state n = 1\ndef bump():\n  n += 10\n  return 0\nrebirth:\n  n += bump()\n  record r = n + bump() + n",
    12,
  ],
  [
    "bounds are rolled once",
    "rebirth:\n  let top = 3\n  let n = 0\n  for i in 1..top:\n    top += 1\n    n += i\n  record r = n",
    6,
  ],
  [
    "an empty range runs nothing",
    "rebirth:\n  record r = 1\n  for i in 3..2: record r = 2\n  repeat -1: record r = 3",
    1,
  ],
  [
    "a record survives an end inside a def",
    "fate f\ndef stop(): end f\nrebirth:\n  record r = 1\n  stop()\n  record r = 2",
    1,
  ],
  ["return finishes the life", "rebirth:\n  record r = 1\n  return\n  record r = 2", 1],
  [
    "every kind of row",
    "table t:\n  -9..-1: 1\n  0, 2: 2\n  01-01, 3–4: 3\n  96-00: 4\n  101 or more: 5\n  -10 or less: 6\n  else: 7\nrebirth: record r = t(-9) + 10 x t(2) + 100 x t(4) + 1000 x t(100) + 10000 x t(101) + 100000 x t(-10) + 1000000 x t(50)",
    7654321,
  ],
  [
    "an empty row matches nothing",
    "param safe = 0\nrebirth:\n  on d2:\n    1..safe: record r = 1\n    (safe + 1)..2: record r = 2",
    2,
  ],
  [
    "a row's bound may read state through a setting",
    "state n = d2\nparam safe = n\nrebirth:\n  on d4:\n    1..safe: record r = 1\n    (safe + 1)..4: record r = 0",
    3 / 8,
  ],
  [
    "ordinary words are names",
    "param x = 2\nstate k = 3\nstate mean = 1\nrebirth:\n  let less = x x k\n  let d = 1\n  let sum = d\n  record r = less + mean + sum",
    8,
  ],
  [
    "names that start like dice",
    "state d6_bonus = 1\nstate dfoo = 2\nstate d20roll = 3\nrebirth: record r = d6_bonus + dfoo + d20roll",
    6,
  ],
  ["any script, any case", "STATE Größe = 2\nstate 力 = 3\nRebirth: Record R = GRÖSSE + 力", 5],
  [
    "pasted text",
    "\ufeffsystem “A # b”\r\nrebirth:\r\n\u00a0\u00a0if\u00a01:\r\n\u00a0\u00a0\tRECORD r = 2 # note\r\n",
    2,
  ],
  [
    "choices",
    "param p = elf in elf, orc\nstate kin = p in orc, elf, imp\ntable t:\n  elf: orc\n  orc, imp: elf\nrebirth:\n  let next = t(kin)\n  kin = next\n  record r = kin == orc",
    1,
  ],
])("%s", async (_, rules, value) => {
  expect(await valueOf(rules)).toBeCloseTo(value, 12);
  const [rolled] = await ask(fromText(rules), "mean(r)", { method: "simulate", souls: 100_000 });
  expect(rolled.value).toBeCloseTo(value, 1);
});

test("inside quotes everything is text", () => {
  expect(outlineOf(fromText('fate f "a # b – \\"c\\" \\\\ “d”"\nrebirth: end f')).fates[0].label).toBe(
    'a # b – "c" \\ “d”',
  );
});

describe("extends", () => {
  test("replaces a base's declaration, and leaves its expect lines behind", async () => {
    const system = fromText('extends "bushes"\ntable levels_lost:\n  1-6: 2');
    expect((await ask(system, "chance(zombie) with campaign"))[0].value).toBe(1);
    expect(system.rules.expectations).toEqual([]);
  });

  test("is relative to the file, and cannot go round", async () => {
    const home = folder({
      "a.rules": 'extends "b.rules"\nparam n = 5',
      "b.rules": "param n = 1\nrebirth: record r = n",
      "c.rules": 'extends "./c.rules"',
    });
    expect((await ask(join(home, "a.rules"), "mean(r)"))[0].value).toBe(5);
    expect(() => load(join(home, "c.rules"))).toThrow(/in a circle/);
  });
});

test("errors show the place and a fix, several at a time", () => {
  expect(
    errorOf(() =>
      fromText("state level = 1\nfate zombie\nrebirth:\n  levle -= 1\n  if level < 0: end zombi", "house.rules"),
    ).message,
  ).toBe(
    [
      "house.rules:4:3: error: Nothing is called `levle` here.",
      " 4 |   levle -= 1",
      "   |   ^^^^^",
      "  Did you mean `level`?",
      "",
      "house.rules:5:21: error: There is no fate called `zombi`.",
      " 5 |   if level < 0: end zombi",
      "   |                     ^^^^^",
      "  Did you mean `zombie`?",
    ].join("\n"),
  );
  expect(
    errorOf(() => fromText("state a = \nstate b = (1\nrebirth:\n  if a\n    pass")).diagnostics.map(
      ({ place }) => place.line,
    ),
  ).toEqual([1, 2, 4]);
});

test.each([
  ["rebirth: record r = 2d6r1", /`2d6ro1`.*`2d6rr1`/],
  ["rebirth: record r = 2d6ro<2", /`2d6ro<=2`.*`2d6ro<=1`/],
  ["rebirth: record r = 5d10>=8", /`5d10 >= 8`.*`5d10cs>=8`/],
  ["rebirth: record r = 3d6!>=5", /`3d6! >= 5`.*`3d6!cs>=5`/],
  ["rebirth: record r = d6!=6", /`d6 != 6`.*`d6! == 6`/],
  ["rebirth: record r = 4d6d1", /`4d6dl1`/],
  ["rebirth: record r = 1 < 2 < 3", /cannot be chained/],
  ["rebirth: record r = 1.5", /whole numbers/],
  ["rebirth: record r = d0", /0 faces/],
  ["rebirth: record r = d1!", /never stop/],
  ["rebirth: record r = 2d6rr<=6", /never stop/],
  ["rebirth: record r = 3 d6", /touches its dice/],
  ["state d6 = 1\nrebirth: pass", /reads as dice/],
  ["state lives = 1\nrebirth: pass", /word of the language/],
  ["state a = 1\nfate A\nrebirth: pass", /already declared, on line 1/],
  ["state a = 1\nrebirth: let a = 2", /already the name of a state/],
  ["state a = b\nstate b = 1\nrebirth: pass", /has no value yet/],
  ["param a = b\nparam b = a\nrebirth: pass", /a → b → a/],
  ["param a = n\nrebirth:\n  let n = 1\n  record r = a", /Nothing is called `n`/],
  ["def f(): f()\nrebirth: pass", /needs itself/],
  ["def f(): pass\nrebirth: record r = f()", /returns no value/],
  ["def unused(): nope = 1\nrebirth: pass", /Nothing is called `nope`/],
  ["param p = 1\nrebirth: p = 2", /setting, so it cannot be assigned/],
  ["param k = a in a, b\nrebirth: record r = k + 1", /a choice, not a number/],
  ["param k = c in a, b\nrebirth: pass", /cannot be `c`/],
  ["param k = a in a, b\nrebirth: record r = k == 1", /a number, where a choice belongs/],
  ["param p = 1\nvariant v:\n  q = 2\nrebirth: pass", /no setting called `q`/],
  ["table t:\n  1-3: 0\n  3-6: 1\nrebirth: pass", /overlaps `1-3` \(line 2\): both cover 3/],
  ["table t:\n  6-1: 0\nrebirth: pass", /backwards/],
  ["param p = d6\ntable t:\n  1..p: 0\nrebirth: pass", /cannot bound a row/],
  ["rebirth:\n    pass\n  pass", /does not line up/],
  ["rebirth:\n  pass\n\tpass", /tabs and spaces/],
  ["rebirth:\n  else: pass", /no `if` before it/],
  ["rebirth:\n  if 1: if 2: pass", /cannot follow/],
  ['system "Open\nrebirth: pass', /never closed/],
  ["state a = 1", /has no `rebirth:`/],
  ['extends "vatts"', /Did you mean `vats`/],
  ["rebirth: pass\nexpect mean(lives) is 5%", /for chances only/],
])("%j is refused", (rules, message) => {
  expect(() => fromText(rules)).toThrow(message);
});

test.each([
  ["table t:\n  1-5: 0\nrebirth:\n  record r = t(6 x d1)", 4, /No row of `t` covers 6/],
  ["state kin = orc in elf, orc\nrebirth:\n  on kin:\n    elf: pass", 3, /covers orc/],
  ["state n = 2000000000\nrebirth:\n  n += n", 3, /2000000000 \+ 2000000000/],
  ["state n = 0\nrebirth:\n  record r = 5 mod n", 3, /5 mod 0/],
  ["state n = 0\nrebirth:\n  record r = d(n)", 3, /die with 0 faces/],
  ["state a[3] = 0\nrebirth:\n  a[lives + 3] = 1", 3, /no item 4/],
  ["rebirth:\n  if lives > 1: record r = 1\n  record s = r", 3, /read before it is recorded/],
  ["def f():\n  if lives > 1: return 1\nrebirth: record r = f()", 3, /without returning a value/],
  ["rebirth:\n  while true: pass", 2, /does not finish/],
])("%j stops while rolling", async (rules, line, message) => {
  const system = fromText(rules);
  const failures = [
    errorOf(() => trace(system)),
    await simulate(system, { souls: 10 }).catch((error) => error),
    await ask(system, "chance(alive)", { method: "exact" }).catch((error) => error),
  ];
  for (const { diagnostics } of failures)
    expect(diagnostics).toMatchObject([{ message: expect.stringMatching(message), place: { line } }]);
});

test("the intermediate form is printed with what the ranges settle already gone", () => {
  const rules =
    "param bonus = 2\nstate hp = 3\nfate dead\ntable t:\n  1-3: bonus\n  4-9: 0\nrebirth:\n  hp -= t(d6)\n  if bonus > 5: hp = 9\n  if 12 / hp > 5: end dead";
  expect(showProgram(fromText(rules), 2).replace(/_\d+|(?<=block) \d+/g, "")).toBe(
    [
      "setup:",
      "  hp = 3",
      "life:",
      "  block:",
      "    t = roll 1 d 6",
      "    switch t:",
      "      1..3:",
      "        t = 2",
      "      4..6:",
      "        t = 0",
      "    hp = hp - t",
      "    if 5 < (12 /? hp):",
      "      end 1",
    ].join("\n"),
  );
});
