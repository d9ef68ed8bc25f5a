import { buildSync } from "esbuild";
import { describe, expect, test } from "vitest";
import { altText } from "../../src/figures/alt-text.js";
import { withPinned } from "../../src/figures/figure.js";
import { textWidth, wrap } from "../../src/figures/layout/text.js";
import { figureData, figureTable } from "../../src/figures/numbers.js";
import { figureAsSvg } from "../../src/figures/plot/svg.js";
import { mainFigures } from "../../src/figures/system/main.js";
import { figure, fromText, load } from "../../src/index.js";
import { ROOT } from "../helpers.js";
import { documentOf } from "../report/helpers.js";

const valuesOf = ({ points }) => points.map(({ value }) => value);
const near = (values) => values.map((value) => expect.closeTo(value, 12));
const WALK = fromText(`state n = 0 "N"\nstate pair[2] = d2\nstate seen = false\nfate gone\nrebirth:
  n = d20\n  if d4 == 1: end gone\n  if d2 == 1: mark heads\n  if heads: seen = true\n  if lives > 2: record late = 2d2`);

describe("a system's figures", () => {
  test("give a state's median and bands among the living", async () => {
    const { series, note } = await figure(WALK, "n", { lives: 2 });
    expect(valuesOf(series[0])).toEqual([0, 10, 10]);
    expect(series[0].bands.map(({ points }) => points[1])).toEqual([
      { x: 1, low: 2, high: 18 },
      { x: 1, low: 5, high: 15 },
    ]);
    expect(note).toBe("Counts souls still alive (56.3% of all after 2 lives). Solved exactly.");
  });

  test("give marks, lists, true or false, and a record first made in a later life", async () => {
    const look = async (name) => (await figure(WALK, name, { lives: 3 })).series.map(valuesOf);
    // Each life: 1/4 ends, 3/8 is marked, and 3/8 goes on unmarked.
    const [ever, each] = await look("heads");
    expect(ever).toEqual(near([3 / 8, 3 / 8 + 9 / 64, 3 / 8 + 9 / 64 + 27 / 512]));
    expect(each).toEqual(near([3 / 8, 9 / 32, 27 / 128]));
    expect(await look("SEEN")).toEqual([near([0, 1 / 2, 3 / 4, 7 / 8])]);
    expect((await look("pair-spread")).map((row) => row[0])).toEqual(near([1 / 4, 1 / 2, 1 / 4]));
    expect(await look("late")).toEqual([near([1 / 4, 1 / 2, 1 / 4])]);
    expect((await figure(WALK, "late")).title).toBe("Late, in life 3");
  });

  test("treat a state that starts as false, but counts, as a number", async () => {
    const { series } = await figure(fromText("state wounds = false\nrebirth: wounds += 2"), "wounds", { lives: 2 });
    expect(valuesOf(series[0])).toEqual([0, 2, 4]);
  });

  test("tell apart fates that share a label", async () => {
    const twins = fromText('fate a "Dies"\nfate b "Dies"\nrebirth:\n  if d4 == 1: end a\n  end b');
    expect(figureData(await figure(twins, "endings")).rows).toEqual([
      ["Dies (a)", 0.25],
      ["Dies (b)", 0.75],
    ]);
  });

  test.each([
    ["d100", { "1–4": 0.04, "5–9": 0.05, 100: 0.01 }],
    ["d100 - 60", { "-59 to -56": 0.04, "0–4": 0.05 }],
    ["d4 x 1000000", { 1000000: 0.25 }],
    ["d2!", { 1: 0.5, 2: 0, 3: 0.25, "≥ 19": 2 ** -9 }],
  ])("lose no chance when %s is put in bins", async (roll, expected) => {
    const [{ points }] = (await figure(fromText(`rebirth: record x = ${roll}`), "x")).series;
    expect(points.reduce((sum, { value }) => sum + value, 0)).toBeCloseTo(1, 10);
    for (const [x, chance] of Object.entries(expected))
      expect(points.find((point) => String(point.x) === x).value, x).toBeCloseTo(chance, 10);
  });

  test("give a simulated bin the interval of its own count", async () => {
    const { series } = await figure(fromText("rebirth: record x = d100"), "x", { method: "simulate", souls: 100_000 });
    const { value, low, high } = series[0].points[1];
    expect((high - low) / (2 * 1.96 * Math.sqrt((value * (1 - value)) / 100_000))).toBeCloseTo(1, 1);
  });

  test("keep each fate's colour, even when another is left out", async () => {
    const colorIn = async (name, system) =>
      (await figure(system, name)).series.find(({ label }) => label === "Leaves as a villain").color;
    const own = await colorIn("villain", "vats");
    expect(await colorIn("fates", "vats@playable_madness")).toBe(own);
    expect((await figure("vats", "endings")).series[0].points[1].color).toBe(own);
    expect(new Set((await figure("vats", "fates")).series.map(({ color }) => color)).size).toBe(6);
  });

  test("are plain data, and each can be asked for again by its id", async () => {
    const figures = await mainFigures(load("bushes"));
    expect(JSON.parse(JSON.stringify(structuredClone(figures)))).toEqual(figures);
    expect(figures.map(({ id }) => id)).toEqual([
      "survival",
      "fates",
      "level",
      "level-spread",
      "marks",
      "recovery_days",
      "recovery_days-mean",
    ]);
    // Sums taken in another order differ in their last bit, so numbers are compared as published.
    const published = (one) => ({ ...one, series: figureData(one) });
    for (const one of figures) expect(published(await figure("bushes", one.id))).toEqual(published(one));
  });

  test("bundle for a browser, without Node, Vega or linkedom", () => {
    const entryPoints = ["system/main", "system/named", "html", "read-outs", "style"].map(
      (name) => `src/figures/${name}.ts`,
    );
    const { metafile } = buildSync({
      absWorkingDir: ROOT,
      entryPoints,
      bundle: true,
      format: "esm",
      outdir: "unused",
      write: false,
      metafile: true,
    });
    const inputs = Object.keys(metafile.inputs);
    expect(inputs).toContain("src/figures/plot/svg.ts");
    expect(inputs.filter((path) => /vega|linkedom|src\/node/.test(path))).toEqual([]);
  });
});

