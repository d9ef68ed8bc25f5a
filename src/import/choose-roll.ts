import { refuse } from "../language/diagnostic.js";
import { canRoll, checkGaps, gapsOf, noteUnrolled, stretchesOf } from "./coverage.js";
import { type NamedRoll, refuseRollInWords, rollsNamedIn } from "./header.js";
import { noteModifiers, withDefault } from "./modifier.js";
import { extentOf, showSpan, showSpans } from "./ranges.js";
import { ASK_FOR_ROLL, isRoll, rollOf } from "./roll.js";
import { dieOf, listed, type Reading, type Roll, type Row, USUAL_FACES } from "./table.js";

const MOST_NAMED = 6;

export interface Chosen {
  roll: Roll;
  notes: string[];
}

const extentOfRows = (rows: readonly Row[]) => extentOf(rows.flatMap((row) => row.spans));

/** A row that the roll cannot reach suggests the wrong roll, unless it is an open end kept for modifiers. */
const strayRow = (roll: Roll, rows: readonly Row[]): Row | undefined =>
  rows.find((row) => {
    const [from, to] = extentOf(row.spans);
    if (roll.modifiers.length > 0 || !Number.isFinite(to - from)) return false;
    return !canRoll(roll, row) || from < roll.values[0]! || to > roll.values.at(-1)!;
  });

const fits = (roll: Roll, rows: readonly Row[]) => gapsOf(roll, rows).length === 0 && !strayRow(roll, rows);

/** A named roll as these rows would use it. */
function optionOf(named: NamedRoll, rows: readonly Row[]) {
  const [low, high] = extentOfRows(rows);
  const { dice, modifiers, heading } = named;
  const fromZero = low === 0 && [9, 99, 999].includes(high) && dice === `d${high + 1}`;
  // As d66 is two d6s read as digits, so d44 and d88 are.
  const digit = low === 11 ? /^d([3-57-9])\1$/.exec(dice)?.[1] : undefined;
  const meant = fromZero ? `${dice} - 1` : digit ? `d${digit} * 10 + d${digit}` : dice;
  const roll = withDefault({ ...rollOf(meant, heading.place), modifiers }, rows);
  return { ...named, roll, fromZero };
}

/** The rolls among `named` that reach all the rows, and nothing else. */
export const fittingRolls = (named: readonly NamedRoll[], rows: readonly Row[]): (NamedRoll & { roll: Roll })[] =>
  named
    .slice(-MOST_NAMED)
    .filter(({ dice }) => isRoll(dice))
    .map((one) => optionOf(one, rows))
    .filter(({ roll, isAside }) =>
      isAside ? fits({ ...roll, modifiers: [] }, rows) && rows.every((row) => canRoll(roll, row)) : fits(roll, rows),
    );

/** The roll that was given, else the one in the header, else the usual one for these rows. It leaves no gap. */
export function chooseRoll({ headings, rows, dice }: Reading, given: Roll | undefined): Chosen {
  if (dice) {
    if (given) refuse("These rows have weights in place of ranges, so no other roll applies.", rows[0]!.place);
    return { roll: rollOf(dice), notes: [] };
  }
  if (!given) refuseRollInWords(headings);
  const all = rollsNamedIn(headings);
  const named = all.some(({ isAside }) => isAside) ? fittingRolls(all, rows) : all;
  const { roll, notes } = given
    ? { roll: withDefault(given, rows), notes: [] }
    : named.length > 0
      ? fromHeader(named, rows)
      : fromRows(rows);
  if (!given) for (const [next] of gapsOf(roll, rows).slice(0, 1)) refuseRowWithinRow(rows, next);
  checkGaps(roll, rows);
  return { roll, notes: [...notes, ...noteModifiers(roll), ...noteUnrolled(roll, rows)] };
}

/** Rows past the die's ends are there for modifiers, unless a row straddles an end or another die would reach them. */
function areForModifiers(roll: Roll, rows: readonly Row[]): boolean {
  const reached = rows.filter((row) => canRoll(roll, row));
  return !strayRow(roll, reached) && !isUsualRoll(rows) && reached.length * 2 >= rows.length;
}

