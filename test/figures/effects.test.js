import { expect, test } from "vitest";
import { ask, figure, fromText, report } from "../../src/index.js";

const valuesOf = async (rules, name) =>
  (await figure(fromText(rules), name, { souls: 20_000 })).series[0].points.map(({ value }) => value);

test("a setting shows through the lives rolled when every soul has ended", async () => {
  const rules = "param start = 1 in 1..3\nstate hp = start\nfate gone\nrebirth:\n  hp -= 1\n  if hp == 0: end gone";
  expect(await valuesOf(rules, "start")).toEqual([1, 2, 3]);
});

test("an effect too small for a quick simulation is found by solving", async () => {
  const values = await valuesOf("param luck = 1 in 1, 10\nrebirth:\n  if d1000000 <= luck: mark blessed", "luck");
  expect(values).toEqual([1, 10].map((luck) => expect.closeTo(1 - (1 - luck / 1e6) ** 10, 12)));
});

test("a variant that moves only a late mark is drawn", async () => {
  const rules =
    "param top = 3\nvariant cold: top = 100\nrebirth:\n  on d100:\n    1: mark a\n    2: mark b\n    3..top: mark c\n    else: pass";
  expect(await valuesOf(rules, "variants")).toEqual([1 - 0.99 ** 10, 1].map((value) => expect.closeTo(value, 9)));
});

const SKILLS = "state skills[40] = 3d6\nrebirth:\n  for i in 1..40:\n    if d100 > skills[i]: skills[i] += d6";

test("a mean over a long list keeps a useful interval", async () => {
  const [{ low, high }] = await ask(fromText(SKILLS), "mean(skills[1]) after 10", { souls: 50_000 });
  expect(high - low).toBeLessThan(0.5);
});

test("a record that few simulated souls make is neither drawn nor called impossible", async () => {
  const rules = `${SKILLS}\n  if sum(skills) > 400 and d5000 == 1: record gift = d100`;
  const page = JSON.stringify(
    await report(fromText(rules), { souls: 20_000, lives: 2 }).then(({ opening, sections }) => [opening, sections]),
  );
  expect(page).toContain("Recorded by too few of the simulated souls");
  expect(page).not.toContain("is the mean of “Gift”");
});
