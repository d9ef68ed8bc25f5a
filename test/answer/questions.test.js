import { describe, expect, test } from "vitest";
import { dice, ask, curves, fromText, odds, sayAnswer, sayPercent, sayRatio } from "../../src/index.js";

const one = async (rules, question, options) =>
  (await ask(typeof rules === "string" && rules.includes(":") ? fromText(rules) : rules, question, options))[0];
const EXACT = { method: "exact" };
const ROLLED = { method: "simulate", souls: 100_000 };

test("an answer has the documented fields", async () => {
  expect(await one("bushes", "chance(zombie) with start_level = 0")).toMatchObject({
    kind: "fate",
    label: "Rises as a zombie",
    method: "exact",
    value: 5 / 6,
    low: 5 / 6,
    high: 5 / 6,
    fraction: "5/6",
    counted: "all souls",
    share: 1,
  });
  const rolled = await one("bushes", "distribution(level given alive)", ROLLED);
  expect(rolled).toMatchObject({
    kind: "state",
    method: "simulated",
    souls: 100_000,
    seed: 1,
    counted: "souls still alive",
  });
  expect(rolled).not.toHaveProperty("value");
  expect(rolled.distribution.map(({ value }) => value)).toEqual([0, 1]);
  expect(rolled.share).toBeCloseTo(5 / 6, 2);
});

test("variants apply first, then settings, then `with`, left to right", async () => {
  const saves = async (question, options) => (await one("vats@softball", question, options)).value;
  expect(await saves("mean(saves)")).toBeCloseTo(0.93, 12);
  expect(await saves("mean(saves)", { set: { save_loss: 2 } })).toBeCloseTo(1.86, 12);
  expect(await saves("mean(saves) with save_loss = 3", { set: { save_loss: 2 } })).toBeCloseTo(2.79, 12);
  expect(await saves("mean(saves) with save_loss = 3, softball")).toBeCloseTo(0.93, 12);
});

describe.each([
  ["exact", EXACT, 12],
  ["simulated", ROLLED, 1],
])("%s", (_, options, digits) => {
  const rules = "state n = d2\nfate out\nrebirth:\n  mark seen\n  if d2 == 1: end out\n  record r = 4\n  n += 1";
  test.each([
    ["mean(n) after 0", 1.5, 1],
    ["chance(seen) after 2", 1 / 2, 1],
    ["mean(r) after 2", 4, 1 / 4],
    ["mean(total(r)) after 2", 3, 1],
    ["mean(lives) after 3", 7 / 4, 1],
    ["mean(n given out) after 2", 11 / 6, 3 / 4],
    ["chance(0.1 + 0.2 == 0.3)", 1, 1],
    ["mean(7 / 2 mod 2)", 1.5, 1],
    ["mean(max(n / 4, 0.5)) after 0", 0.5, 1],
    ["chance(total(seen) >= 3) ever", 1 / 4, 1],
    ["mean(total(r)) ever", 4, 1],
    ["sd(lives) ever", Math.SQRT2, 1],
  ])("%s", async (question, value, share) => {
    const answer = await one(rules, question, options);
    expect(answer.value).toBeCloseTo(value, digits);
    expect(answer.share).toBeCloseTo(share, digits);
  });

  test("a condition that cannot hold is said in words", async () => {
    expect(await one(rules, "mean(n given n > 9)", options)).toMatchObject({
      value: null,
      share: 0,
      reason: expect.stringMatching(/cannot hold/),
    });
  });

  test("a record that some souls do not make is refused under `or`", async () => {
    await expect(one(rules, "chance(out or r > 1)", options)).rejects.toThrow(/Some souls do not record `r`/);
    expect((await one("rebirth: record r = d4", "chance(r == 1 or r == 4)", options)).value).toBeCloseTo(0.5, digits);
  });

  test("a fault is found even where the question does not look", async () => {
    const question = "chance(alive) after 40";
    await expect(one("table t:\n  1-5: 0\nrebirth: record r = t(d6)", question, options)).rejects.toThrow(
      /No row of `t` covers 6/,
    );
    await expect(one("rebirth: record r = 6 / (d6 - 1)", question, options)).rejects.toThrow(/comes to 6 \/ 0/);
    await expect(one("state n = 1\nrebirth: n = n x 2", question, options)).rejects.toThrow(
      /overflows: 1073741824 \* 2/,
    );
    await expect(one("state a[2] = 0\nrebirth: a[d3] = 1", question, options)).rejects.toThrow(/no item 3/);
    await expect(one("rebirth:\n  let n = d6\n  while n == 6: pass", question, options)).rejects.toThrow(
      /`while n == 6` does not finish/,
    );
  });

  test("a curve agrees with its points", async () => {
    const [alive, seen] = await curves(fromText(rules), ["chance(alive)", "chance(seen)"], {
      ...options,
      lives: 3,
      from: 0,
    });
    [1, 1 / 2, 1 / 4, 1 / 8].forEach((value, life) => expect(alive[life].value).toBeCloseTo(value, digits));
    [0, 1, 1 / 2, 1 / 4].forEach((value, life) => expect(seen[life].value).toBeCloseTo(value, digits));
  });
});

