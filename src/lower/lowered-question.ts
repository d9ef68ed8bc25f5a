import type { Question } from "../language/syntax.js";
import type { Observer } from "../program/formula.js";
import type { Step, Symmetry, Variable } from "../program/program.js";
import { substitute } from "../program/walk.js";

/** A question, made ready for either engine. */
export interface LoweredQuestion extends Observer {
  question: Question;
  /** Rising, or just `ever`. */
  horizons: number[] | ["ever"];
  /** Steps that count a soul, as it stands after a life, under the whole parts of the formulas. */
  view: Step[];
  /** The marks and records that the view reads. */
  passing: Variable[];
  /** The names of the subject's values, if it is a choice. */
  choices?: readonly string[] | undefined;
  /** If every soul counts and the subject is a sum, the variables in it. While they only rise, so does the subject. */
  terms: Variable[] | undefined;
  symmetry: Symmetry;
  /** In a party without recruits, where a seat that is empty stays so: each seat's `alive`. */
  living: Variable[];
  about: About;
  population: Population;
}

/** These are there when a question is about one name. */
export interface About {
  kind?: "fate" | "mark" | "state" | "record" | "party";
  name?: string;
  label?: string;
  /** For a distribution or a mean of something that is true or false. */
  isTruth?: true | undefined;
}

/** Which souls a question counts: those that made these records, and meet this condition. */
export interface Population {
  records: string[];
  /** As it was typed. */
  given?: string;
  /** Whether that is just `alive`. */
  isLiving?: boolean;
  /** In a party: whether it counts seats picked at random, or whole parties. */
  of?: "members" | "parties";
}

export const countsEveryone = ({ records, given }: Population): boolean => records.length === 0 && given === undefined;

export const isEver = ({ horizons }: LoweredQuestion): boolean => horizons[0] === "ever";

/** The view of a soul that ended in an earlier life, and so has none of this life's marks or records. */
export const laterView = ({ view, passing }: LoweredQuestion): Step[] =>
  substitute(view, new Map(passing.map((variable) => [variable, 0])));

/** Whether it is a mean or an `sd`, which one rare soul can move without limit. */
export const isMoment = ({ question }: LoweredQuestion): boolean =>
  question.statistic === "mean" || question.statistic === "sd";
export const isQuantile = ({ question }: LoweredQuestion): boolean => question.share !== undefined;

/** The most lives that any of them asks about; 0 for `ever`. */
export const lastLife = (queries: LoweredQuestion[]): number =>
  queries.reduce((last, { horizons }) => Math.max(last, Number(horizons.at(-1)) || 0), 0);
