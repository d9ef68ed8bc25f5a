import { questionOf } from "../language/build-question.js";
import type { Question } from "../language/syntax.js";
import { keyOf } from "../language/words.js";
import { catalogueOf, eventsOf, type MarkView, type Subject, subjectsIn } from "../system/catalogue.js";
import type { Outline } from "../system/outline.js";

/** Something that is watched for change: a chance, or a distribution. Its questions are spelt the same whatever the letter case in the rules. */
export type Metric = Subject;

export const isChance = ({ holds }: Metric): boolean => holds === "event";

/** The whole figure: a chance, or a distribution. */
export const figureOf = (metric: Metric, lives?: number): Question =>
  questionOf(isChance(metric) ? "chance" : "distribution", metric, lives);

/** The figure as one number: a chance, or a mean. */
export const headlineOf = (metric: Metric, lives: number): Question =>
  questionOf(isChance(metric) ? "chance" : "mean", metric, lives);

/** Everything about a system that is watched. A choice is watched through the chance of each. */
export function metricsOf(outline: Outline, marks: MarkView): Metric[] {
  const subjects = subjectsIn(catalogueOf(outline, { marks, lists: "items", spell: keyOf }));
  return subjects.flatMap((subject) => (subject.holds === "choice" ? eventsOf(subject, keyOf) : [subject]));
}
