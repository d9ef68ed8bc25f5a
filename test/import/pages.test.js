import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findTables, importTable } from "../../src/import/import-table.js";
import { fromText, outlineOf } from "../../src/index.js";
import { ROOT } from "../helpers.js";
import { imported, outOf } from "./helpers.js";

const page = (name) => readFileSync(join(ROOT, "test/pages", name), "utf8");
const EXPECTED = JSON.parse(page("expected.json"));
const REFUSALS = {
  "04-two-tables.md": /1\. Body \(d4, line 3\)\n {2}2\. Mind \(d6, line 10\)\n.*--table/,
  "05-list-title.txt": /Is line 1 a title\? If so, the list is a d4; if it is a result, a d5/,
  "06-one-row.csv": /only one row/,
  "08-ragged-halves.md": /Line 4 .* two rows seem to have run together/,
};

const fractionOf = (text) => text.split("/").reduce((a, b) => a / b) * 1;
const pipes = (...rows) =>
  rows.map((row, at) => `|${row}|\n${at === 0 ? `|${row.replace(/[^|]+/g, "-")}|\n` : ""}`).join("");
const WOUNDS = pipes("d4|Wound", "1|Limp", "2-4|Scar");

describe("the sample pages", () => {
  test.each(Object.entries(REFUSALS))("%s is refused", (name, message) =>
    expect(() => importTable(page(name))).toThrow(message),
  );

  test.each(Object.entries(EXPECTED).filter(([name]) => !REFUSALS[name]))(
    "%s gives its odds",
    async (name, expected) => {
      const result = await imported(page(name));
      expect(result.chances).toEqual(expected.chances.map((chance) => expect.closeTo(fractionOf(chance), 10)));
      expect(result.roll).toBe(expected.roll.replace("a setting, at 0", "points_below_zero"));
      if (expected.title) expect(result.title).toBe(expected.title);
      for (const [setting, value] of Object.entries(expected.settings ?? {}))
        expect(outlineOf(fromText(result.rules)).settings).toMatchObject([{ name: setting, value: String(value) }]);
    },
  );

  test("a grid is read row by row", () => {
    expect(importTable(page("01-grid.md")).rows[1]).toMatchObject({ range: "12", label: "ashen eye" });
    expect(importTable(page("12-two-way.csv")).rows[7]).toMatchObject({
      range: "6-15 by 2",
      label: "Marked – No shadow",
    });
  });

  test.each([
    ["d4", "Badger"],
    ["d5", "next body"],
  ])("--roll %s settles whether a list has a title", (roll, label) =>
    expect(importTable(page("05-list-title.txt"), { roll }).rows[0].label).toBe(label),
  );
});

describe("several tables", () => {
  const text = page("04-two-tables.md");

  test.each([2, "2", "mind", "MIN"])("%j picks one", async (table) =>
    expect(await imported(text, { table })).toMatchObject({ title: "Mind", chances: outOf(2, 1, 1), roll: "d6" }),
  );

  test.each([
    [3, /no table 3/],
    ["Soul", /No table .* "Soul"/],
    ["d", /Several tables/],
  ])("%j picks none", (table, message) => expect(() => importTable(text, { table })).toThrow(message));

  test("`all` makes each a def, with marks of its own, and names a table that it leaves out", async () => {
    const result = await imported(
      `# A\n${WOUNDS}\n# B\n${pipes("d6|R", "1|X", "3-6|Y")}\n# C\n${pipes("d6|R", "1|Limp", "2-6|Z")}`,
      { all: true },
    );
    expect(result).toMatchObject({ defs: ["a", "c"], chances: outOf(12, 3, 9, 2, 10) });
    expect(result.notes.at(-1)).toMatch(/Table 2, on line 8, is left out.*no row covers 2/);
  });

  test.each([
    ["side by side", pipes("d4|Weapon|d6|Armour", "1-2|A|1|C", "3-4|B|2-6|D"), ["Weapon d4", "Armour d6"]],
    [
      "for the same results",
      pipes("Minor|Major|Item", "01-60|—|A", "61-100|01-10|B", "—|11-100|C"),
      ["Item: Minor d100", "Item: Major d100"],
    ],
    ["in one sheet", "Body\nd4,R\n1-2,A\n3-4,B\n\nMind\n2d6,R\n2-6,C\n7-12,D", ["Body d4", "Mind 2d6"]],
    ["in plain text", "Body (d4)\n1-2 A\n3-4 B\n\nMind (d6)\n1-3 C\n4-6 D", ["Body d4", "Mind d6"]],
    ["as lists", "# Body\nRoll d2:\n\n1. A\n2. B\n\n# Mind\nRoll d3:\n\n- C\n- D\n- E", ["Body d2", "Mind d3"]],
    [
      "under one die",
      `# Traits (d4)\n## Hair\n${pipes("|", "1-3|A", "4+|B").replace("|||\n|||", "| | |\n|-|-|")}\n## Eyes\n${WOUNDS}`,
      ["Hair d4", "Eyes d4"],
    ],
    ["of which one has a fault", `# A\n${WOUNDS}\n# B\n${pipes("d6|R", "1-3|X", "3-6|Y")}`, ["A d4", "B undefined"]],
  ])("%s", (_, source, found) =>
    expect(findTables(source).map(({ heading, roll }) => `${heading} ${roll}`)).toEqual(found),
  );

  test("a Foundry .db, whose later lines replace earlier ones", async () => {
    const line = (id, name, top) =>
      JSON.stringify({
        _id: id,
        name,
        formula: "1d4",
        results: [
          { range: [1, top], text: "A" },
          { range: [top + 1, 4], text: "B" },
        ],
      });
    const db = [
      line("a", "Body", 1),
      line("b", "Mind", 2),
      line("c", "Gone", 2),
      line("a", "Body", 3),
      '{"$$deleted":true,"_id":"c"}',
    ].join("\n");
    expect(findTables(db)).toMatchObject([
      { heading: "Body", line: 4 },
      { heading: "Mind", line: 2 },
    ]);
    expect((await imported(db, { table: "Body" })).chances).toEqual(outOf(4, 3, 1));
    expect(() => importTable(`${db}\n{"_id": 1,}`)).toThrow(/:6:\d+: .*not valid JSON/);
  });
});

