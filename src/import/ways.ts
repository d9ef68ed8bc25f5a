import { cellLines, SEPARATORS } from "./cells.js";
import { isRow } from "./columns.js";
import { namesRoll } from "./roll-text.js";
import type { CellLine, TextLine } from "./page.js";
import { isSingle } from "./ranges.js";
import { readNested, readTwoWay, upright } from "./read-across.js";
import { readGrid } from "./read-grid.js";
import { isPercentLine, readLines, readPercents } from "./read-lines.js";
import type { Reading } from "./table.js";
import { hasDashMarkers, numbered, numberedAtEnd, type NumberedLine } from "./text-lines.js";

// Typed text has no markup to say what its rows are, so it is read in whichever ways find the most.

export interface Way {
  rows: number;
  read: () => Reading;
  /** Tabs and bars are not typed by chance, so no other way needs to agree. */
  isSure?: boolean;
  grid?: CellLine[];
}

export function wayOfGrid(typed: CellLine[], isSure = true): Way {
  const grid = upright(typed);
  // A stray quote swallows the lines under it, and must still be reported.
  const rows = grid.some((line) => line.hasBadQuote && isRow(line)) ? Infinity : grid.filter(isRow).length;
  return { rows, read: () => readNested(grid) ?? readTwoWay(grid) ?? readGrid(grid), isSure, grid };
}

/** Gaps make columns only under a header with a die, and if every row has as many. */
function isAligned(grid: CellLine[]): boolean {
  const at = grid.findIndex(({ cells }) => cells.length > 2 && namesRoll(cells[0]!));
  return at >= 0 && grid.slice(at).every((line) => !isRow(line) || line.cells.length === grid[at]!.cells.length);
}

const countStarts = (lines: NumberedLine[]) => lines.filter(({ start }) => start).length;

function waysToRead(lines: TextLine[], plain: NumberedLine[]): Way[] {
  const places = lines.map(({ place, text }) => (text ? place : { ...place, source: "" }));
  const grids = SEPARATORS.filter((separator) => places.some(({ source }) => source.includes(separator))).flatMap(
    (separator) => {
      const grid = cellLines(places, separator);
      return separator === "  " && !isAligned(grid) ? [] : [wayOfGrid(grid, separator !== "," && separator !== ";")];
    },
  );
  const prose = (some: NumberedLine[]): Way => ({ rows: countStarts(some), read: () => readLines(some) });
  const ways = [
    ...grids,
    prose(plain),
    ...(hasDashMarkers(lines) ? [prose(numbered(lines, true))] : []),
    { rows: plain.filter(isPercentLine).length, read: () => readPercents(lines) },
  ];
  if (ways.some(({ rows }) => rows >= 2)) return ways;
  const atEnd = numberedAtEnd(lines);
  return atEnd.some(({ start }) => start && !isSingle(start.spans)) ? [...ways, prose(atEnd)] : ways;
}

/** The items of a list whose numbers are not ranges: Markdown's `1.` on every line, or "- 3 rats" among others. */
function asList(lines: TextLine[], plain: NumberedLine[]): TextLine[] | undefined {
  const starts = plain.filter(({ start }) => start);
  if (starts.length > 1 && starts.every((line) => /^1[.)] /.test(line.text)))
    return plain.map((line) => (line.start ? { ...line, text: line.start.label, isBullet: true } : line));
  const areAmounts = starts.every(({ start, isBullet }) => isBullet && start!.isBare && isSingle(start!.spans));
  const bullets = lines.filter(({ isBullet }) => isBullet).length;
  return starts.length > 0 && areAmounts && starts.length * 2 <= bullets ? lines : undefined;
}

/** The ways that tie for the most rows, or the lines as a list if they have no ranges. */
export function bestWays(lines: TextLine[]): { ways: Way[] } | { list: TextLine[] } {
  const plain = numbered(lines);
  const list = asList(lines, plain);
  if (list) return { list };
  const ways = waysToRead(lines, plain);
  const most = Math.max(...ways.map(({ rows }) => rows));
  const hasRange =
    plain.some(({ start }) => start && !(start.isBare && isSingle(start.spans))) ||
    ways.some(({ grid }) => grid?.some((line) => isRow(line) && /^\d+\D+\d+$/.test(line.cells[0]!)));
  return most < 2 && !hasRange ? { list: lines } : { ways: ways.filter(({ rows }) => rows === most) };
}