describe("a figure", () => {
  const points = [
    { x: "a", value: 0.25 },
    { x: "b", value: 0.5, low: 0.4, high: 0.6 },
    { x: "c", value: null, low: 0.1, high: 1 },
  ];
  const bars = {
    kind: "bars",
    id: "f",
    title: "Odds",
    note: "",
    xLabel: "Row",
    valueLabel: "Share",
    unit: "chance",
    series: [{ label: "S", points }],
  };
  const draw = (one) => documentOf(figureAsSvg(one, { document: documentOf() }));

  test("has a table for people, one for spreadsheets, and alt text", () => {
    expect(figureTable(bars).rows).toEqual([
      ["a", "25%"],
      ["b", "50% (40% to 60%)"],
      ["c", "between 10% and 100%"],
    ]);
    expect(figureData(bars)).toEqual({
      head: ["Row", "S", "S, low", "S, high"],
      rows: [
        ["a", 0.25, "", ""],
        ["b", 0.5, 0.4, 0.6],
        ["c", "", 0.1, 1],
      ],
    });
    expect(altText(bars)).toBe("Bar chart: Odds. Share, by Row. S: highest 50% at b; lowest 25% at a.");
  });

  test("draws each bar as far as its value's tick, and none for an unknown value", () => {
    const svg = draw(bars);
    const tick = (text) =>
      Number(
        /[\d.]+/.exec(
          [...svg.querySelectorAll("text")].find((one) => one.textContent === text).getAttribute("transform"),
        ),
      );
    const [zero, whole] = [tick("0%"), tick("100%")];
    const ends = [...svg.querySelectorAll('rect[fill="var(--series0)"]')].map(
      (bar) => Number(bar.getAttribute("x")) + Number(bar.getAttribute("width")),
    );
    expect(ends.map((end) => (end - zero) / (whole - zero))).toEqual([expect.closeTo(0.25, 3), expect.closeTo(0.5, 3)]);
  });

  test.each(["lines", "shares", "columns", "bars", "dots", "heat"])("of %s draws with few numbers or none", (kind) => {
    for (const some of [[], [{ x: 1, value: null }], [{ x: 1, value: 0 }], points]) {
      const one = { ...bars, kind, series: [{ label: "S", points: some }] };
      expect(figureAsSvg(withPinned(one, one), { document: documentOf(), standsAlone: true })).not.toMatch(
        /NaN|undefined|Infinity/,
      );
    }
  });

  test("takes a pinned result as dashed lines of the same colours", async () => {
    const both = withPinned(await figure("bushes", "zombie"), await figure("bushes@campaign", "zombie"));
    const lines = [...draw(both).querySelectorAll('g[stroke-width="2.25"]')];
    expect(lines.map((line) => [line.getAttribute("stroke"), line.hasAttribute("stroke-dasharray")])).toEqual([
      ["var(--series1)", true],
      ["var(--series1)", false],
    ]);
  });
});

test("wrapping keeps every letter, or ends in an ellipsis", () => {
  const text = "Donaudampfschifffahrtsgesellschaft und 死者の書 too";
  expect(wrap(text, 80).join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
  expect(Math.max(...wrap(text, 80).map((line) => textWidth(line)))).toBeLessThanOrEqual(80);
  expect(wrap(text, 80, 2)).toEqual([expect.any(String), expect.stringMatching(/…$/)]);
});
