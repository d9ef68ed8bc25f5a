import { fittingRolls, isUsualRoll } from "./choose-roll.js";
import { CHANCE_WORD, isTiled } from "./columns.js";
import { isProse, MEASURE_WORD, ROLL_WORD, rollsNamedIn } from "./header.js";
import { namesRoll } from "./roll-text.js";
import type { Page, TextLine } from "./page.js";
import type { Piece } from "./pieces.js";
import { extentOf, isSingle, leadingRange, wholeRange } from "./ranges.js";
import type { Attempt } from "./read-piece.js";
import type { Heading, Reading } from "./table.js";

// Is a piece of a page a roll table, or only numbered, as steps, levels and prices are?

const overRanges = ({ headings }: Reading) => headings.find(({ isOverRanges }) => isOverRanges)?.text ?? "";

const saysRoll = (text: string) =>
  (namesRoll(text) && text.length < 40) || (ROLL_WORD.test(text) && !/^(?:range|total)/i.test(text));

const isUnderCounter = (reading: Reading) => /^(?:|#|no\.?|nr\.?|n°|%|result|range|total)$/i.test(overRanges(reading));

const isInCells = ({ grid }: Piece, { headings }: Reading) =>
  grid !== undefined || headings.some(({ isOverRanges }) => isOverRanges);

/** The header of a column of numbers that are looked up, not rolled. */
export const measureOver = (reading: Reading): string | undefined => {
  const over = overRanges(reading);
  return MEASURE_WORD.test(over) && !saysRoll(over) ? over : undefined;
};

/** A piece with a row that cannot be read is still a table if it looks like one. */
function looksRolled({ grid, lines, above }: Piece): boolean {
  const firsts = grid
    ? grid.map(({ cells }) => cells[0]!)
    : lines.map(({ text }) => text.split(/[,;|]/)[0]!).filter(Boolean);
  const ranges = firsts
    .map((text) => (grid ? wholeRange(text) : leadingRange(text)?.spans))
    .filter((spans) => spans !== undefined);
  const isUnderDie = firsts.slice(0, 3).some((text) => /^\d*d[\d%]+$|^roll$/i.test(text));
  const isFromOne =
    grid !== undefined && !MEASURE_WORD.test(firsts[0]!) && ranges.length > 3 && ranges[0]![0]![0] === 1;
  const isRanged =
    isFromOne &&
    (isTiled({ ranges }) ||
      wholeRange(firsts[0]!) !== undefined ||
      above.some(({ text, level }) => level && namesRoll(text)));
  return ranges.length > 1 && (isUnderDie || isRanged);
}

export function isRollTable(piece: Piece, { reading, table, isList }: Attempt): boolean {
  if (!reading) return looksRolled(piece);
  const { rows, headings } = reading;
  const over = overRanges(reading);
  if (rows.length < 2 || measureOver(reading)) return false;
  if (reading.dice) return !!table && reading.isPercent === true && (!over || CHANCE_WORD.test(over));
  if (saysRoll(over) || (reading.across && table)) return true;

  const named = rollsNamedIn(headings);
  const near = named.filter(({ isAside }) => !isAside);
  if (isList) return near.length > 0;
  const ranges = rows.map(({ spans }) => spans).toSorted((a, b) => a[0]![0] - b[0]![0]);
  const [low, high] = extentOf(ranges.flat());
  const isCounted = isUnderCounter(reading);
  const isTitled = ({ heading }: { heading: Heading }) => heading.level || !isProse(heading);
  if (fittingRolls(near, rows).length > 0) return true;
  if (fittingRolls(named.filter(isTitled), rows).length > 0 && isCounted) return true;
  // Under some other word, ranges may be looked up and not rolled for, unless they are percentages.
  const isFilledIn = isInCells(piece, reading) || rows.every(({ label }) => label);
  if (!ranges.every(isSingle) && isFilledIn && (isTiled({ ranges }) || table))
    return (
      (isUsualRoll(rows) && (isCounted || high === 100)) ||
      (isCounted && (near.length > 0 || (!!table && isInCells(piece, reading))))
    );
  if (isInCells(piece, reading) && isCounted) return (isUsualRoll(rows) && rows.length > 3) || near.length > 0;
  // Rows with a fault, right under a die.
  return rows.length > 2 && low <= 2 && near.some((one) => isTitled(one) && one.heading === headings.at(-1));
}

const STEPS =
  /\b(?:steps?|order of|procedures?|how to|do this|do the following|instructions|sequence|contents|checklist)\b/i;
const MOST_STEPS = 8;
const MOST_TITLES = 3;
const LINK = /\]\(|^\W*\[\[|^\W*\[[ x]\]|https?:|^\s*<[a-z]/;

/** With no die and no ranges, numbers or a list make a table only if the file holds little else. */
export function isAllThereIs(piece: Piece, { reading, table, isList }: Attempt, page: Page, isAlone: boolean): boolean {
  const filled = page.lines.filter(({ text }) => text);
  const isLinks = filled.filter(({ place }) => LINK.test(place.source)).length * 3 > filled.length;
  if (isList && (isLinks || (page.isWebPage && !piece.lines.some(({ isBullet }) => isBullet)))) return false;
  if (!reading) return isAlone;
  if (measureOver(reading)) return false;
  const { rows, headings } = reading;
  const [from, to] = extentOf(rows.map(({ place }) => [place!.line, place!.line]));
  const own = new Set(rows.map(({ place }) => place));
  const outside = filled.filter(({ place }) => !own.has(place) && (place.line <= from || place.line > to));
  const isInRow = ({ text }: TextLine) => rows.at(-1)?.label.includes(text);
  const hasProse = outside.some((line) => isProse(line) && !isInRow(line));
  const isCells = isInCells(piece, reading);
  if (!isCells && headings.some(({ text }) => STEPS.test(text))) return false;
  if (isList && filled.some(({ level, place }) => level > 0 && place.line > from && place.line < to)) return false;
  if (isAlone && !hasProse) return !isList || outside.filter((line) => !isInRow(line)).length <= MOST_TITLES;
  if (!table || isList || rows.length < outside.length) return false;
  if (isCells) return isUnderCounter(reading) || reading.dice !== undefined;
  const isOfChance = rows.length > MOST_STEPS || headings.some(({ text }) => /\b(?:roll|table|random)/i.test(text));
  return isAlone && isUsualRoll(rows) && isOfChance;
}