describe("what is not a roll table", () => {
  const STEPS =
    "## Resting\n\nTo rest, do this.\n\n1. Camp.\n2. Eat.\n3. Sleep.\n4. Wake.\n\n## Travel\n\nWalk all day long.\n";
  const OTHERS = [
    STEPS,
    `O dano tem graus.\n\n${pipes("Dano|Impacto", "1-3|Leve", "4-8|Grave", "9-12|Fatal")}`,
    "# Dying\n\nWhen you drop, you bleed for 1d4 rounds. Do this:\n\n1. Fall.\n2. Drop it.\n3. Mark it.\n4. Say so.",
    "How to play\n1. Sit.\n2. Talk.\n3. Roll.\n4. Laugh.",
    `Tiredness comes in levels.\n\n${pipes("Level|Effect", "1|A", "2|B", "3|C", "4|D")}`,
    pipes("Levels|Tier", "1-4|A", "5-10|B", "11-20|C"),
    `Things are for sale here.\n\n${pipes("Gift|Price", "Candle|2 sp", "Goat|9 gp")}`,
    "---\nname: Fireball\nlevel: 3\n---\n\nA bead of flame bursts.\n\nIt deals 8d6 damage.\n",
    "# Index\n\n- [Arms](arms.md)\n- [Beasts](beasts.md)\n- [Curses](curses.md)",
    "# Ogre\n\n8 HP, 1 Armour, 16 STR, club (d4)\n\n- Big\n- Slow\n- Hungry\n- Rude\n",
  ];
  test.each(OTHERS)("%j is refused alone", (text) => expect(() => importTable(text)).toThrow(/holds no roll table/));

  test.each(OTHERS)("%j is passed over beside a table", async (text) =>
    expect((await imported(`${text}\n\n## Wounds\n\n${WOUNDS}`)).chances).toEqual(outOf(4, 1, 3)),
  );

  test("is taken if the user names its roll", () => expect(importTable(STEPS, { roll: "d4" }).rows).toHaveLength(4));
});