function fromHeader(named: NamedRoll[], rows: readonly Row[]): Chosen {
  const refuseSeveral = (some: NamedRoll[]) =>
    refuse(
      `Cannot tell the roll: the header names ${listed(some.map(({ dice }) => dice))}.`,
      some[0]!.heading.place,
      ASK_FOR_ROLL,
      "name-roll",
    );
  if (named.length > MOST_NAMED) refuseSeveral(named);
  const options = named.map((one) => optionOf(one, rows));
  const fitting = options.filter(({ roll }) => fits(roll, rows));
  if (options.length > 1 && fitting.length !== 1) refuseSeveral(options);

  const { roll, heading, dice, fromZero } = fitting[0] ?? options[0]!;
  const { line } = heading.place;
  const stray = strayRow(roll, rows);
  if (stray && !(heading.isOverRanges && areForModifiers(roll, rows)))
    refuse(
      `This row has ${showSpans(stray.spans)}, beyond what the ${dice} on line ${line} can give.`,
      stray.place,
      `Correct the row, or name the roll: \`--roll "${dice}"\` keeps the row as it is.`,
      "name-roll",
    );
  const notes = [`The roll is ${dice}, from line ${line}.`];
  if (fromZero)
    notes.push(`The rows run from 0 to ${extentOfRows(rows)[1]}, so the die is read that way, as ${roll.dice}.`);
  return { roll, notes };
}

/** The rows run over just the totals of dice that people own. */
export function isUsualRoll(rows: readonly Row[]): boolean {
  const [low, high] = extentOfRows(rows);
  return low === 1 ? USUAL_FACES.includes(high) : usualDice(rows) !== undefined;
}

export function usualDice(rows: readonly Row[]): string | undefined {
  const [low, high] = extentOfRows(rows);
  if (low === 1 && Number.isFinite(high)) return dieOf(high);
  if (low === 0 && [9, 99, 999].includes(high)) return `d${high + 1} - 1`;
  if (low === -4 && high === 4) return "4dF";
  const hasDieDigits = rows.every(({ spans }) => spans.flat().every((bound) => /^[1-6]+$/.test(String(bound))));
  if (hasDieDigits && high === low * 6 && (low === 11 || low === 111)) return `d${high}`;
  return low >= 2 && low <= 4 && high < 100 && USUAL_FACES.includes(high / low) ? `${low}d${high / low}` : undefined;
}

function fromRows(rows: readonly Row[]): Chosen {
  const doubtful = rows.find(({ isDoubtful }) => isDoubtful);
  if (doubtful)
    refuse(
      "Cannot tell the roll: no header names one, and this line may not be a row.",
      doubtful.place,
      `${ASK_FOR_ROLL} Or remove the line, if it is a title or a page number.`,
    );
  const extent = extentOfRows(rows);
  const dice = usualDice(rows);
  if (dice === undefined) {
    const stretches = stretchesOf(rows);
    const isOpen = !Number.isFinite(extent[1] - extent[0]);
    refuse(
      `Cannot tell the roll: no header names one, and ${isOpen ? "this row is open-ended" : `no usual roll gives ${showSpan(extent)}`}.`,
      stretches.at(extent[1] === Infinity ? -1 : 0)!.row.place,
      ASK_FOR_ROLL,
      "name-roll",
    );
  }
  refuseRowWithinRow(rows, extent[1] + 1);
  const note = `No header names the roll. The rows run from ${extent[0]} to ${extent[1]}, so it is taken to be ${dice}. To use another, name it above the rows.`;
  return { roll: rollOf(dice, stretchesOf(rows).at(-1)!.row.place), notes: [note] };
}

/** Two columns of a page can paste as one, which would halve a die that is worked out from the rows. */
function refuseRowWithinRow(rows: readonly Row[], next: number): void {
  const marked = new RegExp(String.raw` 0*${next}(?:(?:[-–]\d+)?[.):] \p{L}|[-–]\d+ \p{Lu})`, "u");
  const bare = new RegExp(String.raw` 0*${next}(?:[-–]\d+)? \p{L}`, "u");
  const onEnd = new RegExp(String.raw`\p{Ll} 0*${next} \p{Lu}\p{Ll}`, "u");
  const isColumn = rows.slice(0, -1).every(({ label }) => / \d+(?:[-–]\d+)? \p{L}/u.test(label));
  const row = rows.find(
    ({ label }, index) =>
      marked.test(label) ||
      (index === 0 && isColumn && bare.test(label)) ||
      (index === rows.length - 1 && onEnd.test(label)),
  );
  if (row)
    refuse(
      `This line seems to hold a row for ${next} as well.`,
      row.place,
      "Put each row on its own line. If it is all one row, name the roll with `--roll`.",
      "name-roll",
    );
}