describe("ever", () => {
  const ruin =
    "state n = 3\nfate broke\nfate rich\nrebirth:\n  if d3 == 1: n += 1\n  else: n -= 1\n  if n == 0: end broke\n  if n == 10: end rich";
  const stuck =
    "state safe = false\nstate mood = 0\nfate out\nrebirth:\n  if safe:\n    mood = d4 == 1 or (mood and d2 == 1)\n    return\n  mark risk\n  on d3:\n    1: end out\n    2: safe = true\n    3: pass";

  test("solves a chain with cycles: the gambler's ruin", async () => {
    expect(await one(ruin, "chance(rich) ever", EXACT)).toMatchObject({ fraction: "7/1023" });
    expect((await one(ruin, "mean(lives) ever", EXACT)).value).toBeCloseTo(9 - (30 * 7) / 1023, 12);
  });

  test("keeps the digits of a rare exit", async () => {
    expect(
      (
        await one(
          "fate out\nrebirth:\n  if d1000 == 1 and d1000 == 1 and d1000 == 1 and d1000 == 1: end out",
          "mean(lives) ever",
          EXACT,
        )
      ).fraction,
    ).toBe("1000000000000");
  });

  test("follows souls that never end", async () => {
    expect((await one(stuck, "chance(alive) ever", EXACT)).fraction).toBe("1/2");
    expect((await one(stuck, "chance(mood given alive) ever", EXACT)).fraction).toBe("2/5");
    expect((await one(stuck, "mean(total(risk)) ever", EXACT)).fraction).toBe("3/2");
    expect((await one(stuck, "mean(lives given out) ever", EXACT)).fraction).toBe("3/2");
    expect(await one(stuck, "mean(lives) ever", EXACT)).toMatchObject({
      value: null,
      reason: expect.stringMatching(/infinite/),
    });
  });

  test("says when there is no limit", async () => {
    expect(await one("state on_off = 0\nrebirth: on_off = not on_off", "chance(on_off) ever", EXACT)).toMatchObject({
      value: null,
      reason: expect.stringMatching(/cycle/),
    });
  });

  test("does not take 1,000 lives for all of them", async () => {
    expect(
      (await one("state age = 0\nfate old\nrebirth:\n  age += 1\n  if age > 3000: end old", "mean(lives) ever", EXACT))
        .value,
    ).toBe(3001);
  });

  test("carries a cut into its bounds", async () => {
    const walk = ruin.replace("\n  if n == 10: end rich", "");
    const { value, low, high, fraction } = await one("rebirth: record r = 2d6!", "mean(r)", EXACT);
    expect((await one(walk, "mean(lives) ever", EXACT)).value).toBeCloseTo(9, 10);
    expect(value).toBeCloseTo(8.4, 12);
    expect(high - low).toBeGreaterThan(0);
    expect(high - low).toBeLessThan(1e-9);
    expect(fraction).toBeUndefined();
  });

  test("when simulated, neither drops the souls still alive nor counts them as ended", async () => {
    const options = { ...ROLLED, maxLives: 50 };
    const chance = await one(stuck, "chance(out) ever", options);
    expect(chance).toMatchObject({ value: null, high: 1, reason: expect.stringMatching(/still alive after 50 lives/) });
    expect(chance.low).toBeCloseTo(0.5, 1);
    const mean = await one(stuck, "mean(lives) ever", options);
    expect(sayAnswer(mean)).toMatch(/^at least 25\.\d$/);
    expect(mean).not.toHaveProperty("high");
    // Half of all souls end with a mood of 0, and the other half could have 0 or 1. The true mean is 1/5.
    expect(await one(stuck, "mean(mood) ever", options)).toMatchObject({
      value: null,
      low: 0,
      high: expect.closeTo(0.5, 1),
    });
    expect((await one(stuck, "chance(out) ever", { ...options, souls: undefined, precision: 0.001 })).note).toMatch(
      /More souls cannot/,
    );
  });
});

