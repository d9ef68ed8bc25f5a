import { describe, expect, test } from "vitest";
import { ask, fromText, importTable, sweep, tune } from "../../src/index.js";
import { bardo } from "../helpers.js";

describe("sweep", () => {
  const system = fromText(
    "param need = 3 in 1..4\nparam die = d6 in d4, d6\nparam kin = elf in elf, orc\nfate out\nrebirth:\n  if die <= need - (kin == orc): end out",
  );

  test("covers numbers, dice and choices", async () => {
    const { answers } = await sweep(system, "chance(out)", { over: ["need=1..3:2", "die", "kin"] });
    expect(answers.map(({ settings }) => Object.values(settings).join(" "))).toEqual([
      "1 d4 elf",
      "1 d4 orc",
      "1 d6 elf",
      "1 d6 orc",
      "3 d4 elf",
      "3 d4 orc",
      "3 d6 elf",
      "3 d6 orc",
    ]);
    [1 / 4, 0, 1 / 6, 0, 3 / 4, 2 / 4, 3 / 6, 2 / 6].forEach((value, cell) =>
      expect(answers[cell].value).toBeCloseTo(value, 12),
    );
  });

  test("gives the same cells on any number of threads, and the same as asking each", async () => {
    const options = { over: ["start_level=0..15"], method: "simulate", souls: 1_500_000 };
    const [one, two] = [
      await sweep("vats", "mean(saves) after 4", { ...options, threads: 1 }),
      await sweep("vats", "mean(saves) after 4", { ...options, threads: 2 }),
    ];
    expect(two).toEqual(one);
    expect(one.answers[9]).toMatchObject(
      (await ask("vats", "mean(saves) after 4", { ...options, set: { start_level: 9 } }))[0],
    );
  });

  test.each([
    ["chance(out)", { over: ["need"], set: { need: 2 } }, /cannot both move and be given one value/],
    ["chance(out) with need = 2", { over: ["need"] }, /cannot both move and be given one value/],
    ["chance(out)", { over: ["ned"] }, /Did you mean `need`/],
    ["chance(out)", { over: ["need=1..200", "die=1..200"] }, /limit is 10,000/],
    ["chance(out)", { over: ["kin=elf,imp"] }, /With kin = imp: `kin` cannot be `imp`/],
  ])("refuses %s %j", async (question, options, message) => {
    await expect(sweep(system, question, options)).rejects.toThrow(message);
  });
});

describe("tune", () => {
  const rules =
    "param a = 10 in 1..20\nparam b = 6 in 1..12\nparam c = 1 in 1..100\nfate out\nrebirth:\n  if d20 <= a and d12 <= b and d100 >= c: end out";
  const system = fromText(rules);
  const chanceOf = ({ a = 10, b = 6, c = 1 }) => (a / 20) * (b / 12) * ((101 - c) / 100);
  const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

  test("finds the best that brute force does", async () => {
    const { candidates, tried, space } = await tune(system, "chance(out) is 37.3%", { over: ["a", "b"] });
    const best = Math.min(...upTo(20).flatMap((a) => upTo(12).map((b) => Math.abs(chanceOf({ a, b }) - 0.373))));
    expect(Math.abs(chanceOf(candidates[0].settings) - 0.373)).toBeCloseTo(best, 12);
    expect([tried, space, candidates[0].met]).toEqual([240, 240, true]);
  });

  test("finds the best bounds of an imported table", async () => {
    const { rules: imported } = await importTable("2d6\n2-4 Dead\n5-8 Hurt\n9-12 Fine", { tunable: true });
    const goals = ["chance(dead) is 10%", "chance(hurt) is 60%"];
    const [{ settings }] = (await tune(fromText(imported), goals, { over: ["dead_to", "hurt_to"] })).candidates;
    const atMost = (total) => upTo(6).flatMap((a) => upTo(6).filter((b) => a + b <= total)).length / 36;
    const miss = ([dead, hurt]) => Math.abs(atMost(dead) - 0.1) + Math.abs(atMost(hurt) - atMost(dead) - 0.6);
    const best = upTo(12)
      .flatMap((dead) => upTo(12).map((hurt) => [dead, hurt]))
      .reduce((a, b) => (miss(b) < miss(a) ? b : a));
    expect([settings.dead_to, settings.hurt_to]).toEqual(best);
  });

  test("prefers the smaller change when two are as good", async () => {
    expect(
      (await tune(system, "chance(out) is 50%", { over: ["a", "b"] })).candidates
        .slice(0, 2)
        .map(({ settings }) => settings),
    ).toEqual([
      { a: 10, b: 12 },
      { a: 20, b: 6 },
    ]);
    expect((await tune(system, "chance(out) is under 20%", { over: ["a", "b"] })).candidates[0].settings).toEqual({
      a: 7,
      b: 6,
    });
    expect((await tune(system, "chance(out) is under 30%", { over: ["a", "b"] })).candidates[0].settings).toEqual({
      a: 10,
      b: 6,
    });
  });

  test("searches a large space in part, says so, and still meets a narrow goal", async () => {
    const { candidates, tried, space } = await tune(system, "chance(out) is 12.34% within 0.01%");
    expect(space).toBe(24_000);
    expect(tried).toBeLessThan(space / 10);
    expect(Math.abs(chanceOf(candidates[0].settings) - 0.1234)).toBeLessThanOrEqual(0.0001 + Number.EPSILON);
  });

  test("confirms a simulated winner on fresh dice", async () => {
    const { candidates, confirmedWith } = await tune(system, "chance(out) is 35% within 1%", {
      over: ["a"],
      method: "simulate",
      seed: 4,
    });
    expect(candidates[0]).toMatchObject({ settings: { a: 14 }, met: true, answers: [{ seed: 5, souls: 1_000_000 }] });
    expect(confirmedWith).toBe(5);
  });

  test("skips faulty settings, and shows the nearest when no goal is met", async () => {
    const { candidates, skipped } = await tune(
      fromText("param n = 2 in 0..3\nrebirth: record r = d(n)"),
      "mean(r) is over 5",
    );
    expect(skipped).toMatchObject([{ settings: { n: 0 }, diagnostic: { message: expect.stringMatching(/0 faces/) } }]);
    expect(candidates[0]).toMatchObject({ settings: { n: 3 }, met: false });
  });

  test("prints a variant that does what it says", async () => {
    const { status, stdout } = bardo([
      "tune",
      "bushes@zero_based",
      "chance(freed) ever is 20%",
      "--over",
      "start_level",
    ]);
    const pasted = fromText(`extends "bushes"\n${stdout.slice(stdout.indexOf("variant"))}`);
    const { answers } = await sweep("bushes@zero_based", "chance(freed) ever", { over: ["start_level"] });
    const nearest = answers.map(({ value }) => value).reduce((a, b) => (Math.abs(b - 0.2) < Math.abs(a - 0.2) ? b : a));
    expect([status, (await ask(pasted, "chance(freed) ever with tuned"))[0].value]).toEqual([
      0,
      expect.closeTo(nearest, 12),
    ]);
    expect(bardo(["tune", "bushes", "chance(freed) is over 90%", "--over", "start_level"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/No setting meets/),
    });
  });
});
