import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findTables, importTable } from "../../src/import/import-table.js";
import { fromText, table } from "../../src/index.js";
import { tablesAs } from "../../src/table/formats.js";
import { ROOT } from "../helpers.js";
import { FOUNDRY, sample, SAMPLES, TYPED } from "./cases.js";
import { imported } from "./helpers.js";

const PAGES = join(ROOT, "test/pages");
const REFUSED = /^(?:0[4568]-|expected)/;
const TEXTS = [
  ...SAMPLES.map(([name]) => sample(name)),
  ...TYPED.map(([text]) => text),
  ...FOUNDRY.map(([, text]) => text),
  ...readdirSync(PAGES)
    .filter((name) => !REFUSED.test(name))
    .map((name) => readFileSync(join(PAGES, name), "utf8")),
];

/** Each text's chance. Foundry has a result for each range of a row, and one die in place of two. */
function oddsByText({ rows, chances }) {
  const odds = {};
  for (const [at, { label, text = label }] of rows.entries())
    if (chances[at] > 0) odds[text] = (odds[text] ?? 0) + chances[at];
  return Object.entries(odds)
    .map(([text, chance]) => `${text}: ${chance.toFixed(10)}`)
    .toSorted();
}

describe.each(TEXTS.map((text) => [text.slice(0, 50), text]))("%j", (_, text) => {
  test("printed and imported again has the same texts and odds, in each format", async () => {
    const first = await imported(text);
    const tables = await table(fromText(first.rules));
    for (const format of ["table", "markdown", "html", "csv", "foundry"])
      expect(oddsByText(await imported(tablesAs(tables, format))), format).toEqual(oddsByText(first));
  });
});

test.each(["table", "markdown", "html", "csv"])(
  "several tables printed together as %s are found again",
  async (format) => {
    const { rules } = importTable(readFileSync(join(PAGES, "04-two-tables.md"), "utf8"), { all: true });
    expect(findTables(tablesAs(await table(fromText(rules)), format))).toMatchObject([
      { heading: "Body", roll: "d4", rows: 2 },
      { heading: "Mind", roll: "d6", rows: 2 },
    ]);
  },
);