test("the benchmark questions have icepool's answers", async () => {
  expect((await one("bench/bushes.rules", "mean(level given alive) after 3", EXACT)).value).toBeCloseTo(
    7.97034194295,
    10,
  );
  for (const fractions of [false, true]) {
    expect((await one("bench/vats.rules", "mean(saves) after 10", { ...EXACT, fractions })).value).toBeCloseTo(
      9.1503998566,
      9,
    );
    expect((await one("bench/nephilim.rules", "mean(khaiba) after 8", { ...EXACT, fractions })).value).toBeCloseTo(
      16.0424518191,
      9,
    );
  }
});

test("fractions are whole-number arithmetic, however long", async () => {
  expect((await one("rebirth: record r = 100d6", "chance(r == 600)", { fractions: true })).fraction).toBe(
    `1/${6n ** 100n}`,
  );
  expect((await one("rebirth: record r = 100d6", "chance(r == 600)")).value / 6 ** -100).toBeCloseTo(1, 12);
});

test("odds covers every name", async () => {
  const answers = await odds("examples/new-body.rules", { lives: 2 });
  expect(answers.map(({ kind, name }) => [kind, name])).toEqual([
    [undefined, undefined],
    ["fate", "lost"],
    ["mark", "beast"],
    ["state", "kin"],
  ]);
  expect(answers[0].fraction).toBe("1717/2400");
  expect(answers[3].distribution.map(({ value }) => value)).toEqual(["human", "elf", "dwarf", "badger"]);
});

test.each([
  ["chance(zombi)", /Did you mean `zombie`/],
  ["chanse(zombie)", /Did you mean `chance`/],
  ["mean(level + d6)", /cannot roll dice/],
  ["mean(karma_roll)", /cannot roll dice/],
  ["mean(recovery_days) ever", /total\(recovery_days\)/],
  ["mean(total(level))", /one mark or record/],
  ["mean(1 / level)", /divides by zero/],
  ["quantile(120%, level)", /at most 100%/],
  ["chance(zombie) with start_levle = 2", /Did you mean `start_level`/],
  ["chance(zombie) with campain", /Did you mean `campaign`/],
  ["chance(zombie) after 1000000", /limit is 100,000 lives/],
])("%s is refused", async (question, message) => {
  await expect(ask("bushes", question)).rejects.toThrow(message);
});

