import Papa from "papaparse";
import { printable } from "../text/escape.js";
import type { Cell, Table } from "./table.js";

/** Text that a spreadsheet would run as a formula, or turn into a date (`1/6`, `2-5`), gets a leading `'`. */
const NOT_TEXT_TO_A_SPREADSHEET = /^(?!-?\d+(?:\.\d+)?%?$)(?:\s*[=+\-@]|\d+[/-]\d+$)/;

const plain = (cell: Cell) => (typeof cell === "string" ? printable(cell) : cell);

export const tableAsCsv = ({ head, rows }: Table): string =>
  Papa.unparse(
    [head, ...rows].map((row) => row.map(plain)),
    { escapeFormulae: NOT_TEXT_TO_A_SPREADSHEET, newline: "\n" },
  );
