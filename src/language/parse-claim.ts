import { eachHorizon } from "./build-question.js";
import type { Cursor } from "./cursor.js";
import { type Place, refuse, textAt } from "./diagnostic.js";
import { parseFigure, parseQuestion, seesQuestion } from "./parse-question.js";
import type { Claim, Expectation, Question } from "./syntax.js";

function parseOneNumber(cursor: Cursor): Question {
  const from = cursor.start();
  const question = parseQuestion(cursor);
  if (question.statistic === "distribution")
    refuse(
      "A claim is about one number, not a whole distribution.",
      cursor.since(from),
      "Claim a `chance`, `mean` or `median`.",
    );
  return question;
}

function parseChanceOrNumber(cursor: Cursor, isChance: boolean): number {
  const start = cursor.start();
  const value = parseFigure(cursor, isChance);
  if (isChance && (value < 0 || value > 1))
    refuse(
      "A chance lies between 0 and 1.",
      cursor.since(start),
      value > 1 ? `Did you mean \`${value}%\`?` : undefined,
    );
  return value;
}

function parseClaim(cursor: Cursor, isChance: boolean): Pick<Expectation, "claim" | "other"> {
  const from = cursor.start();
  const text = () => textAt(cursor.since(from));
  const figure = () => parseChanceOrNumber(cursor, isChance);
  if (cursor.takeWord("between")) {
    const low = figure();
    cursor.needWord("and");
    const high = figure();
    if (low > high) refuse("This range runs backwards.", cursor.since(from), "Put the lower number first.");
    return { claim: { kind: "between", low, high, text: text() } };
  }
  const side = (["under", "over"] as const).find((word) => cursor.takeWord(word));
  const other = seesQuestion(cursor) ? parseOneNumber(cursor) : undefined;
  const value = other ? NaN : figure();
  if (side) return { claim: { kind: side, value, text: text() }, other };
  const within = cursor.takeWord("within") ? figure() : undefined;
  if (within !== undefined && within < 0) refuse("A margin cannot be negative.", cursor.since(from));
  return { claim: { kind: "is", value, within, text: text() }, other };
}

/** A claim about a range of horizons is one for each. Two ranges are compared step by step. */
function atEachHorizon(question: Question, claim: Claim, other: Question | undefined, place: Place): Expectation[] {
  const [questions, others] = [eachHorizon(question), other ? eachHorizon(other) : [undefined]];
  if (questions.length > 1 && others.length > 1 && questions.length !== others.length)
    refuse(
      "These two ranges differ in length.",
      place,
      "Make them as long as each other, or give one a single horizon.",
    );
  return Array.from({ length: Math.max(questions.length, others.length) }, (_, index) => {
    const own = others[index] ?? others[0];
    const text = other && own ? claim.text.replace(other.text, () => own.text) : claim.text;
    return { question: questions[index] ?? questions[0]!, claim: { ...claim, text }, other: own, place };
  });
}

function parseSubject(cursor: Cursor): Question {
  const question = parseOneNumber(cursor);
  cursor.needWord("is", "For example, `chance(zombie) is 1/6`.");
  return question;
}

function parseRest(cursor: Cursor, question: Question, from: number): Expectation[] {
  const { claim, other } = parseClaim(cursor, question.statistic === "chance");
  return atEachHorizon(question, claim, other, cursor.since(from));
}

/** `QUESTION is CLAIM`. */
export function parseExpectations(cursor: Cursor): Expectation[] {
  const from = cursor.start();
  return parseRest(cursor, parseSubject(cursor), from);
}

/** What `tune` is asked for: a claim, or that an answer be as low or as high as it can. */
export type Goal = Expectation | { question: Question; best: "lowest" | "highest" };

export function parseGoals(cursor: Cursor): Goal[] {
  const from = cursor.start();
  const question = parseSubject(cursor);
  const best = seesQuestion(cursor)
    ? undefined
    : (["lowest", "highest"] as const).find((word) => cursor.takeWord(word));
  if (best && question.from !== undefined)
    refuse(
      `Only one answer can be ${best}, and this is a range.`,
      cursor.since(from),
      `Write \`after ${question.horizon}\`.`,
    );
  return best ? [{ question, best }] : parseRest(cursor, question, from);
}
