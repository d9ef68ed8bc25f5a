import { refuse } from "../language/diagnostic.js";
import { fittingRolls } from "./choose-roll.js";
import { isProse, refuseRollInWords, rollsNamedIn } from "./header.js";
import type { TextLine } from "./page.js";
import { isTiled } from "./columns.js";
import { byStart, leadingRange, RANGE_EXAMPLES } from "./ranges.js";
import { rollOf } from "./roll.js";
import {
  asideNotes,
  dieOf,
  excerpt,
  type Heading,
  IMPORT_LIMITS,
  type Reading,
  type Roll,
  type Row,
  TOO_MANY_ROWS,
  USUAL_FACES,
} from "./table.js";
import { refuseGarbled } from "./text-lines.js";

const COLUMN_NAME = /^(?:results?|effects?|outcomes?|names?|items?|entry|entries|description|text)$/i;

const oneEach = (items: readonly TextLine[], values: readonly number[]): Row[] =>
  items.map(({ text, place }, at) => ({ spans: [[values[at]!, values[at]!]], label: text, place }));

/** How many of the lines at the top are not items. */
function countHeadings(lines: readonly TextLine[], isFirstApart: boolean, given: Roll | undefined): number {
  const bullet = lines.findIndex(({ isBullet }) => isBullet);
  if (bullet >= 0) return bullet;
  if (given && [0, 1].includes(lines.length - given.values.length)) return lines.length - given.values.length;
  const isHeading = ({ text, level }: TextLine, at: number) =>
    level > 0 ||
    text.endsWith(":") ||
    COLUMN_NAME.test(text) ||
    /^(?:roll (?:an? )?)?\d*d\d+$|\((?:roll )?\d*d\d+\)$/i.test(text) ||
    (at === 0 && (isFirstApart || /^(?:roll .*)?d\d+\b|^roll .*d\d/i.test(text))) ||
    (at === 0 && rollsNamedIn([lines[0]!]).some(({ dice }) => dice === dieOf(lines.length - 1)));
  const first = lines.findIndex((line, at) => !isHeading(line, at));
  return first < 0 ? lines.length : first;
}

/** With nothing above it, the first line may be a title: if the rest make a usual die, or if it is written unlike them. */
function refuseDoubtfulTitle(items: readonly TextLine[]): void {
  const [first, ...rest] = items as [TextLine, ...TextLine[]];
  const formOf = ({ text }: TextLine) => [/^\p{Ll}/u, /^\P{Ll}{4,}$/u, /[.!?]$/].map((form) => form.test(text)).join();
  const isPlural = ({ text }: TextLine) => /[^sui]s$|\btable$/i.test(text);
  const isUnlike =
    rest.length > 2 && rest.every((line) => formOf(line) === formOf(rest[0]!)) && formOf(first) !== formOf(rest[0]!);
  const isNamed =
    first.text.toLowerCase() ===
    first.place.file
      .replace(/^.*[\\/]|\.\w+$/g, "")
      .replace(/[-_]/g, " ")
      .toLowerCase();
  const isSet = rest.length > 2 && isPlural(first) && !rest.some(isPlural);
  if (isUnlike || isSet || isNamed || USUAL_FACES.includes(rest.length))
    refuse(
      `Is line ${first.place.line} a title? If so, the list is a ${dieOf(rest.length)}; if it is a result, a ${dieOf(items.length)}.`,
      first.place,
      `Say which, with \`--roll ${dieOf(rest.length)}\` or \`--roll ${dieOf(items.length)}\`.`,
      "name-roll",
    );
}

/** Paragraphs, or the lines of one, are not a list of results. */
function refuseProse(items: readonly TextLine[], isSpaced: boolean, file: string): void {
  const long = items.filter(({ text }, at) =>
    isSpaced
      ? text.length > 150
      : text.length > 60 && /^\p{Ll}/u.test(items[at + 1]?.text ?? "") && !/^\p{Ll}/u.test(items[0]!.text),
  );
  const isWordy =
    items.filter(({ text }) => text.length > 70).length * 2 > items.length &&
    items.some(({ text }) => !/[.!?]$/.test(text));
  if (long.length > 0 || isWordy)
    refuse(
      `${file} holds no roll table: this is prose, with no ranges and no die.`,
      (long[0] ?? items[0]!).place,
      `${RANGE_EXAMPLES} If each line is a result, name the die with \`--roll\`.`,
      "name-roll",
    );
}

/** Ranges that follow on from one another are the rows' own, wherever in the line they stand. */
function refuseHiddenRanges(items: readonly TextLine[]): void {
  const found = items.map(
    ({ text }) => leadingRange(text.slice(Math.max(0, text.search(/(?<![\p{L}\d])\d+(?!\d*d\d)/u))))?.spans,
  );
  const ranges = found.filter((spans) => spans !== undefined).toSorted((a, b) => byStart(a[0]!, b[0]!));
  if (ranges.length > 1 && ranges.length >= items.length - 1 && isTiled({ ranges }))
    refuse(
      "These rows seem to have ranges, but not at their start.",
      items[found.findIndex(Boolean)]!.place,
      RANGE_EXAMPLES,
    );
}

/** Reads a list with no numbers: one item for each total of the roll. */
export function readList(
  all: readonly TextLine[],
  above: Heading[],
  file: string,
  given: Roll | undefined,
): Reading & { roll: Roll } {
  const indexes = all.flatMap(({ text }, at) => (text ? [at] : []));
  const lines = indexes.map((at) => all[at]!);
  const gaps = indexes.slice(1).map((index, at) => index > indexes[at]! + 1);
  const count = countHeadings(lines, gaps[0] === true && !gaps.every(Boolean), given);
  const headings = [...above, ...lines.slice(0, count)];
  const hasBullets = lines.some(({ isBullet }) => isBullet);
  const hasColumns = !given && lines.length > 2 && lines.every(({ place }) => /\S[,;\t][^\s\d]/.test(place.source));
  const items: TextLine[] = [];
  const [wrapped, skipped]: [number[], number[]] = [[], []];
  for (const [at, line] of [...lines.entries()].slice(count)) {
    if (!line.isBullet) refuseGarbled(line);
    if (!line.isBullet && (hasColumns || /^[,;|]|^\d*d\d+ *[,;\t]/i.test(line.place.source)))
      refuse("This table has columns, but none of them holds ranges.", line.place, RANGE_EXAMPLES);
    if (hasBullets ? line.isBullet : line.level === 0) items.push({ ...line });
    else if (line.level > 0 || skipped.length > 0 || gaps[at - 1]) skipped.push(line.place.line);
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
  refuseHiddenRanges(items);
  if (!given) refuseRollInWords(headings);
  const rolls = rollsNamedIn(headings);
  const named =
    rolls.find(({ isAside }) => !isAside) ??
    fittingRolls(
      rolls,
      oneEach(
        items,
        items.map((_, at) => at + 1),
      ),
    )[0];
  if (!given && !named && !hasBullets) {
    refuseProse(items, gaps.slice(count).some(Boolean), file);
    if (headings.every(isProse)) refuseDoubtfulTitle(items);
  }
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
  return { headings, roll, rows: oneEach(items, roll.values), notes };
}
