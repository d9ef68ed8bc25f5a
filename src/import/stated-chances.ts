import { Problems, refuse } from "../language/diagnostic.js";
import { sayPercent } from "../output/numbers.js";
import { chanceOfRows, gapsOf, overlapsOf } from "./coverage.js";
import { rollsNamedIn } from "./header.js";
import { withDefault } from "./modifier.js";
import { rollOf } from "./roll.js";
import type { Reading, Roll, RollTable, Row } from "./table.js";

// A table may print each row's chance, as `bardo table` does. That settles how it is to be read.

const PERCENT = String.raw`(?:over |under |[<>~≈] ?)?(\d+(?:[.,]\d+)?(?:e-\d+)?) ?%`;
const STATED = new RegExp(String.raw`(?:^|(?: –)? )${PERCENT}(?:(?: –)? ${PERCENT})?$`);
const AGAIN = /^(?:roll again|re-?roll)\.?$/i;

interface Stated extends Row {
  chance: number;
  /** One in its last digit. */
  slack: number;
}

function statedIn(rows: readonly Row[]): Stated[] | undefined {
  const stated = rows.flatMap((row) => {
    const match = STATED.exec(row.label);
    if (!match) return [];
    const digits = match[1]!.replace(",", ".");
    const slack = 0.01 * 10 ** -(/\.(\d+)/.exec(digits)?.[1]!.length ?? 0);
    return [{ ...row, label: row.label.slice(0, match.index), chance: Number(digits) / 100, slack }];
  });
  return stated.length === rows.length ? stated : undefined;
}

function readAs(roll: Roll, stated: Stated[]): Omit<RollTable, "title" | "notes"> | undefined {
  const rows = stated.filter(({ label, chance }) => chance > 0 || !AGAIN.test(label));
  const standing = chanceOfRows(roll, rows);
  const agrees = rows.every((row) => Math.abs(chanceOfRows(roll, [row]) / standing - row.chance) < row.slack);
  if (!agrees || gapsOf(roll, stated).length > 0) return undefined;
  return { roll, rows, rollsAgain: rows.length < stated.length, overlaps: overlapsOf(rows).length > 0 };
}

/** The table without its column of chances, if a roll that it names gives just those. */
export function byStatedChances(
  { rows, headings }: Reading,
  given: Roll | undefined,
): Omit<RollTable, "title"> | undefined {
  const stated = statedIn(rows);
  if (!stated || rows.some(({ spans }) => spans.some(([from, to]) => from > to))) return undefined;
  const rolls = given
    ? [given]
    : (new Problems().attempt(() =>
        rollsNamedIn(headings).map(({ dice, modifiers }) => ({ ...rollOf(dice), modifiers })),
      ) ?? []);
  const table = rolls.map((roll) => readAs(withDefault(roll, rows), stated)).find(Boolean);
  return (
    table && { ...table, notes: [`The roll is ${table.roll.dice}, which gives the chances that the table states.`] }
  );
}

/** A roll worked out from the rows must not contradict chances that add up to 100%. */
export function checkStatedChances(roll: Roll, { rows, headings }: Reading): void {
  const stated = statedIn(rows);
  if (!stated || rollsNamedIn(headings).length > 0) return;
  const [total, slack] = stated.reduce(([sum, all], row) => [sum + row.chance, all + row.slack], [0, 0]);
  const off = stated.find((row) => Math.abs(chanceOfRows(roll, [row]) - row.chance) >= row.slack);
  if (off && Math.abs(total - 1) < slack)
    refuse(
      `The rows suggest ${roll.dice}, which gives this row ${sayPercent(chanceOfRows(roll, [off]))}, but the table states ${sayPercent(off.chance)}.`,
      off.place,
      "Say what to roll, as in `--roll 2d6`.",
      "name-roll",
    );
}
