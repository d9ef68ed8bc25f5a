import { isRow, numberColumns, partsOf } from "./columns.js";
import { namesRoll } from "./roll-text.js";
import type { CellLine, TextLine } from "./page.js";
import { extentOf, leadingRange } from "./ranges.js";
import { splitAtRestarts } from "./runs.js";
import { splitGrid } from "./split-grid.js";
import type { Heading } from "./table.js";
import { numbered } from "./text-lines.js";
import { bestWays } from "./ways.js";

// Cuts a page into the pieces that may each be a table.

/** A grid, or else lines of text. */
export interface Piece {
  grid?: CellLine[] | undefined;
  lines: TextLine[];
  /** What stands above it, outermost first. */
  above: Heading[];
  column?: string | undefined;
}

const MOST_ABOVE = 30;

const rangeIn = ({ text }: TextLine) => {
  const range = leadingRange(text.replace(/^[|"'([ ]+/, ""));
  return range && !/^\p{L}/u.test(range.rest) ? range.spans : undefined;
};

/** A heading that starts with a range may be a row. */
const opensSection = (line: TextLine) => line.level > 0 && !rangeIn(line);

const isFilled = ({ text, grid }: TextLine) => text !== "" || grid !== undefined;

export class Pieces {
  private readonly indexes: Map<TextLine, number>;
  /** For each line, the headings that it is under. */
  private readonly headings: TextLine[][] = [];

  constructor(private readonly lines: TextLine[]) {
    this.indexes = new Map(lines.map((line, at) => [line, at]));
    let open: TextLine[] = [];
    for (const line of lines) {
      if (line.level > 0) open = open.filter(({ level }) => level < line.level);
      this.headings.push(open);
      if (line.level > 0) open = [...open, line];
    }
  }

  /** The headings over a line, and the text of its section. Whatever is above another table or list is distant. */
  private above(first: TextLine): Heading[] {
    const index = this.indexes.get(first)!;
    const headings = this.headings[index]!;
    const start =
      first.level > 0 ? index : Math.max(index - MOST_ABOVE, (this.indexes.get(headings.at(-1)!) ?? -1) + 1);
    const section = this.lines.slice(start, index).filter(isFilled);
    const isTable = (line: TextLine) => line.grid !== undefined || rangeIn(line) !== undefined || line.isBullet;
    // The item just above may be what leads to the table.
    const last = section.findLastIndex(
      (line, at) => isTable(line) && (line.grid || at < section.length - 1 || !/\broll\b|:$/i.test(line.text)),
    );
    const isShared = section.some((line) => line.grid ?? rangeIn(line));
    return [
      ...headings.map((line) => ({ ...line, isDistant: isShared || first.level > 0 })),
      ...section.flatMap((line, at) => (at <= last && isTable(line) ? [] : [{ ...line, isDistant: at <= last }])),
    ];
  }

  private ofText(lines: TextLine[]): Piece {
    const start = lines.findIndex((line) => isFilled(line) && !opensSection(line));
    const own = lines.slice(Math.max(0, start));
    return { lines: own, above: this.above(own[0]!) };
  }

  private ofGrid(grid: CellLine[], lines: TextLine[]): Piece[] {
    const above = this.above(lines[0]!);
    const parts = splitGrid(grid.filter(({ cells }) => cells.some(Boolean)));
    const isFirst = (part: CellLine[]) => part[0]?.place === parts[0]!.grid[0]?.place;
    return parts.map((part) => ({
      ...part,
      lines,
      above: isFirst(part.grid) ? above : above.map((one) => ({ ...one, isDistant: true })),
    }));
  }

  /** Each grid, and each section's text. A table that goes on after a heading or a break stays whole. */
  whole(): Piece[] {
    const groups: { lines: TextLine[]; grid?: CellLine[] | undefined }[] = [];
    for (const line of this.lines) {
      const last = groups.at(-1);
      if (!last || line.grid || last.grid || opensSection(line)) groups.push({ lines: [line], grid: line.grid });
      else last.lines.push(line);
    }
    const joined: typeof groups = [];
    for (const group of groups.filter(({ lines }) => lines.some((line) => isFilled(line) && !opensSection(line)))) {
      const last = joined.at(-1);
      const lastGrid = joined.findLast(({ grid }) => grid);
      if (group.grid && lastGrid && gridGoesOn(lastGrid.grid!, group.grid))
        lastGrid.grid = [...lastGrid.grid!, ...group.grid];
      else if (!group.grid && last && !last.grid && textGoesOn(last.lines, group.lines))
        last.lines.push(...group.lines);
      else joined.push(group);
    }
    return joined.flatMap(({ grid, lines }) => (grid ? this.ofGrid(grid, lines) : this.typed(this.ofText(lines))));
  }

  /** Text in cells may hold several tables, as any grid may. */
  private typed(piece: Piece): Piece[] {
    const best = bestWays(piece.lines);
    const grid = "ways" in best ? best.ways[0]!.grid : undefined;
    const parts = grid ? this.ofGrid(grid, piece.lines) : [];
    return parts.length > 1 ? parts : [piece];
  }

  /** The lists in a piece of text, and each stretch between them that is numbered afresh. */
  within({ lines, grid }: Piece): Piece[] {
    if (grid) return [];
    const lists = new Map<number, TextLine[]>();
    const stretches: TextLine[][] = [[]];
    for (const line of lines) {
      if (line.list !== undefined) lists.set(line.list, [...(lists.get(line.list) ?? []), line]);
      if ((line.list !== undefined || line.level > 0) && stretches.at(-1)!.length > 0) stretches.push([]);
      if (line.list === undefined && line.level === 0) stretches.at(-1)!.push(line);
    }
    const runsOf = (some: TextLine[]) => splitAtRestarts(some, rangeIn, ({ text }) => !text || namesRoll(text));
    const [runs, blocks] = [runsOf(lines), [...lists.values(), ...stretches.flatMap(runsOf)]];
    // Markdown takes rows such as `1.` and `2-3.` for a list and a paragraph, though they are one table.
    const isMixed =
      runs.length > 1 &&
      lists.size > 0 &&
      lines.some((line) => line.list === undefined && /^\d+\D{1,3}\d+[.)] /.test(line.text));
    return (isMixed ? runs : blocks)
      .filter((some) => some.some(isFilled) && some.length < lines.length)
      .map((some) => this.ofText(some));
  }
}

function gridGoesOn(earlier: CellLine[], later: CellLine[]): boolean {
  const [one, two] = [earlier, later].map((grid) => {
    const { header, body } = partsOf(grid);
    const columns = numberColumns(header, body.filter(isRow));
    const name = columns[0]?.header ?? "";
    const halves = columns.filter((column, at) => at === 0 || (column.isLabelled && column.header === name));
    return { name, width: body[0]?.cells.length, extent: extentOf(halves.flatMap(({ ranges }) => ranges.flat())) };
  });
  const step = two!.extent[0] - one!.extent[1];
  const isAlike = one!.width === two!.width && (!two!.name || one!.name === two!.name);
  return isAlike && (step === 1 || (step > 1 && Number.isFinite(step) && namesRoll(two!.name)));
}

function textGoesOn(earlier: TextLine[], later: TextLine[]): boolean {
  const last = numbered(earlier).findLast(({ start }) => start)?.start;
  const [heading, ...rest] = numbered(later.filter(isFilled));
  const next = rest[0]?.start;
  const step = last && next ? extentOf(next.spans)[0] - extentOf(last.spans)[1] : 0;
  const isNextTen = step === 5 && next!.spans[0]![0] % 10 === 1;
  return heading!.level > 0 && (step === 1 || isNextTen) && last!.isBare === next!.isBare;
}
