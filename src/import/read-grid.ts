import { refuse } from "../language/diagnostic.js";
import { isKey, isNone, isRow, type Layout, layoutOf, partsOf } from "./columns.js";
import { ROLL_WORD } from "./header.js";
import { namesRoll } from "./roll-text.js";
import type { CellLine } from "./page.js";
import { isDate, RANGE_EXAMPLES, refuseDate, refuseRange, wholeRange } from "./ranges.js";
import { asideNotes, type Heading, type Reading, type Row } from "./table.js";
import { byTypedWeight } from "./weights.js";

/** The years 2000 to 2060, as a spreadsheet counts days. */
const isDayNumber = (text: string) => /^\d{5}$/.test(text) && Number(text) > 36_525 && Number(text) < 58_441;

export const joined = (cells: readonly string[]): string => cells.filter((cell) => cell && !isNone(cell)).join(" – ");

export function headingsOf(lines: readonly CellLine[], header: CellLine | undefined, start: number): Heading[] {
  // A header of two lines may name a column in the upper one.
  const upper = lines[lines.indexOf(header!) - 1]?.cells ?? [];
  const overHeader = (column: number) => (upper.filter(Boolean).length > 1 ? (upper[column] ?? "") : "");
  return lines.flatMap(({ cells, place }): Heading[] => {
    if (cells !== header?.cells) return [{ text: joined(cells).replace(/^#+ ?/, ""), place }];
    const name = cells.find((cell, at) => at !== start && cell && !/^(?:to|max)$/i.test(cell)) ?? "";
    return [
      { text: cells[start] || overHeader(start), place, isOverRanges: true },
      { text: name, place, isColumn: true },
    ];
  });
}

function refuseBrokenLines(lines: readonly CellLine[]): void {
  for (const { hasBadQuote, isTooWide, cells, place } of lines) {
    if (hasBadQuote)
      refuse("A quote on this line is not closed where its cell ends.", place, 'Within quotes, write " as "".');
    const more = cells.slice(lines[0]!.cells.length - 1);
    if (isTooWide && more.some((cell, at) => wholeRange(cell) && /\p{L}/u.test(more[at + 1] ?? "")))
      refuse(
        `Line ${place.line} has more cells than the table has columns: two rows seem to have run together.`,
        place,
        "Put each row on its own line.",
      );
  }
}

/** A first row whose range is in words, such as "Natural 1", must not pass for a second line of the header. */
function refuseRowAsHeader(top: CellLine[], body: CellLine[], start: number): void {
  const isRoll = (cell = "") => namesRoll(cell) || ROLL_WORD.test(cell);
  const first = top.findIndex(({ cells }) => cells.filter(Boolean).length > 1 && isRoll(cells[start]));
  const isFromOne = (wholeRange(body[0]!.cells[start] ?? "")?.[0]![0] ?? 1) <= 1;
  for (const { cells, place } of first < 0 ? [] : top.slice(first + 1)) {
    const cell = cells[start] ?? "";
    if (cell && cells.filter(Boolean).length > 1 && !isRoll(cell) && (/\d/.test(cell) || !isFromOne))
      refuseRange(cell, place);
  }
}

/** Each range's cell, with the text that goes with it. */
function entriesOf({ cells }: CellLine, { starts, isFromTo }: Layout): { text: string; label: string }[] {
  return starts.map((start, at) => {
    const [from = "", to = ""] = cells.slice(start, start + (isFromTo ? 2 : 1));
    const before = at === 0 ? cells.slice(0, start) : [];
    const after = cells.slice(start + (isFromTo ? 2 : 1), starts[at + 1]);
    const label = joined([...before.filter((cell) => !isKey(cell)), ...after]) || joined(before);
    return { text: to && to !== from ? `${from} to ${to}` : from, label };
  });
}

/** Reads a table of cells whose ranges run down a column. */
export function readGrid(lines: readonly CellLine[]): Reading {
  refuseBrokenLines(lines);
  const { top, header, body } = partsOf(lines);
  const layout =
    layoutOf(header, body.filter(isRow)) ??
    refuse("This table has columns, but none of them holds ranges.", body[0]!.place, RANGE_EXAMPLES);
  const start = layout.starts[0]!;
  if (layout.isUnclear)
    refuse(
      `Cannot tell whether column ${start + 1} holds the totals of a roll, or weights.`,
      body[0]!.place,
      "Head that column with its die, such as `d6`, or with `Weight`.",
    );
  if (layout.rival !== undefined)
    refuse(
      `Cannot tell whether column ${start + 1} or column ${layout.rival + 1} holds the totals of the roll.`,
      body[0]!.place,
      "Head the right one with its die, such as `d6`.",
    );
  for (const { cells, place } of top) {
    const cell = cells[start] ?? "";
    if (cells.filter(Boolean).length > 1 && /^\d(?:\P{L}|â)*$|^#\S+!$/u.test(cell) && !cells.some(isKey))
      refuseRange(cell, place);
  }

  refuseRowAsHeader(top, body, start);

  const entries: (Omit<Row, "spans"> & { text: string })[] = [];
  const [wrapped, skipped]: [number[], number[]] = [[], []];
  const last = body.findLastIndex(isRow);
  body.forEach((line, index) => {
    const { place, cells } = line;
    if (header && joined(cells) === joined(header.cells)) return;
    for (const { text, label } of entriesOf(line, layout)) {
      // A remarks column may be filled down past the last row.
      const isRemark = !text && layout.starts.at(-1) === 0 && !cells[1];
      const isFootnote = index > last && cells.filter(Boolean).length === 1 && /^\d ?\p{Lu}/u.test(joined(cells));
      const isAside = isRemark || isFootnote || (!label && !/^\d/.test(text) && !isKey(text));
      const isTotal =
        index >= last && [text, layout.isWeights ? label : ""].some((cell) => /^(?:total|sum):?$/i.test(cell));
      const mayWrap = index < last && entries.length > 0 && layout.starts.length === 1 && !layout.isWeights;
      if ((!text || isNone(text)) && !label) continue;
      if (mayWrap && !isRemark && (!text || (isAside && cells.length === 1 && !text.startsWith("#")))) {
        entries.at(-1)!.label += ` ${text || label}`;
        wrapped.push(place.line);
      } else if (isAside || isTotal || isNone(text)) skipped.push(place.line);
      else if (text) entries.push({ text, label, place });
      else refuse("This row has no range.", place, "Give it one, or join it to the row above.");
    }
  });

  const notes = asideNotes(wrapped, skipped);
  const headings = headingsOf(top, header, start);
  if (layout.isWeights && entries.length > 0) {
    const weighted = byTypedWeight(entries);
    return { ...weighted, headings, notes: [...notes, ...weighted.notes] };
  }
  const rows = entries.map(({ text, label, place }): Row => {
    if (isDate(text) || isDayNumber(text)) refuseDate(text, place!);
    return { spans: wholeRange(text) ?? refuseRange(text, place!), label, place };
  });
  if (layout.starts.length > 1) rows.sort((a, b) => a.spans[0]![1] - b.spans[0]![1]);
  return { headings, rows, notes };
}
