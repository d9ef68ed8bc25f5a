import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { importTable } from "../../src/import/import-table.js";
import { ask, BardoError, fromText } from "../../src/index.js";
import { ROOT } from "../helpers.js";
import { foundry, imported, outOf } from "./helpers.js";

const RUNS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 400) };
const TABLES = join(ROOT, "test/tables");
const SAMPLES = readdirSync(TABLES).map((name) => readFileSync(join(TABLES, name), "utf8"));

const small = fc.integer({ min: -2, max: 13 });
const piece = fc.oneof(
  small.map(String),
  fc.constantFrom(
    ...'\n|\n|\t| |,|;|-|–|+|.|:|"|\\|#|%|**|00|d6|2d6|d66|d6!|end| or less|Weight|<b>|&#0;'.split("|"),
    "|",
  ),
  fc.string({ unit: "binary", maxLength: 4 }),
);
const soup = (maxLength) => fc.array(piece, { maxLength }).map((pieces) => pieces.join(""));
const edited = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.nat(), fc.nat(8), soup(3))
  .map(([text, at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut));
const numbered = fc
  .tuple(fc.array(soup(4), { maxLength: 6 }), fc.constantFrom(". ", ",", "\t", " | "))
  .map(([labels, between]) => labels.map((label, index) => `${index + 1}${between}${label}`).join("\n"));
const exported = fc
  .tuple(fc.constantFrom("1d6", "2d6", "1d4x", "4df", ""), fc.array(fc.tuple(small, fc.nat(3)), { maxLength: 4 }))
  .map(([formula, rows]) =>
    foundry(
      formula,
      rows.map(([from, more]) => [from, from + more]),
    ),
  );

test("any text gives rules that land on a row, or a message about the table", async () => {
  const seen = { tables: 0, messages: 0 };
  const texts = fc.oneof(soup(30), edited, numbered, exported);
  const property = fc.asyncProperty(texts, fc.boolean(), async (text, tunable) => {
    let result;
    try {
      result = importTable(text, { tunable });
    } catch (error) {
      expect(error).toBeInstanceOf(BardoError);
      expect(error.diagnostics[0].place?.file).not.toBe("imported rules");
      seen.messages++;
      return;
    }
    const marks = [...new Set(result.rows.map(({ mark }) => mark))];
    // Foundry alone draws every row that a roll falls in.
    const hits = text.includes('"results"') ? ">= 1" : "== 1";
    const [{ value }] = await ask(fromText(result.rules), `chance(${marks.join(" + ")} ${hits})`);
    expect(value).toBeCloseTo(1, 9);
    seen.tables++;
  });
  await fc.assert(property, RUNS);
  expect(Math.min(seen.tables, seen.messages)).toBeGreaterThan(RUNS.numRuns / 8);
});

test("a table gives its own odds, however it is laid out", async () => {
  const words = fc.constantFrom("Dead", "Lose 2 levels", "1d6 rats", "Fée; rare", "Dwarf, hill", "10 gold", "死");
  const rows = fc.array(fc.record({ width: fc.integer({ min: 1, max: 8 }), label: words }), {
    minLength: 2,
    maxLength: 8,
  });
  const layouts = fc.constantFrom(
    (range, label) => `${range}. ${label}`,
    (range, label) => `${range}: ${label}`,
    (range, label) => `${range}\t${label}`,
    (range, label) => `${range},"${label}"`,
    (range, label) => `"${range}";"${label}";`,
    (range, label) => `| **${range}** | ${label} |`,
    (range, label) => `- ${range}) ${label}\n`,
  );
  const dashes = fc.constantFrom("-", "–", " – ", " to ", "..");
  const property = fc.asyncProperty(
    rows,
    layouts,
    dashes,
    fc.boolean(),
    fc.boolean(),
    async (table, layout, dash, hasHeader, isReversed) => {
      let faces = 0;
      const lines = table.map(({ width, label }) => {
        faces += width;
        return layout(width === 1 ? faces : `${faces - width + 1}${dash}${faces}`, label);
      });
      const ordered = (list) => (isReversed ? list.toReversed() : list);
      const text = [...(hasHeader ? ["Wounds", "", layout(`d${faces}`, "Result")] : []), ...ordered(lines)].join(
        "\r\n",
      );
      expect(await imported(text)).toMatchObject({
        chances: outOf(faces, ...ordered(table).map(({ width }) => width)),
        labels: ordered(table).map(({ label }) => label),
      });
    },
  );
  await fc.assert(property, RUNS);
});
