import { describe, expect, test } from "vitest";
import { captionOf, drawable } from "../../src/figures/drawable.js";
import { saysSomething } from "../../src/figures/figure.js";
import { figureTable } from "../../src/figures/numbers.js";
import { dice, diceFigure, figure, fromText, sweep, sweepFigure, vary } from "../../src/index.js";

const COIN = fromText(`system "Coin"\nwords soul = "elf/elves", life = "round", alive = "Standing"
param faces = 2 in 2..4 "Sides"\nvariant slow "Slow going":\n  faces = 4
state gold = 0 "Purse"\nfate gone "Falls"\nrebirth:\n  gold += d2\n  if d(faces) == 1: end gone`);
const tableOf = ({ series }) =>
  Object.fromEntries(series.map(({ label, points }) => [label, points.map(({ x, value }) => [x, value])]));
const near = (value) => expect.closeTo(value, 12);

describe("a question as a figure", () => {
  test("has a line for each system, in the author's words", async () => {
    const drawn = await figure([COIN, vary(COIN, { variants: ["slow"] })], "chance(gone) after 1..2");
    expect(drawn).toMatchObject({
      kind: "lines",
      title: "Falls, round by round",
      subtitle: "Coin",
      xLabel: "Rounds",
      note: "Counts all elves. Solved exactly.",
    });
    expect(tableOf(drawn)).toEqual({
      "The rules as given": [
        [1, 1 / 2],
        [2, 3 / 4],
      ],
      "Slow going": [
        [1, 1 / 4],
        [2, 7 / 16],
      ],
    });
  });

  test("has a line for each value of a setting, which at one horizon is the axis", async () => {
    expect(tableOf(await figure(COIN, "chance(alive)", { over: ["faces=2,4"], lives: 1 }))).toEqual({
      Standing: [
        [2, 1 / 2],
        [4, 3 / 4],
      ],
    });
    expect(tableOf(await figure(COIN, "chance(alive) after 1..2", { over: ["faces=2,4"] }))).toEqual({
      "Sides 2": [
        [1, 1 / 2],
        [2, 1 / 4],
      ],
      "Sides 4": [
        [1, 3 / 4],
        [2, 9 / 16],
      ],
    });
  });

  test("gives a distribution as at least or at most", async () => {
    const asked = "distribution(gold given alive) after 2";
    expect(tableOf(await figure(COIN, asked, { atLeast: true })).Chance).toEqual([
      [2, 1],
      [3, 3 / 4],
      [4, 1 / 4],
    ]);
    expect(tableOf(await figure(COIN, asked, { atMost: true })).Chance).toEqual([
      [2, 1 / 4],
      [3, 3 / 4],
      [4, 1],
    ]);
  });

  test("names what a condition is about", async () => {
    const { title, note } = await figure(COIN, "chance(gold >= 3 and not gone given gold > 2) after 2..3");
    expect(title).toBe("Purse is at least 3 and not “Falls”, round by round");
    expect(note).toContain("elves where Purse is over 2");
  });

  test("a sweep of several questions has a line for each", async () => {
    const drawn = sweepFigure(await sweep(COIN, ["chance(gone)", "chance(alive) after 2"], { over: ["faces"] }));
    expect(tableOf(drawn)).toEqual({
      "Falls, after 1 round": [2, 3, 4].map((faces) => [faces, near(1 / faces)]),
      "Standing, after 2 rounds": [2, 3, 4].map((faces) => [faces, near((1 - 1 / faces) ** 2)]),
    });
  });
});

test("dice give their odds, and a rare tail keeps its digits", async () => {
  const [scores, many] = await dice(["4d6kh3", "40d6"]);
  expect([scores.mean, scores.distribution.at(-1).chance]).toEqual([near(15869 / 1296), near(21 / 1296)]);
  expect(scores.distribution[1]).toMatchObject({ value: 4, atLeast: near(1295 / 1296), atMost: near(5 / 1296) });
  expect(many.sd).toBeCloseTo(Math.sqrt((40 * 35) / 12), 10);
  expect(many.distribution.at(-2).atLeast * 6 ** 40).toBeCloseTo(41, 8);
  expect(many.distribution[1].atLeast).toBeLessThan(1);
  expect(tableOf(diceFigure(await dice(["d2", "2d2"]), { atLeast: true }))).toEqual({
    d2: [
      [1, 1],
      [2, 1 / 2],
      [3, 0],
      [4, 0],
    ],
    "2d2": [
      [1, 1],
      [2, 1],
      [3, 3 / 4],
      [4, 1 / 4],
    ],
  });
});

describe("a figure", () => {
  const lines = (...series) => ({
    kind: "lines",
    id: "f",
    title: "",
    note: "Note.",
    xLabel: "",
    valueLabel: "",
    unit: "chance",
    series,
  });
  const line = (label, ...values) => ({ label, points: values.map((value, x) => ({ x, value })) });

  test("says which line hides which", () => {
    expect(captionOf(lines(line("A", 0.2, 0.9), line("B", 0.3, 0.9), line("C", 0.2001, 0.9)))).toBe(
      "Note. “C” lies under “A”.",
    );
  });

  test("never shows a chance that is not certain as 100%", async () => {
    const { rows } = figureTable(
      await figure(fromText("fate gone\nrebirth:\n  if d100 > 1: end gone"), "gone", { lives: 12 }),
    );
    expect(rows.map(([, chance]) => chance).filter((said) => said === "100%")).toEqual([]);
    expect(rows.at(-1)[1]).toBe("over 99.999999999%");
  });

  test("gives every choice a colour of its own, or else a row", async () => {
    const kinsOf = async (count) => {
      const names = Array.from({ length: count }, (_, index) => `k${index}`);
      const rows = names.map((name, index) => `    ${index + 1}: kin = ${name}`).join("\n");
      return drawable(
        await figure(fromText(`state kin = k0 in ${names.join(", ")}\nrebirth:\n  on d${count}:\n${rows}`), "kin"),
      );
    };
    expect(new Set((await kinsOf(12)).series.map(({ color }) => color)).size).toBe(12);
    expect((await kinsOf(20)).kind).toBe("heat");
  });

  test("shows true or false as shares", async () => {
    const rules = fromText("rebirth: record lucky = d4 <= lives");
    expect(tableOf(await figure(rules, "lucky")).Chance).toEqual([
      ["No", 3 / 4],
      ["Yes", 1 / 4],
    ]);
    expect(await figure(rules, "lucky-mean")).toMatchObject({ unit: "chance" });
  });

  test("says nothing if all that it has is wide bounds", () => {
    const bounded = (low, high) =>
      lines({
        label: "A",
        points: [
          { x: 1, value: null, low, high },
          { x: 2, value: 0 },
        ],
      });
    expect([bounded(0, 1), bounded(0.4, 0.45)].map(saysSomething)).toEqual([false, true]);
  });
});

test("yes or no is not drawn along an axis of numbers", async () => {
  const rolls = await dice(["d20 >= 11", "d6"]);
  expect(() => diceFigure(rolls)).toThrow(/cannot share one axis/);
});
