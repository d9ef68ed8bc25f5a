import type { BalanceOptions } from "../../balance/errands.js";
import { textAt } from "../../language/diagnostic.js";
import { namedOf } from "../../language/syntax.js";
import { sayLives } from "../../output/glance.js";
import { upTo } from "../../program/tuples.js";
import type { Answer } from "../../questions/answer.js";
import { answerAll, curves, parseQuestions } from "../../questions/ask.js";
import { checkOptions, DEFAULTS } from "../../questions/options.js";
import { capital } from "../../questions/say.js";
import { type Labelled, type Outline, outlineOf, type Quantity, type System } from "../../questions/system.js";
import { fateColor } from "../palette.js";

export interface FigureOptions extends BalanceOptions {
  lives?: number | undefined;
}

/** Curves run from life 0. */
export interface Course extends Labelled {
  curve: Answer[];
}

export interface StateCourse extends Labelled {
  /** How a question reads it: a list is added up. */
  expression: string;
  holds: "number" | "choice" | "truth";
  choices: string[];
  /** Among the living: its distribution, and unless it is a choice its median. */
  spread: Answer[];
  middle: Answer[];
}

export interface RecordCourse extends Labelled {
  /** Its distribution in the first life in which enough souls make it. */
  first: Answer | undefined;
  isRolled: boolean;
  /** From life 1. A choice has none. */
  means: Answer[];
}

/** The answers behind a system's main figures. */
export interface Survey {
  /** The system's title, and what was changed in it. */
  subtitle: string;
  lives: number;
  alive: Answer[];
  fates: (Course & { color: number })[];
  /** The chance of each mark at least once. */
  marks: Course[];
  states: StateCourse[];
  records: RecordCourse[];
}

/** Far more than a chart can show, and so many that lumping the rest moves no figure by a visible amount. */
const MOST_VALUES = 50_000;

export type Subjects = Pick<Outline, "marks" | "states" | "records">;

function sayChanges({ changes }: System): string {
  return changes.map(({ name, value }) => (value ? `${name.text} = ${textAt(value.place)}` : name.text)).join(", ");
}

export const subtitleOf = (system: System): string =>
  system.rules.title + (system.changes.length > 0 ? `, with ${sayChanges(system)}` : "");

/** A bare name is made to read as a label, and where several share a label each adds its name. */
export function distinct<T extends Labelled>(all: T[]): T[] {
  const labels = all.map(({ name, label }) =>
    label === name ? capital(name.replace(/(?<=[^_])_(?=.)/g, " ")) : label,
  );
  return all.map((one, index) => {
    const label = labels[index]!;
    return { ...one, label: labels.indexOf(label) < labels.lastIndexOf(label) ? `${label} (${one.name})` : label };
  });
}

function readingOf(system: System, { name, label, length, choices }: Quantity) {
  const start = namedOf(system.rules, "state").find((state) => state.name.text === name)!.value;
  const holds = choices ? "choice" : !length && /^(?:true|false)$/i.test(textAt(start.place)) ? "truth" : "number";
  const [expression, aside] = !length
    ? [name, ""]
    : choices
      ? [`${name}[1]`, `, first of ${length}`]
      : [`sum(${name})`, `, sum of ${length}`];
  return { name, label: label + aside, expression, holds, choices: choices ?? [] } as const;
}

