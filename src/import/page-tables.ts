import { refuse } from "../language/diagnostic.js";
import { isAllThereIs, isRollTable, measureOver } from "./evidence.js";
import { titleIn } from "./title.js";
import type { Page } from "./page.js";
import { type Piece, Pieces } from "./pieces.js";
import { RANGE_EXAMPLES } from "./ranges.js";
import { type Attempt, attemptPiece } from "./read-piece.js";
import type { Candidate, Given } from "./table.js";

// The roll tables on a page.

interface Tried extends Attempt {
  piece: Piece;
}

const placeOf = ({ reading, piece }: Tried) =>
  piece.grid?.[0]?.place ?? reading?.rows[0]?.place ?? piece.lines[0]!.place;

const rowCount = ({ reading, isList }: Tried) => (reading?.rows.length ?? 0) / (isList ? 100 : 1);

function refuseNoTable(best: Tried | undefined, file: string): never {
  const measure = best?.reading && measureOver(best.reading);
  const hint = "If it is one, name its dice with `--roll`.";
  if (measure)
    refuse(
      `${file} holds no roll table: the numbers here are under "${measure}", not a die.`,
      placeOf(best),
      hint,
      "name-roll",
    );
  if (best?.table)
    refuse(
      `${file} holds no roll table: nothing says that ${best.isList ? "this list" : "what is numbered here"} is rolled for.`,
      placeOf(best),
      hint,
      "name-roll",
    );
  return refuse(
    `${file} holds no roll table: nothing in it has rows for the totals of a roll.`,
    undefined,
    RANGE_EXAMPLES,
  );
}

export function tablesOnPage(page: Page, file: string, given: Given | undefined): Candidate[] {
  const pieces = new Pieces(page.lines);
  const tryPiece = (piece: Piece): Tried => ({ piece, ...attemptPiece(piece, file, undefined) });
  const isRolled = (tried: Tried) => isRollTable(tried.piece, tried);
  const wholes = pieces
    .whole()
    .filter(({ grid }) => grid?.length !== 0)
    .map(tryPiece);
  const all = wholes.map((whole) => {
    const parts = whole.table && isRolled(whole) ? [] : pieces.within(whole.piece).map(tryPiece);
    const rolled = parts.filter(isRolled);
    // A fault in one table must not pass for a break between two.
    const isApart = rolled.some(({ table }) => table) && (rolled.length > 1 || !isRolled(whole) || startsAfresh(parts));
    return { tables: isApart ? rolled : isRolled(whole) ? [whole] : rolled, parts };
  });

  let found = all.flatMap(({ tables }) => tables);
  if (found.length === 0 && given) {
    const fitting = (some: Tried[]) => some.filter(({ piece }) => attemptPiece(piece, file, given).table);
    found = fitting(wholes);
    if (found.length === 0) found = fitting(all.flatMap(({ parts }) => parts));
  }
  if (found.length === 0) {
    const [best] = wholes.toSorted((a, b) => rowCount(b) - rowCount(a));
    if (!best || !(given ?? isAllThereIs(best.piece, best, page, wholes.length === 1))) refuseNoTable(best, file);
    const { error } = given ? attemptPiece(best.piece, file, given) : best;
    if (error) throw error;
    found = [best];
  }

  const names = found.map(({ piece, reading }) => titleIn(reading?.headings ?? piece.above, page.title));
  return found.map((tried, at) => {
    const [{ piece, reading }, name] = [tried, names[at]];
    const isTwin = names.indexOf(name) !== names.lastIndexOf(name);
    const column = piece.column ?? (isTwin ? reading?.headings.find(({ isColumn }) => isColumn)?.text : undefined);
    const heading = column && name !== column ? [name, column].filter(Boolean).join(": ") : name;
    return {
      heading,
      line: placeOf(tried).line,
      read() {
        const { table, error } = given ? attemptPiece(piece, file, given) : tried;
        if (!table) throw error!;
        return { ...table, title: heading };
      },
    };
  });
}

/** Each part that has rows numbers them from the start. */
const startsAfresh = (parts: Tried[]) =>
  parts.every(
    ({ reading, isList, table }) =>
      !reading || isList || reading.rows.length < 2 || table || reading.rows[0]!.spans[0]![0] <= 1,
  );
