import type { Cursor } from "../language/cursor.js";
import { refuse, textAt } from "../language/diagnostic.js";
import { parseOffers } from "../language/parse-file.js";
import { parseWhole } from "../language/parse-question.js";
import { applyChanges, findSetting, listOffers, type Settings } from "../language/settings.js";
import { labelled, type Question } from "../language/syntax.js";
import type { System } from "../system/system.js";

/** A setting, and the values that it takes in a sweep or a search. */
export interface Axis {
  name: string;
  label: string;
  /** As they would be typed. */
  values: string[];
  /** Its value in the rules as they stand. */
  today: string;
}

/** A value for each axis, by its index. */
export type Point = number[];

/** Whole numbers are numbers; dice and choices are text. */
export type SettingsOf = Record<string, number | string>;

export const isWholeNumber = (text: string): boolean => /^-?\d+$/.test(text);
export const asValue = (text: string): number | string => (isWholeNumber(text) ? Number(text) : text);

export const settingsAt = (axes: Axis[], point: Point): SettingsOf =>
  Object.fromEntries(axes.map(({ name, values }, axis) => [name, asValue(values[point[axis]!]!)]));

export const printSettings = (settings: SettingsOf): string =>
  Object.entries(settings)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

export const countPoints = (axes: Axis[]): number => axes.reduce((count, { values }) => count * values.length, 1);

/** Every combination, with the last axis changing fastest. */
export const everyPoint = (axes: Axis[]): Point[] =>
  axes.reduce(
    (points: Point[], { values }) => points.flatMap((point) => values.map((_, index) => [...point, index])),
    [[]],
  );

/** The settings that `--set` or a question's `with` holds, and that therefore cannot move. */
export const fixedSettings = ({ rules, changes }: System, questions: Question[]): Settings =>
  applyChanges(rules, [...changes.filter(({ value }) => value), ...questions.flatMap((question) => question.changes)]);

/** Reads each `NAME` or `NAME=VALUES`. */
export function axesOf(system: System, over: readonly string[], questions: Question[]): Axis[] {
  const { rules, changes } = system;
  const parse = (cursor: Cursor) => ({
    name: cursor.name("the name of a setting"),
    offers: cursor.take(/=/y) ? parseOffers(cursor) : undefined,
  });
  const today = applyChanges(rules, changes);
  const fixed = fixedSettings(system, questions);
  const seen = new Set<string>();
  return over.map((text) => {
    const { name, offers } = parseWhole(text, "setting", parse);
    const setting = findSetting(rules, name);
    if (fixed.has(name.key))
      refuse(
        `\`${name.text}\` cannot both move and be given one value.`,
        name.place,
        "Leave out its `with`, or the value that it is set to.",
      );
    if (seen.has(name.key)) refuse(`\`${name.text}\` is listed twice.`, name.place);
    seen.add(name.key);
    const values = [...new Set(listOffers(offers ?? setting.offers))];
    if (values.length === 0)
      refuse(
        `\`${name.text}\` has no \`in\` list of values.`,
        name.place,
        `Give some, as in \`${name.text}=0..10\` or \`${name.text}=d6,d8\`.`,
      );
    return { ...labelled(setting), values, today: textAt((today.get(name.key) ?? setting.value).place) };
  });
}
