import { BardoError, type Place, refuse } from "../language/diagnostic.js";
import { linesOf } from "../language/outline.js";
import { grouped } from "../text/numbers.js";
import { cellLines, SEPARATORS } from "./cells.js";
import { chooseRoll } from "./choose-roll.js";
import { isRow } from "./columns.js";
import { checkRows } from "./coverage.js";
import { titleIn } from "./header.js";
import { isSingle, RANGE_EXAMPLES, showSpans } from "./ranges.js";
import { readGrid, upright } from "./read-grid.js";
import { isPercentLine, readLines, readPercents } from "./read-lines.js";
import { readList } from "./read-list.js";
import { isRules } from "./recognise.js";
import { IMPORT_LIMITS, lineAt, type Reading, type Roll, type RollTable, TOO_MANY_ROWS } from "./table.js";
import * as text from "./text-lines.js";

/** A way to read the text, and how many rows it would find. */
interface Way {
  rows: number;
  read: () => Reading;
  /** Tabs and bars are not typed by chance, so no other way needs to agree. */
  isSure?: boolean;
}

function placesOf(source: string, file: string): Place[] {
  const sources = linesOf(source);
  if (sources.length > IMPORT_LIMITS.lines)
    refuse(`${file} has more than the limit of ${grouped(IMPORT_LIMITS.lines)} lines.`);
  if (isRules(sources))
    refuse(`${file} holds rules already, not a roll table.`, undefined, "Try `bardo odds` on it.", "open-as-rules");
  return sources.map((line, index) => {
    const place = lineAt(file, index + 1, line);
    if (line.length > IMPORT_LIMITS.lineCharacters)
      refuse(`This line is longer than the limit of ${grouped(IMPORT_LIMITS.lineCharacters)} characters.`, place);
    if (/^\s*(?:<(?:!doctype|\?xml|html|table|tr|[uo]l)[\s>]|\{\\rtf|%PDF-)/i.test(line))
      refuse("This is the source of a page or a document.", place, "Open it, copy the table and import that text.");
    return place;
  });
}

const countStarts = (lines: text.NumberedLine[]) => lines.filter(({ start }) => start).length;

function waysToRead(places: Place[], lines: text.TextLine[]): Way[] {
  const grids = SEPARATORS.filter((separator) => places.some(({ source }) => source.includes(separator))).map(
    (separator): Way => {
      const grid = upright(cellLines(places, separator));
      const rows = grid.filter(isRow).length;
      // A stray quote swallows the lines under it, and must still be reported.
      return {
        rows: grid.some((line) => line.hasBadQuote && isRow(line)) ? Infinity : rows,
        read: () => readGrid(grid),
        isSure: separator === "\t" || separator === "|",
      };
    },
  );
  const prose = (some: text.NumberedLine[]): Way => ({ rows: countStarts(some), read: () => readLines(some) });
  const numbered = text.numbered(lines);
  const ways = [
    ...grids,
    prose(numbered),
    ...(text.hasDashMarkers(lines) ? [prose(text.numbered(lines, true))] : []),
    { rows: numbered.filter(isPercentLine).length, read: () => readPercents(lines) },
  ];
  if (ways.some(({ rows }) => rows >= 2)) return ways;
  const atEnd = text.numberedAtEnd(lines);
  return atEnd.some(({ start }) => start && !isSingle(start.spans)) ? [...ways, prose(atEnd)] : ways;
}

/** The items of a list whose numbers are not ranges: Markdown's `1.` on every line, or "- 3 rats" among others. */
function asList(lines: text.TextLine[]): text.TextLine[] | undefined {
  const numbered = text.numbered(lines);
  const starts = numbered.filter(({ start }) => start);
  if (starts.length > 1 && starts.every((line) => /^1[.)] /.test(line.text)))
    return numbered.map((line) => (line.start ? { ...line, text: line.start.label, isBullet: true } : line));
  const areAmounts = starts.every(({ start, isBullet }) => isBullet && start!.isBare && isSingle(start!.spans));
  const bullets = lines.filter(({ isBullet }) => isBullet).length;
  return starts.length > 0 && areAmounts && starts.length * 2 <= bullets ? lines : undefined;
}

function complete(reading: Reading, file: string, given: Roll | undefined): RollTable {
  const { rows, headings } = reading;
  if (rows.length > IMPORT_LIMITS.rows) refuse(TOO_MANY_ROWS, rows[IMPORT_LIMITS.rows]!.place);
  if (rows.length < 2) refuse(`${file} needs two rows or more, each on its own line.`, rows[0]?.place, RANGE_EXAMPLES);
  checkRows(rows);
  const { roll, notes } = chooseRoll(reading, given);
  return { title: titleIn(headings), roll, rows, notes: [...notes, ...reading.notes] };
}

/** Reads a table that a person typed or pasted, in whichever way finds the most rows. Ways that tie must agree. */
export function readTyped(source: string, file: string, given: Roll | undefined): RollTable {
  const places = placesOf(source, file);
  const lines = text.textLines(places);
  const list = asList(lines);
  if (list) return readList(list, file, given);
  const ways = waysToRead(places, lines);
  if (countStarts(text.numbered(lines)) > IMPORT_LIMITS.rows * 2) refuse(TOO_MANY_ROWS);
  const most = Math.max(...ways.map(({ rows }) => rows));
  const hasRange = text.numbered(lines).some(({ start }) => start && !(start.isBare && isSingle(start.spans)));
  if (most < 2 && !hasRange) return readList(lines, file, given);

  const tables: RollTable[] = [];
  const errors: BardoError[] = [];
  for (const { read, isSure } of ways.filter(({ rows }) => rows === most)) {
    try {
      tables.push(complete(read(), file, given));
      if (isSure) break;
    } catch (error) {
      if (!(error instanceof BardoError)) throw error;
      errors.push(error);
    }
  }
  const [table, ...others] = tables;
  if (!table) throw errors[0]!;
  for (const other of others) refuseDisagreement(table, other);
  return table;
}

function refuseDisagreement(table: RollTable, other: RollTable): void {
  const theirs = new Map(other.rows.map(({ place, spans }) => [place!.line, showSpans(spans)]));
  const ours = new Map(table.rows.map(({ place, spans }) => [place!.line, showSpans(spans)]));
  const row = table.rows.find(({ place }) => theirs.get(place!.line) !== ours.get(place!.line));
  if (row)
    refuse(
      `This row's range could be ${ours.get(row.place!.line)} or ${theirs.get(row.place!.line) ?? "part of the text"}.`,
      row.place,
      "Put a colon after the range, or name the roll with `--roll`.",
      "name-roll",
    );
}
