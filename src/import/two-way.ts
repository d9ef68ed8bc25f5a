import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { grouped } from "../text/numbers.js";
import { chooseRoll, fittingRolls, isUsualRoll, usualDice } from "./choose-roll.js";
import { checkGaps, checkRows } from "./coverage.js";
import { MEASURE_WORD, rollsNamedIn } from "./header.js";
import { namesRoll } from "./roll-text.js";
import { extentOf, isSingle, showSpan } from "./ranges.js";
import { rollOf } from "./roll.js";
import type { Given, Heading, Reading, Roll, RollTable, Row } from "./table.js";

// The rolls of a table with ranges along its top and down its side.

type Rolled = Omit<RollTable, "title">;

const TOO_MANY_CELLS = `This table has more than the limit of ${grouped(LIMITS.twoWayRows)} cells.`;
const BETWEEN = / by |[/\\×]| x |, /i;

/** One die for each digit: `d66`, or `2d6` with a die for each side. */
const isBothDice = ({ text }: Heading) => /^(?:1?[dw]66|2d6)$/i.test(text);

/** A corner such as `d20 by d6` names a roll for each side. */
function sidesOf(corner: Heading, rows: readonly Row[]): [Heading, Heading] | undefined {
  const sides = corner.text.split(BETWEEN).map((text) => ({ ...corner, text: text.trim() }));
  if (sides.length !== 2 || !sides.every(({ text }) => namesRoll(text))) return undefined;
  const isInOrder = fittingRolls(rollsNamedIn([sides[0]!]), rows).length > 0;
  return isInOrder ? [sides[0]!, sides[1]!] : [sides[1]!, sides[0]!];
}

function secondRoll(headings: readonly Heading[], columns: Row[]): Roll {
  const near = headings.filter(({ isDistant, isOverRanges }) => !isDistant && !isOverRanges);
  const [named, ...others] = fittingRolls(rollsNamedIn(near), columns);
  if (named && others.length === 0) return named.roll;
  const measure =
    near.at(-1)?.text.match(MEASURE_WORD) ??
    headings.find(({ isOverRanges }) => isOverRanges)?.text.match(MEASURE_WORD);
  const usual = usualDice(columns);
  if (!named && !measure && isUsualRoll(columns)) return rollOf(usual!);
  const extent = showSpan(extentOf(columns.flatMap(({ spans }) => spans)));
  return refuse(
    `Cannot tell whether the columns ${extent} are a second roll, or are ${measure ? `the ${measure[0].toLowerCase()}` : "something else, such as levels"}.`,
    columns[0]!.place,
    `Name both rolls, as in \`--roll "d6 by ${usual ?? "d6"}"\`, or only the rows', as in \`--roll d6\`.`,
    "name-roll",
  );
}

const isSixes = (roll: Roll, lines: readonly Row[]) =>
  roll.dice === "d6" &&
  roll.modifiers.length === 0 &&
  lines.length === 6 &&
  lines.every(({ spans }) => isSingle(spans));

function nestedTable(
  reading: Reading,
  { heading, rows: all }: NonNullable<Reading["within"]>,
  given: Given | undefined,
): Rolled {
  const headings = reading.headings.filter(({ isOverRanges }) => isOverRanges);
  const { roll, notes } = chooseRoll({ ...reading, headings }, given?.by && given);
  const [by] = all.map((rows) => {
    checkRows(rows);
    return chooseRoll({ headings: [heading], rows, notes: [] }, given?.by).roll;
  });
  const rows = reading.rows.flatMap(({ spans }, at) => all[at]!.map((row): Row => ({ ...row, spans, by: row.spans })));
  if (rows.length > LIMITS.twoWayRows) refuse(TOO_MANY_CELLS, heading.place);
  return { roll, by: by!, rows, notes: [...notes, `The next column is a second roll, of ${by!.dice}.`] };
}

/** Nothing if the user names one roll alone, for the rows. */
export function twoWayTable(reading: Reading, given: Given | undefined): Rolled | undefined {
  const { rows, across, within, headings } = reading;
  if (within) return nestedTable(reading, within, given);
  if (!across || (given && !given.by && given.dice !== "d66")) return undefined;
  const columns = across.spans.map((spans): Row => ({ spans, label: "", place: across.place }));
  if (rows.length * columns.length > LIMITS.twoWayRows) refuse(TOO_MANY_CELLS, across.place);
  const cellsAs = (rangeOf: (row: Row, column: Row) => Pick<Row, "spans" | "by">) =>
    rows.flatMap((row, down) =>
      columns.map((column, at): Row => ({
        ...rangeOf(row, column),
        label: across.labels[down]![at]!,
        place: row.place,
      })),
    );
  const asDigits = (scale: number) =>
    cellsAs((row, column) => ({
      spans: column.spans.map(([from, to]) => [from + scale * row.spans[0]![0], to + scale * row.spans[0]![0]]),
    }));

  if (rows.every(({ spans }) => isSingle(spans) && spans[0]![0] % 10 === 0) && extentOf(across.spans.flat())[1] <= 10) {
    // Percentile dice show their first row as `00`.
    const sums = asDigits(1).map((row, at) =>
      at < columns.length && rows[0]!.spans[0]![0] === 100 ? { ...row, spans: columns[at]!.spans } : row,
    );
    return { ...chooseRoll({ ...reading, rows: sums }, given), rows: sums };
  }

  const corner = headings.find(({ isOverRanges }) => isOverRanges)!;
  const sides = sidesOf(corner, rows);
  const forRows = headings.flatMap((heading) => {
    if (heading === corner) return sides ? [sides[0]] : isBothDice(corner) && rows.length === 6 ? [] : [corner];
    return [{ ...heading, isDistant: heading.isDistant || namesRoll(heading.text) }];
  });
  const { roll, notes } = chooseRoll({ ...reading, headings: forRows }, given?.by ? given : given && rollOf("d6"));
  const by =
    given?.by ??
    (sides
      ? chooseRoll({ headings: [sides[1]], rows: columns, notes: [] }, undefined).roll
      : secondRoll(headings, columns));
  checkGaps(by, columns);
  if (isSixes(roll, rows) && isSixes(by, columns))
    return {
      roll: rollOf("d66"),
      rows: asDigits(10),
      notes: ["The grid is read as d66: the first die gives the row, and the second the column."],
    };
  return {
    roll,
    by,
    rows: cellsAs((row, column) => ({ spans: row.spans, by: column.spans })),
    notes: [...notes, `The ranges along the top are a second roll, of ${by.dice}.`],
  };
}
