import { isKey, isRising, partsOf } from "./columns.js";
import type { CellLine } from "./page.js";
import { merged, refuseRange, wholeRange } from "./ranges.js";
import { headingsOf, joined } from "./read-grid.js";
import { namesRoll } from "./roll-text.js";
import type { Reading, Row, Span } from "./table.js";

// Tables with ranges along the top: alone, or across from those down the side.

/** The ranges that end a line, if they follow on from one another, and where they start. */
function rangesAlong({ cells }: CellLine): { from: number; ranges: Span[][] } | undefined {
  const end = cells.findLastIndex(Boolean) + 1;
  const from = cells.slice(0, end).findLastIndex((cell) => !wholeRange(cell)) + 1;
  const ranges = cells.slice(from, end).map((cell) => wholeRange(cell)!);
  return ranges.length > 1 && isRising({ ranges }) && merged(ranges.flat()).length === 1 ? { from, ranges } : undefined;
}

const startsWithRange = (line: CellLine | undefined) => isKey(line?.cells[0] ?? "");

/** A table whose only ranges run along the top, in one band or several, becomes one whose ranges run down the side. */
export function upright(lines: CellLine[]): CellLine[] {
  const isBand = (line: CellLine, at: number) =>
    line.cells.filter(Boolean).length > 2 - Number(startsWithRange(line)) &&
    line.cells.slice(1).every((cell) => !cell || isKey(cell)) &&
    at + 1 < lines.length &&
    !startsWithRange(lines[at + 1]);
  const first = lines.findIndex(isBand);
  const isTop = first >= 0 && !lines.slice(0, first).some(({ cells }) => cells.length > 1 && cells.some(isKey));
  if (!isTop || (lines.length > first + 2 && !rangesAlong(lines[first]!))) return lines;
  const corner = lines[first]!.cells[0]!;
  const isAlike = ({ cells }: CellLine) => (isKey(corner) ? isKey(cells[0]!) : cells[0] === corner);
  const bands = lines.flatMap((line, at) =>
    at === first || (at > first && isBand(line, at) && isAlike(line)) ? [at] : [],
  );
  const turned = bands.flatMap((from, band) => {
    const [{ cells, place }, ...under] = lines.slice(from, bands[band + 1]) as [CellLine, ...CellLine[]];
    return cells
      .map((cell, at) => ({ cells: [cell, joined(under.map((line) => line.cells[at] ?? ""))], place }))
      .filter((line, at) => line.cells.some(Boolean) && (at > 0 || band === 0 || isKey(corner)));
  });
  return [...lines.slice(0, first), ...turned];
}

const textAt = (line: CellLine, column: number): string =>
  line.merged?.includes(column) ? textAt(line, column - 1) : (line.cells[column] ?? "");

/** A two-way table with a column for each die, in which the second starts again for each range of the first. */
export function readNested(lines: readonly CellLine[]): Reading | undefined {
  const { top, header, body } = partsOf(lines);
  const side = header?.cells.findIndex((cell, at, cells) => namesRoll(cell) && namesRoll(cells[at + 1] ?? "")) ?? -1;
  const filled = body.filter(({ cells }) => cells.filter(Boolean).length > 1);
  const seconds = filled.map(({ cells }) => wholeRange(cells[side + 1] ?? ""));
  if (side < 0 || !seconds.every((spans) => spans !== undefined) || isRising({ ranges: seconds })) return undefined;
  const groups = new Map<string, { row: Row; columns: Row[] }>();
  let first = "";
  for (const [at, { cells, place }] of filled.entries()) {
    first = cells[side] || first;
    const row = { spans: wholeRange(first) ?? refuseRange(first, place), label: "", place };
    const { columns } = groups.get(first) ?? groups.set(first, { row, columns: [] }).get(first)!;
    columns.push({ spans: seconds[at]!, label: joined(cells.toSpliced(side, 2)), place });
  }
  return {
    headings: headingsOf(top, header, side),
    rows: [...groups.values()].map(({ row }) => row),
    notes: [],
    within: {
      heading: { text: header!.cells[side + 1]!, place: header!.place, isOverRanges: true },
      rows: [...groups.values()].map(({ columns }) => columns),
    },
  };
}

/** Nothing unless there are ranges both along the top and down the side. */
export function readTwoWay(lines: readonly CellLine[]): Reading | undefined {
  const at = lines.findIndex(({ cells }) => cells.length > 1 && cells.some(isKey));
  const header = lines[at];
  const along = header && rangesAlong(header);
  if (!along || along.from === 0) return undefined;
  const { from, ranges } = along;
  const rest = lines.slice(at + 1).filter(({ cells }) => cells.filter(Boolean).length > 1);
  const side = header.cells
    .slice(0, from)
    .findIndex(
      (_, column) => rest.length > 1 && rest.slice(0, 2).every(({ cells }) => wholeRange(cells[column] ?? "")),
    );
  if (side < 0) return undefined;
  const namesIn = ({ cells }: CellLine) => cells.slice(0, from).filter((_, column) => column !== side);
  const corner = { ...header, cells: header.cells.slice(0, from) };
  return {
    headings: headingsOf([...lines.slice(0, at), corner], corner, side),
    rows: rest.map((line) => ({
      spans: wholeRange(line.cells[side] ?? "") ?? refuseRange(line.cells[side] ?? "", line.place),
      label: joined([...namesIn(line), ...line.cells.slice(from)]),
      place: line.place,
    })),
    notes: [],
    across: {
      spans: ranges,
      labels: rest.map((line) => ranges.map((_, column) => joined([...namesIn(line), textAt(line, from + column)]))),
      place: header.place,
    },
  };
}
