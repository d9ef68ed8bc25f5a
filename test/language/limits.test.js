import { join } from "node:path";
import { expect, test } from "vitest";
import { ask, fromText, load, simulate } from "../../src/index.js";
import { Counts } from "../../src/simulate/counts.js";
import { folder } from "../helpers.js";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

test.each([
  ["a long file", `${"# x\n".repeat(300_000)}rebirth: pass`, /limit of 1,000,000 characters/],
  ["deep brackets", `rebirth: record r = ${"(".repeat(50_000)}1`, /nest more than 64/],
  ["deep blocks", `rebirth:\n${lines(80, (depth) => `${" ".repeat(depth)}if true:`)}`, /nest more than 64/],
  ["a long sum", `rebirth: record r = 1${" + 1".repeat(50_000)}`, /more than 500 operators/],
  [
    "defs that double",
    `def f0(): pass\n${lines(60, (n) => `def f${n}():\n  f${n - 1}()\n  f${n - 1}()`)}\nrebirth: f60()`,
    /limit of 100,000 statements/,
  ],
  [
    "settings that double",
    `param p0 = d6\n${lines(60, (n) => `param p${n} = p${n - 1} + p${n - 1}`)}\nrebirth: record r = p60`,
    /limit of 100,000 statements/,
  ],
  [
    "a long chain of settings",
    `param p0 = 1\n${lines(2000, (n) => `param p${n} = p${n - 1}`)}\nrebirth: record r = p2000`,
    /nest more than 500/,
  ],
  ["many names", `rebirth:\n${lines(5001, (n) => `  mark m${n}`)}`, /limit of 5,000 names/],
  ["many fates", `${lines(501, (n) => `fate f${n}`)}\nrebirth: pass`, /limit of 500 fates/],
  ["a big pool", "rebirth: record r = 10001d6", /limit is 10,000/],
  ["a big keep", "rebirth: record r = 300d6kh150", /limit of 100 dice/],
  ["a long list", "state a[1001] = 0\nrebirth: pass", /1 to 1,000 items/],
])("%s is refused on loading", (_, rules, message) => {
  expect(() => fromText(rules)).toThrow(message);
});

test.each([
  ["rebirth: record r = (20000 x d1)d6", /rolls 20000 dice/],
  ["rebirth:\n  repeat 100001 x lives: pass", /would turn 100001 times/],
  ["state n = 0\nrebirth:\n  while true:\n    repeat 50000: n = d6", /does not finish/],
  ["state n = 0\nrebirth:\n  repeat 100000:\n    repeat 100000: n = 1 - n", /does not finish/],
  ["state n = 1\nrebirth: record r = d(n)!", /can never stop/],
  ["state n = 2\nrebirth: record r = d(n)rr<=2", /can never stop/],
])("%j is stopped while rolling", async (rules, message) => {
  await expect(simulate(fromText(rules))).rejects.toThrow(message);
});

test("a long line of files that extend one another is refused", () => {
  const home = folder(
    Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`${n}.rules`, `extends "${n + 1}.rules"`])),
  );
  expect(() => load(join(home, "0.rules"))).toThrow(/More than 32 files/);
});

test("rules at the limits run", async () => {
  const rules =
    "state a[1000] = 1\nrebirth:\n  a[d1000] += 1\n  record all = sum(a)\n  record pool = 10000d1\n  let n = 0\n  while n < 100000: n += 1\n  record turns = n";
  const [{ records }] = (await simulate(fromText(rules), { lives: 1, souls: 9 })).lives;
  expect(records).toEqual({ all: { 1001: 9 }, pool: { 10000: 9 }, turns: { 100000: 9 } });
  expect(
    (await ask(fromText("state n = 0\nrebirth: n += d2 - 1"), "mean(n) after 100000", { method: "exact" }))[0].value,
  ).toBeCloseTo(50_000, 6);
});

test("values that outgrow their window are still all counted, in order", () => {
  const counts = new Counts(1);
  for (const value of [5, -3, 5, 900, 2 ** 31 - 1, -(2 ** 31), 900]) counts.add(Int32Array.of(1, value), 2);
  const seen = [];
  counts.each((_, [value], souls) => seen.push([value, souls]), true);
  expect(seen).toEqual([
    [-(2 ** 31), 2],
    [-3, 2],
    [5, 4],
    [900, 4],
    [2 ** 31 - 1, 2],
  ]);
});
