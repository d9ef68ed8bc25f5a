import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { describe, expect, test } from "vitest";
import { importTable } from "../../src/import/import-table.js";
import { ask, fromText, looksLikeTable, outlineOf } from "../../src/index.js";
import { EXAMPLES, ROOT } from "../helpers.js";
import { FOUNDRY, sample, SAMPLES, TYPED } from "./cases.js";
import { foundry, imported, outOf } from "./helpers.js";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

describe.each(SAMPLES)("%s", (name, roll, chances, label) => {
  test.each([false, true])("gives its odds, with tunable %s", async (tunable) => {
    expect(await imported(sample(name), { tunable })).toMatchObject({
      roll,
      chances,
      labels: expect.arrayContaining([label]),
    });
  });

  test("has no gap or overlap with its bounds at any ends of their lists", async () => {
    const { rules, rows } = importTable(sample(name), { tunable: true });
    const system = fromText(rules);
    const { settings } = outlineOf(system);
    expect(settings).toHaveLength(rows.length - 1);
    const corners = settings.reduce(
      (sets, one) => sets.flatMap((set) => [0, -1].map((end) => ({ ...set, [one.name]: one.offers.at(end) }))),
      [{}],
    );
    const singles = settings.flatMap((one) => one.offers.map((value) => ({ [one.name]: value })));
    const question = `chance(${rows.map(({ mark }) => mark).join(" + ")} == 1)`;
    for (const set of [...corners, ...singles])
      expect((await ask(system, question, { set, method: "exact" }))[0].value).toBeCloseTo(1, 10);
  });

  test("is recognised", () => expect(looksLikeTable(sample(name))).toBe(true));
});

describe("typed tables", () => {
  test.each(TYPED)("%j", async (text, chances) => expect((await imported(text)).chances).toEqual(chances));

  test.each([
    [sample("mangled-by-excel.csv"), /spreadsheet seems to have turned the range on line 3 into a date/],
    ["d6,R\n1,A\n45327,B\n6,C", /line 3 into a date/],
    ["1 A\n2 B\n03-Jun C", /line 3 into a date/],
    ["d6\n1-2 A\n4-6 B", /:3:1: .*no row covers 3,/],
    ["d6\n1-3 A\n3-6 B", /:3:1: .*overlaps the row on line 2: both cover 3/],
    ["d6\n1 A\n6-2 B", /:3:1: .*backwards/],
    ["d6\n1-3 A\n4-8 B", /:3:1: .*beyond what the d6/],
    ["1-3 A\n4+ B", /:2:1: .*Cannot tell the roll/],
    ["5-6 A\n7-9 B", /no usual roll gives 5-9/],
    ["d6 or d8\n1-3 A\n4+ B", /header names d6, d8/],
    ["Roll d20 with advantage\n1-10 A\n11-20 B", /with advantage/],
    ["Roll two d6\n6- A\n7+ B", /two d6/],
    ["7 deadly sins\n\n1 A\n2 B\n3-6 C", /:1:1: .*may not be a row/],
    ["1 A\n2 B\n\n3 comments", /:4:1: .*may not be a row/],
    ["1 - A\n2 - B\n3 - 6 C", /could be 3-6 or 3/],
    ["1 A 4 D\n2 B 5 E\n3 C 6 F", /a row for 4 as well/],
    ["1?3,A\n4?6,B", /dash seems to have been lost/],
    ["1 A\n2 B\n3â€“6 C", /dash seems to have been lost/],
    ['d6,R\n1,"A\n2-6,B', /:2:1: .*quote/],
    ["A,1\nB,2\nC,3", /totals of a roll, or weights/],
    ["Result,Chance\nA,0.1\nB,0.9", /end in numbers/],
    ["10% A\n80% B", /add up to 90%/],
    ["d6\nA\nB\nC", /3 items and no ranges, but d6 gives 6/],
    ["1-5 A\n6-999999999 B", /too many totals/],
    ["PK\u0003\u0004\u0000", /not plain text/],
    [" \n", /is empty/],
  ])("refuses %j", (text, message) => expect(() => importTable(text)).toThrow(message));

  test("`roll` overrides the header", async () => {
    expect((await imported("d20 with advantage\n1-10 A\n11-20 B", { roll: "2d20kh1" })).chances).toEqual(
      outOf(4, 1, 3),
    );
    expect(() => importTable("1 A\n2 B", { roll: "2d6r1" })).toThrow(/reroll once/);
  });

  test("a modifier in the header becomes a setting", async () => {
    const { chances } = await imported("2d6+CON\n6- A\n7-9 B\n10+ C", {}, { con: 1 });
    expect(chances).toEqual(outOf(36, 10, 16, 10));
  });

  test("1,000 rows work, and too many are refused", async () => {
    const table = (count) => lines(count, (row) => `${row}. Wound`);
    const { rules, rows } = importTable(table(1000), { tunable: true });
    expect(new Set(rows.map(({ mark }) => mark)).size).toBe(1000);
    expect((await ask(fromText(rules), `chance(${rows[999].mark})`))[0].value).toBeCloseTo(0.001, 12);
    expect(() => importTable(table(2001))).toThrow(/:2001:1: .*limit of 2,000 rows/);
  });
});

