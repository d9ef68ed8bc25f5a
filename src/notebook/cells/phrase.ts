import { sourceOf } from "../../language/build-question.js";
import { saySubject } from "../../output/subjects.js";
import { catalogueOf, eventsOf, type Subject } from "../../system/catalogue.js";
import type { Outline } from "../../system/outline.js";
import { type Terms, termsOf } from "../../text/words.js";

// A question, phrased from the choices made in a form.

export interface Form {
  statistic: "chance" | "mean" | "median" | "distribution";
  /** One of the subjects' expressions. */
  subject: string;
  test: "<=" | "==" | ">=";
  amount: string;
  among: "all" | "alive";
  when: "after" | "ever";
  lives: number;
}

export interface MenuItem {
  expression: string;
  label: string;
  holds: "event" | "number" | "choice";
  /** It belongs to one life, so it has no long run. */
  isPassing?: boolean;
}

function menuItemOf(subject: Subject, terms: Terms): MenuItem {
  const isPassing = subject.kind === "record";
  return {
    expression: sourceOf(subject.subject),
    label: saySubject(subject, terms) + (isPassing ? `, in the last ${terms.life}` : ""),
    holds: subject.holds === "truth" ? "number" : subject.holds,
    isPassing,
  };
}

function allSubjects(outline: Outline): MenuItem[] {
  const { alive, fates, marks, states, records, lives, party } = catalogueOf(outline, { marks: "once", lists: "sum" });
  const quantities = [...states, ...records].flatMap((subject) => [subject, ...eventsOf(subject)]);
  const counts = catalogueOf(outline, { marks: "times", lists: "sum" }).marks;
  return [...fates, alive, ...party, ...marks, ...quantities, lives, ...counts].map((subject) =>
    menuItemOf(subject, termsOf(outline)),
  );
}

const SUITS: Record<Form["statistic"], MenuItem["holds"][]> = {
  chance: ["event", "number"],
  mean: ["number"],
  median: ["number"],
  distribution: ["number", "choice"],
};

export const subjectsFor = ({ statistic }: Form, outline: Outline): MenuItem[] =>
  allSubjects(outline).filter(({ holds }) => SUITS[statistic].includes(holds));

/** The form's subject, or the first that suits its statistic. */
export function subjectOf(form: Form, outline: Outline): MenuItem {
  const subjects = subjectsFor(form, outline);
  return subjects.find(({ expression }) => expression === form.subject) ?? subjects[0]!;
}

export function formFor({ fates }: Outline, lives: number): Form {
  return {
    statistic: "chance",
    subject: fates[0]?.name ?? "",
    test: ">=",
    amount: "1",
    among: "all",
    when: "after",
    lives,
  };
}

export function questionFrom(form: Form, outline: Outline): string {
  const { statistic, test, amount, among, when, lives } = form;
  const { expression, holds, isPassing } = subjectOf(form, outline);
  const subject = statistic === "chance" && holds === "number" ? `${expression} ${test} ${amount}` : expression;
  return `${statistic}(${subject}${among === "alive" ? " given alive" : ""}) ${when === "ever" && !isPassing ? "ever" : `after ${lives}`}`;
}
