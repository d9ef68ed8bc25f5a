import { type Column, extent, isNone, isRising, isRow, numberColumns, partsOf } from "./columns.js";
import { MEASURE_WORD } from "./header.js";
import { namesRoll } from "./roll-text.js";
import type { CellLine } from "./page.js";
import { isSingle, wholeRange } from "./ranges.js";
import { splitAtRestarts } from "./runs.js";

// One grid may hold several tables: one under another, side by side, or as several rolls for the same results.

export interface SubGrid {
  grid: CellLine[];
  /** The column that tells it from the others in its grid. */
  column?: string | undefined;
}

/** The columns of ranges that each start a table of their own. */
function rangeColumns(columns: Column[]): Column[] {
  const hasSpans = ({ ranges }: Column) => !ranges.every(isSingle);
  const rising = columns.filter((column) => column.ranges.length > 1 && isRising(column));
  const first =
    rising.find(({ header }) => namesRoll(header) && header.length < 12) ??
    columns.find((column) => hasSpans(column) && extent(column)[0] === 1) ??
    rising[0];
  if (!first || (!hasSpans(first) && extent(first)[0] === extent(first)[1])) return [];
  const isOwn = (column: Column) => {
    // A second die that starts again within the first is the other side of one table.
    if (column.index === first.index + 1 && column.ranges.filter((spans) => spans[0]![0] === 1).length > 1)
      return false;
    const isAfresh = extent(column)[0] === extent(first)[0];
    if (namesRoll(first.header)) return namesRoll(column.header) && (column.header !== first.header || isAfresh);
    const isAlike = hasSpans(column) && hasSpans(first) && extent(column).join() === extent(first).join();
    const isBeside = column.isLabelled && column.header === first.header && isAfresh && rising.includes(column);
    return isBeside || (isAlike && !MEASURE_WORD.test(first.header));
  };
  return columns.filter((column) => column === first || (column.index > first.index && isOwn(column)));
}

function sideBySide(grid: CellLine[]): SubGrid[] {
  const { top, header, body } = partsOf(grid);
  const columns = rangeColumns(numberColumns(header, body.filter(isRow)));
  if (columns.length < 2) return [{ grid }];
  return columns.map(({ index, header: name }, at) => {
    // Ranges with no text of their own share that of the next.
    const owner = columns.findIndex((one, other) => other >= at && columns[other + 1]?.index !== one.index + 1);
    const [from, to] = [columns[owner]!.index + 1, columns[owner + 1]?.index];
    const isShared = owner > at || columns[at - 1]?.index === index - 1;
    const own = ({ cells, ...line }: CellLine): CellLine => ({
      ...line,
      cells: [cells[index] ?? "", ...(isShared ? cells.slice(0, columns[0]!.index) : []), ...cells.slice(from, to)],
    });
    const above = top.map((line) => (line === header || line.cells.filter(Boolean).length > 1 ? own(line) : line));
    const rows = body.map(own).filter(({ cells }) => cells[0] && !isNone(cells[0]));
    return { grid: [...above, ...rows], column: isShared ? name : header?.cells[from] };
  });
}

export function splitGrid(grid: CellLine[]): SubGrid[] {
  const stacked = splitAtRestarts(
    grid,
    ({ cells }) => (cells.length > 1 ? wholeRange(cells[0]!) : undefined),
    () => true,
  );
  return stacked.flatMap(sideBySide);
}