describe("Foundry VTT", () => {
  test.each(FOUNDRY)("%s", async (_, text, chances) => expect((await imported(text)).chances).toEqual(chances));

  test.each([
    [foundry("1d6 + @con", [[1, 6]]), /Cannot translate `@con`/],
    [foundry("1d6/2", [[1, 6]]), /Cannot translate `\/2`/],
    [foundry("1d6x5", [[1, 6]]), /Cannot translate `x5`/],
    [foundry("3d6r1=1", [[3, 18]]), /Cannot translate `r1=1`/],
    [foundry("1d6rr1=1", [[1, 6]]), /Cannot translate `rr1=1`/],
    [foundry("1d6x1=6", [[1, 12]]), /Cannot translate `x1=6`/],
    [foundry("1d6>3", [[1, 6]]), /Cannot translate `>3`/],
    [foundry("1d6r<2=1", [[1, 6]]), /Cannot translate `r<2=1`/],
    [foundry("2d6kh1r1", [[1, 6]]), /Cannot translate `2d6kh1r1`/],
    [foundry("(1d4)d6", [[1, 24]]), /Cannot translate/],
    ['{"name": "A", "formula": "1d6", "results": ["aB3dE5fG7hI9jK1l"]}', /only the ids of its results/],
    [foundry("1d6", [[7, 8]]), /never or hardly ever/],
    [foundry("1d6", [[1, 2], [3]]), /Result 2 .*needs a `range`/],
    ['{\n"results": [],\n}', /:3:1: .*not valid JSON/],
    [`// exported\n${foundry("1d6", [[1, 6]])}`, /not valid JSON/],
    ['{"name": "Ghoul"}', /not a Foundry VTT roll table/],
  ])("refuses %s", (text, message) => expect(() => importTable(text)).toThrow(message));

  test("a gap is noted", () => {
    expect(importTable(sample("foundry-v11.json")).notes).toContainEqual(
      expect.stringMatching(/no row for 7.*rolls again/),
    );
  });
});

describe("the rules", () => {
  test("have readable names, and keep the rows' text", async () => {
    const labels = ["End", "d6", "2 rats", "Смерть", "💀", "Lose a level", "Lose a level", 'A "b" \\ # <name> 2*3*4'];
    const result = await imported(labels.map((label, index) => `${index + 1}. ${label}`).join("\n"));
    expect(result.labels).toEqual(labels);
    expect(result.rows.map(({ mark }) => mark).join(" ")).toBe(
      "row_end row_d6 row_2_rats смерть row_5 lose_level lose_level_2 b_name_2",
    );
  });

  test("move a row's share with its bound", async () => {
    const { chances } = await imported(sample("d66.tsv"), { tunable: true }, { several_wounds_to: 31 });
    expect(chances).toEqual(outOf(36, 5, 8, 17, 6));
  });

  test.each([
    ["blog-post.txt", 1 / 20],
    ["foundry-v11.json", 1 / 2],
  ])("of %s make a row fatal as their comment says", async (name, chance) => {
    const edited = importTable(sample(name))
      .rules.replace("# fate", "fate")
      .replace(/: mark .*/, ": end lost");
    expect((await ask(fromText(edited), "chance(lost)"))[0].value).toBeCloseTo(chance, 10);
  });
});

test("rules and prose do not look like tables", () => {
  const others = ["1: 0\n2-5: d4\n6: 2", '  1: mark a "A"\n  2: end b', "Two lines\nof prose.", "level -= 1"];
  expect([...EXAMPLES.map((path) => readFileSync(path, "utf8")), ...others].filter(looksLikeTable)).toEqual([]);
});

test("the importer bundles for a browser", async () => {
  const entryPoints = [join(ROOT, "dist/import/import-table.js")];
  const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: "importer" });
  const script = `${outputFiles[0].text}; importer.importTable("2-7,A &amp; B\\n8-12,C")`;
  expect(runInNewContext(script, { atob })).toMatchObject({ roll: "2d6", rows: [{ label: "A & B" }, { label: "C" }] });
});
