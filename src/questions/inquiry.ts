import type { Question } from "../language/syntax.js";
import type { Step, Variable } from "../program/program.js";
import { substitute } from "../program/walk.js";
import type { Answer } from "./answer.js";
import type { Observer } from "../program/formula.js";

/** A question, made ready for either engine. */
export interface Inquiry extends Observer {
  question: Question;
  /** Rising, or just `ever`. */
  horizons: number[] | ["ever"];
  /** Steps that count a soul, as it stands after a life, under the whole parts of the formulas. */
  view: Step[];
  /** The marks and records that the view reads. */
  passing: Variable[];
  /** The names of the subject's values, if it is a choice. */
  choices?: string[] | undefined;
  /** If every soul counts and the subject is a sum, the variables in it. While they only rise, so does the subject. */
  terms: Variable[] | undefined;
  about: Pick<Answer, "kind" | "name" | "label">;
  counted: (after: number | "ever") => string;
}

export const isEver = ({ horizons }: Inquiry): boolean => horizons[0] === "ever";

/** The view of a soul that ended in an earlier life, and so has none of this life's marks or records. */
export const laterView = ({ view, passing }: Inquiry): Step[] =>
  substitute(view, new Map(passing.map((variable) => [variable, 0])));

/** Whether it is a mean or an `sd`, which one rare soul can move without limit. */
export const isMoment = ({ question }: Inquiry): boolean =>
  question.statistic === "mean" || question.statistic === "sd";
export const isQuantile = ({ question }: Inquiry): boolean => question.share !== undefined;

/** The most lives that any of them asks about; 0 for `ever`. */
export const lastLife = (inquiries: Inquiry[]): number =>
  inquiries.reduce((last, { horizons }) => Math.max(last, Number(horizons.at(-1)) || 0), 0);
