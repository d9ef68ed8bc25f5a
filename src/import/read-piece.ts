import { BardoError, refuse } from "../language/diagnostic.js";
import { chooseRoll } from "./choose-roll.js";
import { checkRows } from "./coverage.js";
import { isProse } from "./header.js";
import type { Piece } from "./pieces.js";
import { RANGE_EXAMPLES, showSpans } from "./ranges.js";
import { readList } from "./read-list.js";
import { byStatedChances, checkStatedChances } from "./stated-chances.js";
import { type Given, type Heading, IMPORT_LIMITS, type Reading, type RollTable, TOO_MANY_ROWS } from "./table.js";
import { twoWayTable } from "./two-way.js";
import { bestWays, type Way, wayOfGrid } from "./ways.js";

type Untitled = Omit<RollTable, "title">;

/** How far a piece of a page can be read as a roll table. */
export interface Attempt {
  reading?: Reading | undefined;
  table?: Untitled;
  error?: BardoError;
  /** Its rows have no ranges. */
  isList?: boolean;
}

/** Only the last paragraph, and the nearest heading, are sure to be about the table. */
function byDistance(headings: Heading[]): Heading[] {
  const [prose, heading] = [headings.findLastIndex(isProse), headings.findLastIndex(({ level }) => level)];
  return headings.map((one, at) =>
    at < heading || (at < prose && at !== heading) ? { ...one, isDistant: true } : one,
  );
}

function tableOf(reading: Reading, file: string, given: Given | undefined): Untitled {
  const { rows } = reading;
  if (rows.length > IMPORT_LIMITS.rows) refuse(TOO_MANY_ROWS, rows[IMPORT_LIMITS.rows]!.place);
  if (rows.length < 2)
    refuse(
      `${file} has ${rows.length > 0 ? "only one row" : "no rows"}: a table needs two or more, each on its own line.`,
      rows[0]?.place,
      RANGE_EXAMPLES,
    );
  const stated = reading.dice || reading.across || reading.within ? undefined : byStatedChances(reading, given);
  if (stated) return stated;
  checkRows(rows);
  const twoWay = twoWayTable(reading, given);
  if (twoWay) return twoWay;
  if (given?.by) refuse("This table has no ranges along its top, so it takes one roll.", rows[0]!.place);
  const { roll, notes } = chooseRoll(reading, given);
  if (!given && !reading.dice) checkStatedChances(roll, reading);
  return { roll, rows, notes: [...notes, ...reading.notes] };
}

function attempted(work: (attempt: Attempt) => void): Attempt {
  const attempt: Attempt = {};
  try {
    work(attempt);
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    return { ...attempt, error };
  }
  return attempt;
}

function refuseDisagreement(table: Untitled, other: Untitled): void {
  const rangesOf = ({ rows }: Untitled) => new Map(rows.map(({ place, spans }) => [place!.line, showSpans(spans)]));
  const [ours, theirs] = [rangesOf(table), rangesOf(other)];
  const place = table.rows.map((row) => row.place!).find(({ line }) => theirs.get(line) !== ours.get(line));
  if (place)
    refuse(
      `This row's range could be ${ours.get(place.line)} or ${theirs.get(place.line) ?? "part of the text"}.`,
      place,
      "Put a colon after the range, or name the roll with `--roll`.",
      "name-roll",
    );
}

/** Ways that tie must agree. */
function attemptWays(ways: Way[], above: Heading[], file: string, given: Given | undefined): Attempt {
  const attempts: Attempt[] = [];
  for (const { read, isSure, rows } of ways) {
    if (Number.isFinite(rows) && rows > IMPORT_LIMITS.rows * 2) refuse(TOO_MANY_ROWS);
    attempts.push(
      attempted((attempt) => {
        const own = read();
        attempt.reading = {
          ...own,
          headings: byDistance([...above, ...own.headings.filter(({ text, isOverRanges }) => text || isOverRanges)]),
        };
        attempt.table = tableOf(attempt.reading, file, given);
      }),
    );
    if (isSure && attempts.at(-1)!.table) break;
  }
  const [first, ...others] = attempts.filter(({ table }) => table);
  if (!first) return attempts[0]!;
  const { error } = attempted(() => others.forEach(({ table }) => refuseDisagreement(first.table!, table!)));
  return error ? { reading: first.reading, error } : first;
}

export function attemptPiece(piece: Piece, file: string, given: Given | undefined): Attempt {
  const best = piece.grid ? { ways: [wayOfGrid(piece.grid)] } : bestWays(piece.lines);
  if ("ways" in best) return attemptWays(best.ways, piece.above, file, given);
  return attempted((attempt) => {
    attempt.isList = true;
    const { roll, ...reading } = readList(best.list, byDistance(piece.above), file, given);
    attempt.reading = { ...reading, headings: byDistance(reading.headings) };
    attempt.table = { roll, rows: reading.rows, notes: reading.notes };
  });
}