test("answers read as a designer would say them", async () => {
  expect(sayAnswer(await one("bushes", "chance(zombie)"))).toBe("16.7%, 1 in 6");
  expect(sayAnswer(await one("bushes", "chance(freed)", { method: "simulate" }))).toBe("under 0.0004%");
  expect(sayAnswer(await one("bushes", "chance(freed)"))).toBe("0%");
  expect(sayAnswer(await one("bushes", "chance(zombie) after 40"))).toBe("over 99.999999999%");
  expect(sayAnswer(await one("rebirth: record r = 500d6", "chance(r == 3000)"))).toMatch(/^under 0\.0+1%$/);
  expect(sayAnswer(await one("bushes", "chance(zombie)", { method: "simulate", souls: 1000 }))).toMatch(/^1\d%(?:,|$)/);
  expect([0.99999, 0.4096, 0.5, 1e-6].map((chance) => sayPercent(chance))).toEqual([
    "99.999%",
    "41.0%",
    "50%",
    "0.0001%",
  ]);
  expect([5 / 6, 0.595, 1 / 81, 0.00123].map((chance) => sayRatio(chance))).toEqual([
    "5 in 6",
    "about 3 in 5",
    "1 in 81",
    "about 1 in 810",
  ]);
});

describe("at the edges", () => {
  const counting = "state n = 0\nfate dead\nrebirth:\n  n += 1\n  if d2 == 1: end dead";

  test("a rare condition is followed while that is affordable", async () => {
    expect((await one(counting, "chance(n >= 100 given n >= 98) after 110")).value).toBeCloseTo(1 / 4, 12);
  });

  test.each([
    [counting, "mean(lives given alive) after 2000"],
    ["rebirth: record r = d6!", "mean(r given r > 180)"],
    ["rebirth: record r = d6!", "chance(r > 187 given r > 180)"],
  ])("one that is lost in rounding or in the cut has no value: %j %s", async (rules, question) => {
    expect(await one(rules, question)).toMatchObject({ value: null, reason: expect.stringMatching(/too few|so rare/) });
  });

  test("a total that a cycle turns on and off has no limit", async () => {
    expect(
      (await one("state gold = d6\nstate night = 0\nrebirth: night = 1 - night", "mean(gold x night) ever")).value,
    ).toBeNull();
  });

  test("souls that never end may roll exploding dice, unless those could end them", async () => {
    const rules = (test) =>
      `fate dead\nstate stuck = 0\nrebirth:\n  if d6 == 1: stuck = 1\n  let n = d6!\n  if ${test}: end dead`;
    expect((await one(rules("not stuck and n == 1"), "chance(dead) ever", EXACT)).value).toBeCloseTo(5 / 11, 12);
    await expect(one(rules("n > 900"), "chance(dead) ever", EXACT)).rejects.toThrow(/too big/);
  });

  test.each([EXACT, ROLLED])("a condition guards what follows it, also among decimals: %j", async (options) => {
    const rules = "state n = d3 - 1\nstate l[2] = 4\ntable t:\n  1: 10\n  2: 20\nrebirth: pass";
    expect((await one(rules, "chance(n > 0 and t(n) / 2 > 5)", options)).value).toBeCloseTo(1 / 3, 2);
    expect((await one(rules, "mean(l[n] given n / 2 > 0)", options)).value).toBe(4);
    expect((await one(rules, "mean(t(n mod 2 + 1) given n > 1)", options)).value).toBe(10);
    await expect(one(rules, "mean(t(n) / 2)", options)).rejects.toThrow(/No row of `t` covers 0/);
  });

  test("a mean's interval allows for a prize that was never seen, whatever else is asked", async () => {
    const rules =
      "state gold = 0\nstate xp = 0\nfate out\nrebirth:\n  if d10000000 == 1: gold = 100000000\n  xp += d6!\n  end out";
    const [gold, ever, xp] = await ask(fromText(rules), ["mean(gold)", "mean(gold) ever", "mean(xp)"], {
      ...ROLLED,
      maxLives: 1,
    });
    for (const { high } of [gold, ever]) expect(high).toBeGreaterThan(10);
    expect(xp.high - xp.low).toBeLessThan(0.1);
  });
});

test("what was solved for some rules is never given for others that are asked the same", async () => {
  const means = (await dice(["3d6", "4d6kh3", "d4"], { solved: new Map() })).map(({ mean }) => mean);
  expect(means).toEqual([10.5, 15869 / 1296, 2.5].map((mean) => expect.closeTo(mean, 10)));
});
