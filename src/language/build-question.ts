import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { type Place, refuse, textAt } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import { printChange } from "./settings.js";
import type { Expression, Name, Operator, Question, Statistic } from "./syntax.js";
import { keyOf } from "./words.js";

// Questions as trees. Each part's place holds the text that would be typed for it, so that it can be shown like any other.

const placeOf = (source: string): Place => ({ file: "question", line: 1, column: 1, length: source.length, source });
export const nameFor = (text: string): Name => ({ text, key: keyOf(text), place: placeOf(text) });
export const sourceOf = ({ place }: Expression): string => textAt(place);

export const numberOf = (value: number): Expression => ({ kind: "number", value, place: placeOf(String(value)) });

export function mentionOf(name: string | Name): Expression {
  const resolved = typeof name === "string" ? nameFor(name) : name;
  return { kind: "name", name: resolved, place: resolved.place };
}

export function itemOf(list: string, index: number): Expression {
  return { kind: "item", name: nameFor(list), index: numberOf(index), place: placeOf(`${list}[${index}]`) };
}

export function callOf(name: string, ...values: Expression[]): Expression {
  return { kind: "call", name: nameFor(name), values, place: placeOf(`${name}(${values.map(sourceOf).join(", ")})`) };
}

/** The value may not need brackets. */
export const notOf = (value: Expression): Expression => ({
  kind: "not",
  value,
  place: placeOf(`not ${sourceOf(value)}`),
});

/** Neither side may need brackets. */
export function operationOf(left: Expression, operator: Operator, right: Expression): Expression {
  return { kind: "binary", operator, left, right, place: placeOf(`${sourceOf(left)} ${operator} ${sourceOf(right)}`) };
}

/** What is asked about, and among which souls. */
export type Asked = Pick<Question, "subject" | "given">;

/** A question. Without a `horizon` it is about one life, and its text names none. */
export function questionOf(
  statistic: Exclude<Statistic, "quantile">,
  { subject, given }: Asked,
  horizon?: number | "ever",
): Question {
  const share = statistic === "median" ? 0.5 : undefined;
  const question = { text: "", statistic, share, subject, given, horizon: horizon ?? 1, changes: [] };
  return { ...question, text: printQuestion(question, horizon !== undefined) };
}

/** A question as it would be typed. `after 1` is left out, unless `showsHorizon`. */
export function printQuestion(
  question: Question,
  showsHorizon = question.horizon !== 1 || question.from !== undefined,
): string {
  const { seeks, statistic, share = 0, subject, given, horizon, from, changes } = question;
  const first = statistic === "quantile" ? `${Number((100 * share).toPrecision(15))}%, ` : "";
  const condition = given ? ` given ${sourceOf(given)}` : "";
  const when = !showsHorizon
    ? ""
    : horizon === "ever"
      ? " ever"
      : ` after ${from === undefined ? "" : `${from}..`}${horizon}`;
  const settings = changes.map(printChange);
  return `${seeks ? `${seeks} ` : ""}${statistic}(${first}${sourceOf(subject)}${condition})${when}${settings.length > 0 ? ` with ${settings.join(", ")}` : ""}`;
}

/** The same question at one horizon. */
export function atHorizon(question: Question, horizon: number, showsHorizon?: boolean): Question {
  const moved = { ...question, horizon, from: undefined, isBare: false };
  return { ...moved, text: printQuestion(moved, showsHorizon) };
}

/** The horizons of `after A..B`; nothing for a question with only one. */
export const horizonsOf = ({ from, horizon }: Question): number[] | undefined =>
  from === undefined ? undefined : upTo(Number(horizon) + 1).slice(from);

/** A question for each horizon of a range, where they cannot share a curve. */
export function eachHorizon(question: Question): Question[] {
  const horizons = horizonsOf(question);
  if (horizons && horizons.length > LIMITS.separateHorizons)
    refuse(`Here a range may have up to ${grouped(LIMITS.separateHorizons)} horizons.`, question.subject.place);
  return horizons?.map((horizon) => atHorizon(question, horizon, true)) ?? [question];
}