describe("two readings with different odds are refused", () => {
  test.each([
    [pipes("d4|1|2|3", "1-2|A|B|C", "3-4|D|E|F"), /columns 1-3 are a second roll, or/],
    ["Near,Far,R\n1-2,1-5,A\n3-6,6-8,B", /column 1 or column 2/],
    [
      pipes("Roll|R|Chance", "2-4|A|27%", "5-12|B|73%"),
      /suggest 2d6, which gives this row 16.7%, but the table states 27%/,
    ],
    [`Roll 2d4 and keep the lowest.\n\n${WOUNDS}`, /keep the lowest/],
    [pipes("d6|R", "1-6|A", "7-8|B"), /beyond what the d6/],
    ["The die shows 1-2, so A\nThe die shows 3-5, so B\nThe die shows 6, so C", /ranges, but not at their start/],
    ["d20+CON,R\nNatural 1,A\n2-10,B\n11+,C", /:2:1: .*Cannot read `Natural 1`/],
    ["Roll,R\nSnake eyes,A\n3-7,B\n8-12,C", /Cannot read `Snake eyes`/],
    ["d20 + CON\nNat 1 Dead\n2-10 B\n11+ C", /Cannot read `Nat 1`/],
    ...["d20 (advantage)", "2d6 (lowest)", "Best of 2d20", "d20 (+2 if hurt)", "d6 × Level"].map((roll) => [
      `${roll},R\n5 or less,A\n6+,B`,
      /may change the roll/,
    ]),
    ...["with a -2 penalty", "twice and use the worse result", "and halve it"].map((words) => [
      `Roll a d20 ${words}.\n9 or less A\n10+ B`,
      /may change the roll/,
    ]),
    ["Roll a d8 and a d12 and add them together.\n2-5 A\n6-20 B", /names d8, d12/],
    ["1 Dead\n2 Maimed\n3 Scar\n4 Limp 5-20 Fine", /a row for 5 as well/],
    ["d6 R\n1 Dead 4 Limp\n2 Maimed 5 Cut\n3 Scar 6 Fine", /a row for 4 as well/],
    ["Lingering injuries\nDead\nMaimed\nScarred\nLimp\nFine", /Is line 1 a title/],
  ])("%j", (text, message) => expect(() => importTable(text)).toThrow(message));

  test("until the user names the roll", async () => {
    const text = pipes("d4|1|2|3", "1|A|B|C", "2-4|D|E|F");
    expect((await imported(text, { roll: "d4" })).chances).toEqual(outOf(4, 1, 3));
    expect((await imported(text, { roll: "d4 by d3" })).chances).toEqual(outOf(12, 1, 1, 1, 3, 3, 3));
  });
});

test.each(["1d6+(points below zero)", "d6 + points_below_zero"])("--roll %s makes a setting", async (roll) => {
  const { chances } = await imported("1-2 A\n3-6 B\n7+ C", { roll }, { points_below_zero: 2 });
  expect(chances).toEqual(outOf(6, 0, 4, 2));
});

test("front matter's title names a table that has no heading", () =>
  expect(importTable(`---\ntitle: "Grave marks"\n---\n\n${WOUNDS}`).title).toBe("Grave marks"));

test("a row's name is its label, and its paragraph is kept", () => {
  const texts = [
    "Lasting scar: Your face is marked for all to see.",
    "Frail: -1",
    "Curse: you cannot speak for a day",
    "Curse: you cannot walk for a day",
    "The well is dry. Nothing that is thrown into it comes back up, however long you wait.",
  ];
  const { rows } = importTable(texts.map((text, at) => `${at + 1}. ${text}`).join("\n"));
  expect(rows.map(({ label }) => label)).toEqual(["Lasting scar", ...texts.slice(1, 4), "The well is dry"]);
  expect(rows.map(({ label, text = label }) => text)).toEqual(texts);
});

test("Foundry's links are cleaned, and one to a compendium is noted", () => {
  const results = [
    { range: [1, 1], text: "Meet @UUID[Compendium.world.beasts.Actor.aB3dE5fG7hI9jK1l] or @Item[Torch]" },
    { range: [2, 2], text: "Omens", type: 2, documentCollection: "world.tables" },
  ];
  const { rows, notes } = importTable(JSON.stringify({ formula: "1d2", results }));
  expect(rows[0].label).toBe("Meet a linked actor or Torch");
  expect(notes.at(-1)).toMatch(/leads to a compendium/);
});

test("each name in a roll is a setting, with its own factor", async () => {
  const text = "d20 + 2*wounds - Level/2 + 1,R\n9 or less,A\n10+,B";
  expect(await imported(text, {}, { wounds: 3, level: 5 })).toMatchObject({
    roll: "d20 + 1 + 2 * wounds - level / 2",
    chances: outOf(20, 4, 16),
  });
  expect(importTable("6- A\n7+ B", { roll: "2d6+CON-wounds+1" }).roll).toBe("2d6 + 1 + con - wounds");
});

test("a cell that spans columns is in each of them", () => {
  const html = "<table><tr><th>d4\\d6<th>1-2<th>3-6<tr><td>1<td colspan=2>Dead<tr><td>2-4<td>Maimed<td>Fine</table>";
  expect(importTable(html).rows.map(({ label }) => label)).toEqual(["Dead", "Dead", "Maimed", "Fine"]);
});
