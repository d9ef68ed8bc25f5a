import { tableAsCsv } from "../output/csv.js";
import { sayPercent } from "../output/numbers.js";
import { type Table, tableAsHtml, tableAsMarkdown, tableAsText } from "../output/table.js";
import { escapeHtml, escapeMarkdown, printable } from "../text/escape.js";
import { tablesForFoundry } from "./foundry.js";
import type { PrintedRow, PrintedTable } from "./printed.js";

// Printed tables in each format.

/** Where nothing is rolled for, a column of 100% and 0% would say nothing. */
const hasChances = ({ isDice, rows }: PrintedTable) =>
  rows.every(({ chance }) => chance !== null) && (isDice || !rows.some(({ chance }) => chance === 1));

/** The notes that bear on what is shown. */
export const notesOn = (table: PrintedTable): string[] => (hasChances(table) ? table.notes : []);

const textOf = (row: PrintedRow | undefined) => row?.text ?? row?.label ?? "";

/** A two-way table is a grid. With `isData`, chances keep their digits. */
export function asTable(table: PrintedTable, isData = false): Table {
  const { roll, rows, grid } = table;
  if (grid)
    return {
      head: [grid.rolls.join(" by "), ...grid.across],
      rows: grid.cells.map((cells, at) => [grid.down[at]!, ...cells.map((row) => textOf(rows[row]))]),
      right: [],
    };
  const say = (chance: number) => (isData ? `${Number((100 * chance).toFixed(10))}%` : sayPercent(chance));
  const columns = [
    ...(hasChances(table) ? ["chance" as const] : []),
    ...(rows[0]?.trueChance === undefined ? [] : ["trueChance" as const]),
  ];
  return {
    head: [
      roll,
      roll === "Result" ? "Outcome" : "Result",
      ...columns.map((key) => (key === "chance" ? "Chance" : "True chance")),
    ],
    rows: rows.map((row) => [row.range, textOf(row), ...columns.map((key) => say(row[key]!))]),
    right: [false, false, true, true],
  };
}

const WRITERS = {
  table: (one: PrintedTable) =>
    [`${printable(one.title)}\n${tableAsText(asTable(one))}`, ...notesOn(one).map(printable)].join("\n\n"),
  markdown: (one: PrintedTable) =>
    [`## ${escapeMarkdown(one.title)}`, tableAsMarkdown(asTable(one)), ...notesOn(one).map(escapeMarkdown)].join(
      "\n\n",
    ),
  html: (one: PrintedTable) =>
    [
      `<h2>${escapeHtml(one.title)}</h2>`,
      tableAsHtml(asTable(one)),
      ...notesOn(one).map((note) => `<p>${escapeHtml(note)}</p>`),
    ].join("\n"),
  csv: (one: PrintedTable) => `${tableAsCsv({ head: [one.title], rows: [] })}\n${tableAsCsv(asTable(one, true))}`,
};

export type TableFormat = keyof typeof WRITERS | "json" | "foundry";

export function tablesAs(tables: PrintedTable[], format: TableFormat): string {
  if (format === "json" || format === "foundry")
    return JSON.stringify(format === "json" ? tables : tablesForFoundry(tables), null, 2);
  return tables.map(WRITERS[format]).join("\n\n");
}
