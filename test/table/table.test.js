import { describe, expect, test } from "vitest";
import { fromText, load, table } from "../../src/index.js";
import { tablesAs } from "../../src/table/formats.js";

const near = (value) => expect.closeTo(value, 12);
const rowsOf = ({ rows }) => rows.map(({ range, label, chance }) => [range, label, chance]);
const first = async (rules, options) => (await table(fromText(rules), options))[0];

describe("the rules' own tables", () => {
  const TUNED = `param safe = 17\nparam bonus = 0\nparam harsh = false\nparam luck = 2d6\nstate hp = 3 "Hit points"\nfate lost "Lost"
rebirth:\n  let roll = luck + bonus\n  on roll:\n    4 or less: end lost\n    5..(safe - 10):\n      mark hurt "Hurt"\n      hp -= d4\n      if harsh: end lost\n    else: pass`;

  test("have their bounds, their roll and their conditions worked out", async () => {
    expect(await first(TUNED)).toMatchObject({ name: "rebirth", roll: "2d6" });
    expect(rowsOf(await first(TUNED))).toEqual([
      ["4 or less", "Lost", near(6 / 36)],
      ["5-7", "Hurt; Hit points -d4", near(15 / 36)],
      ["8-12", "Nothing happens", near(15 / 36)],
    ]);
    const changed = await first(TUNED, { set: { safe: 15, bonus: -1, harsh: true } });
    expect([changed.roll, rowsOf(changed)[1]]).toEqual(["2d6 - 1", ["5", "Hurt; Hit points -d4; Lost", near(5 / 36)]]);
    expect((await first(TUNED, { set: { safe: 14 } })).rows.map(({ range }) => range)).toEqual(["4 or less", "5-12"]);
  });

  test("count every roll where what is looked up depends on play", async () => {
    // The first roll is a d2, and the second a d2 + 1.
    const found = await first(
      "rebirth:\n  for i in 0..1:\n    on d2 + i:\n      1: mark a\n      2: mark b\n      3: mark c",
    );
    expect([found.isDice, found.rows.map(({ chance }) => chance)]).toEqual([false, [1 / 4, 1 / 2, 1 / 4]]);
  });

  test("do not take a roll that is used twice, or rolled again, for dice alone", async () => {
    const rows = "\n    2: mark low\n    else: mark high";
    expect((await first(`rebirth:\n  let r = d2\n  on r + r:${rows}`)).rows[0].chance).toBe(1 / 2);
    expect((await first(`rebirth:\n  let r = d2\n  if r == 2: r = d2\n  on r:${rows}`)).rows[0].chance).toBe(1 / 4);
  });

  test("give the vats' table as the post has it", async () => {
    const [found] = await table("vats", { name: "apply_row" });
    expect([found.roll, rowsOf(found).at(-2)]).toEqual(["d100", ["91-99", "Never existed", near(0.09)]]);
    await expect(table("vats", { name: "aply_row" })).rejects.toThrow("Did you mean `apply_row`?");
  });

  test("print a two-way table as a grid, and roll it in Foundry on one die", async () => {
    const tables = await table(load("examples/two-way.rules"));
    expect(tablesAs(tables, "markdown")).toContain(
      "| d20 by d6 | 1 | 2-3 | 4-6 |\n| --- | --- | --- | --- |\n| 5 or less | Beyond recall | Beyond recall | Haunted |",
    );
    const { formula, results } = JSON.parse(tablesAs(tables, "foundry"));
    expect([formula, results.map(({ weight }) => weight)]).toEqual(["1d24", [3, 3, 2, 10, 6]]);
  });

  test("keep a label as text in every format", async () => {
    const tables = [await first('rebirth:\n  on d2:\n    1: mark a "=SUM(A1) <b>|"\n    2: mark b "[[/r 1d6]]"')];
    expect(tablesAs(tables, "csv")).toContain("'=SUM(A1)");
    expect(tablesAs(tables, "markdown")).toContain("\\<b\\>\\|");
    for (const format of ["html", "foundry"]) expect(tablesAs(tables, format)).not.toContain("<b>");
    expect(tablesAs(tables, "foundry")).not.toContain("[[");
  });
});

describe("a process collapsed to one roll", () => {
  const RARE =
    'fate dead "Dead"\nfate struck "Struck"\nrebirth:\n  on d1200:\n    1-400: end dead\n    401-403: end struck\n    else: pass';

  test("rounds to the nearest faces, and says what that did", async () => {
    const found = await first(RARE, { collapse: true });
    expect(found.rows).toMatchObject([
      { range: "1-33", label: "Dead", chance: 0.33, trueChance: near(1 / 3) },
      { range: "34-100", label: "Still alive", chance: 0.67, trueChance: near(797 / 1200) },
    ]);
    expect(found.tooRare).toEqual([{ label: "Struck", trueChance: near(1 / 400) }]);
    expect(found.notes.join(" ")).toMatch(
      /“Still alive” most: by 0.58 percentage points.*Too rare for a face of d100.*“Struck” \(0.25%\)/,
    );
  });

  test("keeps a rare outcome through a second roll", async () => {
    const [main, second] = await table(fromText(RARE), { collapse: true, keepRare: true });
    expect(rowsOf(main).at(-1)).toEqual(["100", "Go on to the second roll", 0.01]);
    expect(rowsOf(second)).toEqual([
      ["1-25", "Struck", 0.25],
      ["26-100", "Still alive", 0.75],
    ]);
    expect(main.tooRare).toEqual([]);
  });

  test("gives every total one row, on any dice", async () => {
    const rules = "rebirth: record r = 1 + (d6 > 1) + (d6 > 3)";
    const ranges = async (die) =>
      (await first(rules, { collapse: "distribution(r)", die })).rows.map(({ range }) => range);
    // 1/12, 1/2 and 5/12.
    expect(await ranges("d12")).toEqual(["1", "2-7", "8-12"]);
    expect(await ranges("2d6")).toEqual(["2-3", "4-7", "8-12"]);
    expect(await ranges("d66")).toEqual(["11-13", "14-43", "44-66"]);
  });

  test("looks as far ahead as it is told", async () => {
    expect(rowsOf(await first(RARE, { collapse: true, lives: "ever", die: "d403" })).map(([range]) => range)).toEqual([
      "1-400",
      "401-403",
    ]);
  });

  test.each([
    [{ collapse: "chance(dead)" }, "Ask for `distribution(dead)`"],
    [{ collapse: true, die: "d1" }, "cannot be shared out"],
    [{ die: "d6" }, "go with `--collapse`"],
  ])("refuses %j", (options, message) => expect(table(fromText(RARE), options)).rejects.toThrow(message));
});
