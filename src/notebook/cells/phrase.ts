import { printQuestion, sourceOf } from "../../language/build-question.js";
import { Problems } from "../../language/diagnostic.js";
import { parseQuestion, parseWhole } from "../../language/parse-question.js";
import { keyOf } from "../../language/words.js";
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

const plainly = (question: string) => {
  const parsed = new Problems().attempt(() => parseWhole(question, "question", parseQuestion));
  return parsed && { parsed, key: keyOf(printQuestion(parsed, true)).replaceAll(" ", "") };
};

/** The form that phrases this question; nothing if it is beyond the menus. `lives` is for one that names none. */
export function formOf(question: string, outline: Outline, lives: number): Form | undefined {
  const asked = plainly(question);
  if (!asked || !(asked.parsed.statistic in SUITS)) return undefined;
  const { statistic, subject, given, horizon } = asked.parsed;
  const whole = sourceOf(subject);
  const [, left = whole, test = ">=", amount = "1"] = /^(.*\S)\s*([<>=]=)\s*(\S.*)$/.exec(whole) ?? [];
  const known = allSubjects(outline);
  const forms = [whole, left].map((text): Form => ({
    statistic: statistic as Form["statistic"],
    subject:
      known.find(({ expression }) => keyOf(expression).replaceAll(" ", "") === keyOf(text).replaceAll(" ", ""))
        ?.expression ?? "",
    test: text === whole ? ">=" : (test as Form["test"]),
    amount: text === whole ? "1" : amount,
    among: given ? "alive" : "all",
    when: horizon === "ever" ? "ever" : "after",
    lives: horizon === "ever" ? lives : horizon,
  }));
  return forms.find((form) => plainly(questionFrom(form, outline))?.key === asked.key);
}

/** A goal's claim, changed only if it cannot be made of this question: a share suits a chance, and nothing else. */
export function claimFor(question: string, claim = "50%"): string {
  const isChance = plainly(question)?.parsed.statistic === "chance";
  if (/^(?:lowest|highest)$/i.test(claim.trim())) return claim;
  if (isChance) return /[%/]|\b0?\.\d/.test(claim) ? claim : "50%";
  return claim.includes("%") ? "1" : claim;
}
