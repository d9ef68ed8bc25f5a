import { upTo } from "../text/lists.js";
import { ROLL_WORD } from "./header.js";
import { namesRoll } from "./roll-text.js";
import { type CellLine, MOST_COLUMNS } from "./page.js";
import { extentOf, isDate, isSingle, merged, wholeRange } from "./ranges.js";
import type { Span } from "./table.js";
import { WEIGHT } from "./weights.js";

const WEIGHT_WORD = /weight|frequen|\bcount\b/i;
/** These head weights, and also the ranges of a d100. */
export const CHANCE_WORD = /chance|odds|probab|percent|%/i;

/** A column that is mostly numbers. */
export interface Column {
  index: number;
  header: string;
  cells: string[];
  ranges: Span[][];
  /** The next column holds text. */
  isLabelled: boolean;
}

export interface Layout {
  /** The columns of ranges: several if the table is printed side by side. */
  starts: number[];
  /** Each range's two ends have a column each. */
  isFromTo: boolean;
  isWeights: boolean;
  /** Another column that might as well hold the ranges. */
  rival: number | undefined;
  /** Single numbers after the text, under no telling header: totals or weights. */
  isUnclear: boolean;
}

export const isKey = (cell: string): boolean => wholeRange(cell) !== undefined || WEIGHT.test(cell) || isDate(cell);

/** A line with a number in one cell, and another cell beside it. */
export const isRow = ({ cells }: CellLine): boolean => cells.length > 1 && cells.slice(0, MOST_COLUMNS).some(isKey);

/** A dash in place of a range: the row cannot come up. */
export const isNone = (cell: string): boolean => /^(?:[-–—−]+|n\/a)$/i.test(cell);

const isHeader = ({ cells }: CellLine) => cells.filter(Boolean).length > 1 && !cells.some(isKey);

/** The lines above the rows, the header among them, and the rest. */
export function partsOf(lines: readonly CellLine[]): {
  top: CellLine[];
  header: CellLine | undefined;
  body: CellLine[];
} {
  // A spreadsheet's title block may hold a year or a version, so the rows start under a die if there is one.
  const firstRow = lines.findIndex(isRow);
  const underDie = lines.findIndex((line) => isHeader(line) && line.cells.some((cell) => /^\d*d\d+$/i.test(cell))) + 1;
  const isTitleBlock = underDie > firstRow && lines.slice(0, underDie).every(({ cells }) => !isKey(cells[0]!));
  const start = isTitleBlock && lines.slice(underDie).some(isRow) ? underDie : Math.max(0, firstRow);
  const top = lines.slice(0, start);
  const isOverRanges = ({ cells }: CellLine) => cells.length > 1 && cells.some((cell) => /^\d*d[\d%]+$/i.test(cell));
  const last = top.at(-1);
  return { top, header: last && isOverRanges(last) ? last : top.findLast(isHeader), body: lines.slice(start) };
}

export function numberColumns(header: CellLine | undefined, body: readonly CellLine[]): Column[] {
  const width = Math.min(
    MOST_COLUMNS,
    body.reduce((most, { cells }) => Math.max(most, cells.length), 0),
  );
  const filled = upTo(width + 1).map((index) =>
    body.map(({ cells }) => cells[index] ?? "").filter((cell) => cell && !isNone(cell)),
  );
  const keys = filled.map((cells) => cells.filter(isKey));
  const isNumbers = (index: number) => keys[index]!.length * 2 > filled[index]!.length;
  return upTo(width)
    .filter(isNumbers)
    .map((index) => ({
      index,
      header: header?.cells[index] ?? "",
      cells: keys[index]!,
      ranges: keys[index]!.map(wholeRange).filter((spans) => spans !== undefined),
      isLabelled: filled[index + 1]!.length > 0 && !isNumbers(index + 1),
    }));
}

export const extent = ({ ranges }: Column) => extentOf(ranges.flat());

export const isRising = ({ ranges }: Pick<Column, "ranges">): boolean =>
  ranges.every((spans, at) => at === 0 || extentOf(spans)[0] > extentOf(ranges[at - 1]!)[1]);

/** Real ranges, which follow on from one another. */
export const isTiled = ({ ranges }: Pick<Column, "ranges">): boolean =>
  !ranges.every(isSingle) && merged(ranges.flat()).length === 1 && isRising({ ranges });

/** A table printed in halves: under the same header, or numbered on from the last half, or in turn with it. */
function goesOn(column: Column, first: Column, last: Column): boolean {
  if (column.header) return column.header === first.header;
  const [[low], [lastLow, lastHigh]] = [extent(column), extent(last)];
  const isNear = low > lastLow && low <= lastHigh + 5 + column.ranges.length;
  const isRun = merged(column.ranges.flat()).length * 2 <= column.ranges.length + 1;
  return low === lastHigh + 1 || (column.isLabelled && isNear && (isRun || (low === lastLow + 1 && isRising(column))));
}

function isFromTo(from: Column, to: Column | undefined): boolean {
  if (to?.index !== from.index + 1) return false;
  if (/\b(?:from|min|low|start)/i.test(from.header) && /\b(?:to\b|max|high|end)/i.test(to.header)) return true;
  if (from.ranges.length !== to.ranges.length || ![...from.ranges, ...to.ranges].every(isSingle)) return false;
  const ranges = from.ranges.map((spans, at): Span[] => [[spans[0]![0], to.ranges[at]![0]![0]]]);
  return !to.header && ranges.every(([span]) => span![0] <= span![1]) && isTiled({ ranges });
}

function isWeights({ header, cells, ranges }: Column): boolean {
  if (cells.every((cell) => cell.endsWith("%") && WEIGHT.test(cell))) return true;
  if (namesRoll(header) || !ranges.every(isSingle)) return false;
  const [run, ...others] = merged(ranges.flat());
  const countsUp = others.length === 0 && run?.[0] === 1 && run[1] === ranges.length;
  return WEIGHT_WORD.test(header) || (CHANCE_WORD.test(header) && !countsUp);
}

/** Which columns hold the ranges: the one under a die, else the one that looks most like it. */
export function layoutOf(header: CellLine | undefined, body: readonly CellLine[]): Layout | undefined {
  const columns = numberColumns(header, body);
  const isCounter = ({ header: name }: Column) => /^(?:#|id|index|no\.?|row|)$/i.test(name);
  const named =
    columns.find((column) => namesRoll(column.header)) ??
    columns.find((column) => ROLL_WORD.test(column.header)) ??
    columns.find((column, at) => isFromTo(column, columns[at + 1]));
  const first =
    named ??
    columns.find(isTiled) ??
    (columns.every((column) => isCounter(column) || isWeights(column)) ? columns.find(isWeights) : undefined) ??
    columns[0];
  if (!first) return undefined;

  const starts = [first];
  for (const column of columns) {
    const last = starts.at(-1)!;
    if (column.index > last.index + 1 && goesOn(column, first, last)) starts.push(column);
  }
  return {
    starts: starts.map(({ index }) => index),
    isFromTo: isFromTo(first, columns[columns.indexOf(first) + 1]),
    isWeights: isWeights(first),
    isUnclear:
      !named &&
      !isWeights(first) &&
      first.ranges.every(isSingle) &&
      body.every(({ cells }) => cells.slice(0, first.index).some(Boolean)),
    rival: named ? undefined : columns.find((column) => !starts.includes(column) && isTiled(column))?.index,
  };
}
