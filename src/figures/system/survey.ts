import type { Answer } from "../../answer/answer.js";
import { answerAll, curves } from "../../answer/ask.js";
import type { JobOptions } from "../../answer/jobs.js";
import { checkOptions, DEFAULTS } from "../../answer/options.js";
import { questionOf } from "../../language/build-question.js";
import type { Labelled } from "../../language/syntax.js";
import type { QuestionRequest } from "../../lower/questions.js";
import { plainName, type Voice } from "../../output/describe.js";
import { subtitleOf, voiceOfRules } from "../../output/in-force.js";
import { sayListPart } from "../../output/subjects.js";
import { type Catalogue, catalogueOf, type Declared, type Subject } from "../../system/catalogue.js";
import { type Outline, outlineOf } from "../../system/outline.js";
import type { System } from "../../system/system.js";
import { upTo } from "../../text/lists.js";
import { grouped } from "../../text/numbers.js";
import { sayLives, type Terms, termsFor, termsOf, uncapital } from "../../text/words.js";
import { fateColor } from "../palette.js";

export interface FigureOptions extends JobOptions {
  lives?: number | undefined;
}

/** Curves run from life 0. */
export interface Course extends Labelled {
  subject: Subject;
  curve: Answer[];
}

export interface StateCourse extends Labelled {
  subject: Subject;
  holds: Subject["holds"];
  choices: string[];
  /** Among the living: its distribution, and unless it is a choice its median. */
  spread: Answer[];
  middle: Answer[];
}

export interface RecordCourse extends Labelled {
  subject: Subject;
  /** Its distribution in the first life in which enough souls make it. */
  first: Answer | undefined;
  isRolled: boolean;
  /** From life 1. For true or false they are shares, and a choice has none. */
  means: Answer[];
}

/** The answers behind a system's main figures. */
export interface Survey {
  /** The system's title, and what was changed in it. */
  subtitle: string;
  terms: Terms;
  voice: Voice;
  /** What other figures have been told under each combination of settings, so that a page gives one answer to one question. */
  told: Map<string, Answer>;
  lives: number;
  catalogue: Catalogue;
  alive: Answer[];
  fates: (Course & { color: number })[];
  /** The chance of each mark at least once. */
  marks: Course[];
  states: StateCourse[];
  records: RecordCourse[];
}

/** Far more than a chart can show, and so many that lumping the rest moves no figure by a visible amount. */
export const MOST_VALUES = 50_000;

export type Subjects = Pick<Outline, "marks" | "states" | "records">;

/** A bare name is made to read as a label, and where several share a label each adds its name. */
export function distinct<T extends Labelled>(all: T[]): T[] {
  const labels = all.map(({ name, label }) => (label === name ? plainName(name) : label));
  return all.map((one, index) => {
    const label = labels[index]!;
    return {
      ...one,
      label: labels.indexOf(label) < labels.lastIndexOf(label) ? `${label} (${uncapital(plainName(one.name))})` : label,
    };
  });
}

/** The catalogue as figures use it, with labels that are told apart. */
export function figureCatalogue({ fates, marks, states, records, ...rest }: Declared): Catalogue {
  const declared = {
    ...rest,
    fates: distinct(fates),
    marks: distinct(marks),
    states: distinct(states),
    records: distinct(records),
  };
  return catalogueOf(declared, { marks: "once", lists: "sum" });
}

const courseOf = (subject: Subject) => ({
  subject,
  name: subject.name,
  label: subject.label + sayListPart(subject.aspect),
});

/** Asks everything in one batch, so that what cannot be solved shares one simulation. */
export async function survey(system: System, options: FigureOptions = {}, only?: Subjects): Promise<Survey> {
  checkOptions(options);
  const { lives = DEFAULTS.lives } = options;
  const catalogue = figureCatalogue({ ...outlineOf(system), ...only });
  const everyLife = upTo(lives + 1);
  const asked: (QuestionRequest & { answers: Answer[] })[] = [];
  /** Filled in once all are answered. */
  const later = (statistic: Parameters<typeof questionOf>[0], subject: Subject, horizons = everyLife) => {
    const answers: Answer[] = [];
    asked.push({ question: questionOf(statistic, subject), horizons, answers });
    return answers;
  };

  const found = {
    alive: later("chance", catalogue.alive),
    fates: catalogue.fates.map((fate, at) => ({
      ...courseOf(fate),
      color: fateColor(at),
      curve: later("chance", fate),
    })),
    marks: catalogue.marks.map((mark) => ({ ...courseOf(mark), curve: later("chance", mark) })),
    states: catalogue.states.map((state): StateCourse => {
      const { holds, choices } = state;
      const middle = holds === "choice" ? [] : later("median", state);
      return { ...courseOf(state), holds, choices, spread: later("distribution", state), middle };
    }),
  };
  const made = catalogue.records.map((record) => ({
    ...courseOf(record),
    spread: later("distribution", record, [1]),
    means:
      record.holds === "choice" ? [] : later(record.holds === "truth" ? "chance" : "mean", record, everyLife.slice(1)),
  }));
  const lumping = { mostValues: MOST_VALUES, ...options };
  const answers = await answerAll(system, asked, { ...lumping, fractions: false });
  answers.forEach((some, index) => some.forEach((answer) => asked[index]!.answers.push(answer)));

  const late = made.filter(({ spread }) => !isTelling(spread[0]!));
  const again = await curves(
    system,
    late.map(({ subject }) => questionOf("distribution", subject)),
    { ...lumping, lives },
  );
  late.forEach((record, index) => (record.spread = again[index]!));
  return {
    subtitle: subtitleOf(system),
    terms: termsOf(system.rules),
    voice: voiceOfRules(system),
    told: new Map(),
    lives,
    catalogue,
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
export const sayUnmade = (records: RecordCourse[], { lives, terms }: Survey): string =>
  `${records.some(({ isRolled }) => isRolled) ? `Recorded by too few of the simulated ${terms.souls}, or none,` : "Never recorded"} in ${sayLives(lives, terms)}`;

/** What can be said of a setting or a variant that has no figure. */
export const sayIdle = ({ lives, terms }: Survey): string =>
  `Not seen to move any chance or mean in ${sayLives(lives, terms)}`;

/** The terms for those whom some answers count. */
export const termsIn = (answers: Answer[]): Terms => termsFor(answers[0] ?? {});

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

const MOST_LISTED = 100;

/** "Never in 3 lives: “A”, “B”."; nothing if there are none. */
export function sayListed(opening: string, some: Labelled[]): string {
  const labels = some.slice(0, MOST_LISTED).map(({ label }) => `“${label}”`);
  const more = some.length > MOST_LISTED ? ` and ${grouped(some.length - MOST_LISTED)} more` : "";
  return some.length > 0 ? `${opening}: ${labels.join(", ")}${more}.` : "";
}