/** Asks everything in one sitting, so that what cannot be solved shares one simulation. */
export async function survey(system: System, options: FigureOptions = {}, only?: Subjects): Promise<Survey> {
  checkOptions(options);
  const { lives = DEFAULTS.lives } = options;
  const outline = outlineOf(system);
  const { marks, states, records } = only ?? outline;
  const everyLife = upTo(lives + 1);
  const asked: { text: string; horizons: number[]; answers: Answer[] }[] = [];
  /** Filled in once all are answered. */
  const later = (text: string, horizons = everyLife) => asked[asked.push({ text, horizons, answers: [] }) - 1]!.answers;

  const found = {
    alive: later("chance(alive)"),
    fates: distinct(outline.fates).map((fate, at) => ({
      ...fate,
      color: fateColor(at),
      curve: later(`chance(${fate.name})`),
    })),
    marks: distinct(marks).map((mark) => ({ ...mark, curve: later(`chance(total(${mark.name}) > 0)`) })),
    states: distinct(states).map((state): StateCourse => {
      const reading = readingOf(system, state);
      const living = (statistic: string) => later(`${statistic}(${reading.expression} given alive)`);
      const middle = reading.holds === "choice" ? [] : living("median");
      return { ...reading, spread: living("distribution"), middle };
    }),
  };
  const made = distinct(records).map(({ name, label, choices }) => ({
    name,
    label,
    spread: later(`distribution(${name})`, [1]),
    means: choices ? [] : later(`mean(${name})`, everyLife.slice(1)),
  }));
  const questions = parseQuestions(asked.map(({ text }) => text));
  const requests = questions.map((question, index) => ({ question, horizons: asked[index]!.horizons }));
  const answers = await answerAll(system, requests, { mostValues: MOST_VALUES, ...options, fractions: false });
  answers.forEach((some, index) => some.forEach((answer) => asked[index]!.answers.push(answer)));

  // A state that starts as true or false may go on to count.
  const isTruth = ({ distribution = [] }: Answer) => distribution.every(({ value }) => value === 0 || value === 1);
  for (const state of found.states) if (state.holds === "truth" && !state.spread.every(isTruth)) state.holds = "number";

  const late = made.filter(({ spread }) => !isTelling(spread[0]!));
  const again = await curves(
    system,
    late.map(({ name }) => `distribution(${name})`),
    { mostValues: MOST_VALUES, ...options, lives },
  );
  late.forEach((record, index) => (record.spread = again[index]!));
  return {
    subtitle: subtitleOf(system),
    lives,
    ...found,
    records: made.map(({ spread, means, ...record }) => ({
      ...record,
      first: spread.find(isTelling),
      isRolled: spread[0]!.method === "simulated",
      means: means.map((mean) => (hasEnoughSouls(mean) ? mean : { ...mean, value: null })),
    })),
  };
}

export const isMade = ({ distribution }: Answer): boolean => !!distribution?.length;

/** With fewer simulated souls than this, a distribution or a mean is noise. */
const FEWEST_SOULS = 30;
const hasEnoughSouls = ({ souls, share }: Answer) => souls === undefined || souls * share >= FEWEST_SOULS;
export const isTelling = (spread: Answer): boolean => isMade(spread) && hasEnoughSouls(spread);

/** Why records have no figure. */
export const sayUnmade = (records: RecordCourse[], lives: number): string =>
  `${records.some(({ isRolled }) => isRolled) ? "Recorded by too few of the simulated souls, or none," : "Never recorded"} in ${sayLives(lives)}`;

/** What can be said of a setting or a variant that has no figure. */
export const sayIdle = (lives: number): string => `Not seen to move any chance or mean in ${sayLives(lives)}`;

/** Whether the curve ever rises above zero. */
export const happens = ({ curve }: Course): boolean => curve.some(({ value }) => value !== 0);

/** Whether the answers differ by more than rounding, or than the dice could make them. */
export function differ(answers: Answer[]): boolean {
  const known = answers.flatMap(({ value, low, high }) => {
    if (typeof value !== "number") return [];
    // Twice the interval, on each side for itself: a mean's can be lopsided.
    const beyond = (edge = value) => value + 2 * (edge - value);
    return [{ floor: beyond(low) - 1e-9 * Math.abs(value), ceiling: beyond(high) + 1e-9 * Math.abs(value) }];
  });
  const lowest = known.reduce((least, { ceiling }) => Math.min(least, ceiling), Infinity);
  return known.some(({ floor }) => floor > lowest);
}
