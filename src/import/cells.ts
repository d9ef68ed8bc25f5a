import Papa from "papaparse";
import type { Place } from "../language/diagnostic.js";
import { tidy } from "../text/tidy.js";
import type { CellLine } from "./page.js";
import { isDecoration, plainText } from "./plain.js";
import { wholeRange } from "./ranges.js";

// Typed lines as cells.

/** Two spaces stand for any gap that lines up columns. */
export const SEPARATORS = ["\t", "|", "│", ";", ",", "  "] as const;

/** For bars that make no table of Markdown, such as those with no line under the header. */
export const splitAtBars = (source: string): string[] =>
  source
    .trim()
    .replace(/^[|│]|(?<!\\)[|│]$/g, "")
    .split(/(?<!\\)[|│]/);

function delimitedLines(lines: readonly Place[], delimiter: string): CellLine[] {
  const { data, errors } = Papa.parse<string[]>(lines.map(({ source }) => source).join("\n"), {
    delimiter,
    newline: "\n",
  });
  const badlyQuoted = new Set(errors.map(({ row }) => row));
  let line = 0;
  return data.map((cells, index) => {
    const place = lines[line] ?? lines.at(-1)!;
    line += cells.join("").split("\n").length;
    return { cells, place, hasBadQuote: badlyQuoted.has(index) };
  });
}

/** Commas that nobody quoted: `4,5,6,Broken bone` and `2,Dwarf, hill`. */
function rejoin(cells: string[], width: number): string[] {
  const whole = [...cells];
  const isRange = (cell: string) => wholeRange(tidy(cell)) !== undefined;
  while (whole.length > width && isRange(whole[1]!) && isRange(whole[0]!))
    whole.splice(0, 2, `${whole[0]},${whole[1]}`);
  return whole.length > width ? [...whole.slice(0, width - 1), whole.slice(width - 1).join(",")] : whole;
}

/** The lines that are not blank, as cells of plain text. */
export function cellLines(lines: readonly Place[], separator: string): CellLine[] {
  const isBars = /[|│]/.test(separator) && !lines.some(({ source }) => /^"|\|"/.test(source));
  const splitter = isBars
    ? splitAtBars
    : separator === "  "
      ? (source: string) => source.trim().split(/ {2,}/)
      : undefined;
  const all = splitter
    ? lines.map((place) => ({ place, cells: splitter(place.source) }))
    : delimitedLines(lines, separator);
  const split = all.filter(
    ({ cells, place }) => cells.some((cell) => tidy(cell)) && !isDecoration(place.source.trim()),
  );
  const width = split.reduce(
    (least, { cells }) =>
      cells.length > 1 && (wholeRange(tidy(cells[0]!)) || /^\d*d[\d%]+$/i.test(cells[0]!))
        ? Math.min(least, cells.length)
        : least,
    Infinity,
  );
  return split
    .filter(({ place }, index) => index > 0 || !/^"?sep=/i.test(place.source))
    .map((line) => ({ ...line, cells: (separator === "," ? rejoin(line.cells, width) : line.cells).map(plainText) }));
}
