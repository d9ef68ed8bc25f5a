import { refuse } from "../language/diagnostic.js";
import { refuseRollInWords, rollsNamedIn, titleIn } from "./header.js";

import { refuseGarbled, type TextLine } from "./text-lines.js";
import { RANGE_EXAMPLES } from "./ranges.js";
import { rollOf } from "./roll.js";
import { asideNotes, dieOf, excerpt, IMPORT_LIMITS, type Roll, type RollTable, TOO_MANY_ROWS } from "./table.js";

const COLUMN_NAME = /^(?:results?|effects?|outcomes?|names?|items?|entry|entries|description|text)$/i;

/** How many of the lines at the top are not items. */
function countHeadings(lines: readonly TextLine[], given: Roll | undefined): number {
  const bullet = lines.findIndex(({ isBullet }) => isBullet);
  if (bullet >= 0) return bullet;
  if (given?.values.length === lines.length) return 0;
  const gaps = lines.map(({ place }, at) => (lines[at + 1]?.place.line ?? 0) > place.line + 1);
  const isSpaced = gaps.slice(0, -1).every(Boolean);
  const isHeading = ({ text, isHeading: isMarked }: TextLine, at: number) =>
    isMarked ||
    text.endsWith(":") ||
    COLUMN_NAME.test(text) ||
    /^(?:roll (?:an? )?)?\d*d\d+$|\((?:roll )?\d*d\d+\)$/i.test(text) ||
    (at === 0 && ((gaps[0] && !isSpaced) || /^(?:roll .*)?d\d+\b|^roll .*d\d/i.test(text))) ||
    (at === 0 && rollsNamedIn([lines[0]!]).some(({ dice }) => dice === dieOf(lines.length - 1)));
  const first = lines.findIndex((line, at) => !isHeading(line, at));
  return first < 0 ? lines.length : first;
}

/** Reads a list with no numbers: one item for each total of the roll. */
export function readList(all: readonly TextLine[], file: string, given: Roll | undefined): RollTable {
  const lines = all.filter(({ text }) => text);
  const headings = lines.slice(0, countHeadings(lines, given));
  const hasBullets = lines.some(({ isBullet }) => isBullet);
  const items: TextLine[] = [];
  const [wrapped, skipped]: [number[], number[]] = [[], []];
  for (const line of lines.slice(headings.length)) {
    if (!line.isBullet) refuseGarbled(line);
    if (!line.isBullet && /^[,;|]|^\d*d\d+ *[,;\t]/i.test(line.place.source))
      refuse("This table has columns, but none of them holds ranges.", line.place, RANGE_EXAMPLES);
    if (hasBullets ? line.isBullet : !line.isHeading) items.push({ ...line });
    else if (line.isHeading || skipped.length > 0 || !all[line.place.line - 2]?.text) skipped.push(line.place.line);
    else {
      items.at(-1)!.text += ` ${line.text}`;
      wrapped.push(line.place.line);
    }
  }
  if (items.length < 2)
    refuse(
      `${file} holds no roll table: it needs two rows or more, each on its own line.`,
      lines[0]?.place,
      RANGE_EXAMPLES,
    );
  if (items.length > IMPORT_LIMITS.rows) refuse(TOO_MANY_ROWS, items[IMPORT_LIMITS.rows]!.place);

  const counted = items.filter(({ text }) => /[ ,;(][\d./]{1,12} ?%?\)?$/.test(text));
  if (!given && counted.length >= Math.max(2, items.length - 1))
    refuse(
      "These rows end in numbers, which may be their odds.",
      counted[0]!.place,
      "Start each row with its range or a percentage. If they are equally likely, name the die with `--roll`.",
      "name-roll",
    );
  if (!given) refuseRollInWords(headings);
  const [named] = rollsNamedIn(headings);
  const roll = given ?? rollOf(named?.dice ?? dieOf(items.length), named?.heading.place);
  if (roll.values.length !== items.length)
    refuse(
      `This list has ${items.length} items and no ranges, but ${roll.dice} gives ${roll.values.length} totals.`,
      items[0]!.place,
      "Number the rows, or list one item for each total.",
    );
  const [first, last] = [items[0]!, items.at(-1)!];
  const notes = [
    `The rows have no ranges, so the ${items.length} items from ${excerpt(first.text)} to ${excerpt(last.text)} each get one total of ${roll.dice}, in order.`,
    ...asideNotes(wrapped, skipped),
  ];
  const rows = items.map(({ text, place }, at) => {
    const value = roll.values[at]!;
    return { spans: [[value, value] as [number, number]], label: text, place };
  });
  return { title: titleIn(headings), roll, rows, notes };
}
