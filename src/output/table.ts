import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { escapeHtml, escapeMarkdown, printable } from "../text/escape.js";
import { grouped } from "../text/numbers.js";

/** A number stays a number in a spreadsheet; text stays text. */
export type Cell = string | number;

export interface Table {
  head: string[];
  rows: Cell[][];
  /** The columns that are set to the right. By default, those that hold only figures. */
  right?: boolean[];
}

/** Called before the rows are made, since that is what takes the memory. */
export function checkRows(count: number): void {
  if (count > LIMITS.tableRows)
    refuse(
      `This table would have ${grouped(count)} rows; the limit is ${grouped(LIMITS.tableRows)}.`,
      undefined,
      "Take it as JSON, or round the value in the rules, as in `gold / 1000`.",
    );
}

const isFigure = (cell: Cell) => typeof cell === "number" || /^(?:[-+]?[\d,.]+%?)?$/.test(cell);
const rightColumns = ({ head, rows, right }: Table): boolean[] =>
  head.map((_, column) => (right ? !!right[column] : rows.every((row) => isFigure(row[column] ?? ""))));

/** Terminal cells: none for a combining mark, two for an East Asian character or an emoji. */
const widthOf = (text: string) =>
  /^[ -~]*$/.test(text)
    ? text.length
    : text
        .replace(/[\p{M}\p{Cf}]/gu, "")
        .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu, "..")
        .replace(/./gu, ".").length;

export function tableAsText(table: Table): string {
  const right = rightColumns(table);
  const lines = [...(table.head.some(Boolean) ? [table.head] : []), ...table.rows].map((row) =>
    row.map((cell) => printable(String(cell))),
  );
  const widths = table.head.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, widthOf(line[column] ?? "")), 0),
  );
  const pad = (cell: string, column: number) => {
    const gap = " ".repeat(widths[column]! - widthOf(cell));
    return right[column] ? gap + cell : cell + gap;
  };
  return lines
    .map((line) =>
      line
        .map(pad)
        .filter((_, column) => widths[column]! > 0)
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

export function tableAsMarkdown(table: Table): string {
  const line = (cells: Cell[]) => `| ${cells.map((cell) => escapeMarkdown(String(cell))).join(" | ")} |`;
  const rule = `|${rightColumns(table)
    .map((isRight) => (isRight ? " ---: " : " --- "))
    .join("|")}|`;
  return [line(table.head), rule, ...table.rows.map(line)].join("\n");
}

/** With `namesCells`, each cell carries its column's name, for a style sheet to show. */
export function tableAsHtml(table: Table, namesCells = false): string {
  const right = rightColumns(table);
  const nameOf = (column: number) => (namesCells ? ` data-column="${escapeHtml(table.head[column]!)}"` : "");
  const line = (cells: Cell[], tag: string, scope = "") =>
    `<tr>${cells.map((cell, column) => `<${tag}${scope || nameOf(column)}${right[column] ? ' align="right"' : ""}>${escapeHtml(String(cell))}</${tag}>`).join("")}</tr>`;
  return `<table>\n<thead>${line(table.head, "th", ' scope="col"')}</thead>\n<tbody>\n${table.rows.map((row) => line(row, "td")).join("\n")}\n</tbody>\n</table>`;
}
