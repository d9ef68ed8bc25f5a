import { textAt } from "../language/diagnostic.js";
import { parseExpression } from "../language/parse-expression.js";
import { parseQuestion, parseWhole } from "../language/parse-question.js";
import type { Change, ComparisonOperator, Expression, ExpressionOf, Question } from "../language/syntax.js";
import { ANY_WORD, type Wording } from "../language/wording.js";
import { BUILT_IN, DICE, keyOf, KEYWORDS } from "../language/words.js";
import { capital, sayLives, type Terms, termsOf, uncapital } from "../text/words.js";

// Names, expressions and questions as a reader would say them: by their labels, in the author's words.

/** A wording, and whether the rules are a party's. */
export type Voice = Wording & { party?: unknown };

const labelIn = ({ labels = {} }: Wording, key: string) => (Object.hasOwn(labels, key) ? labels[key] : undefined);

/** `start_level` as "Start level". */
export const plainName = (name: string): string => capital(name.replace(/(?<=[^_])_(?=.)/g, " "));

export function sayName(name: string, voice: Voice): string {
  const [key, { alive, ownLives }] = [keyOf(name), termsOf(voice)];
  return labelIn(voice, key) ?? (key === "alive" ? alive : key === "lives" ? capital(ownLives) : plainName(name));
}

export const sayVariant = (name: string, voice: Voice): string => labelIn(voice, `@${keyOf(name)}`) ?? plainName(name);

const isDice = (word: string) => new RegExp(`^(?:x|${DICE.source})`, "iu").exec(word)?.[0] === word;

/** Arithmetic and dice stay as they are written. */
export function withLabels(text: string, voice: Voice): string {
  return text
    .replace(ANY_WORD, (word: string, at: number) => {
      const key = keyOf(word);
      const isCall = text[at + word.length] === "(";
      if (key === "true" || key === "false") return key === "true" ? "yes" : "no";
      const isPartOfDice =
        /[\d)!}]/.test(text[at - 1] ?? "") || isDice(word) || (key === "d" && /[({%]/.test(text[at + 1] ?? ""));
      if (isPartOfDice || KEYWORDS.has(key) || (isCall && [...BUILT_IN, "total"].includes(key))) return word;
      return sayName(word, voice) + (isCall && labelIn(voice, key) === undefined ? " " : "");
    })
    .replaceAll(" ()", "");
}

const COMPARED: Record<ComparisonOperator, (value: string) => string> = {
  "==": (value) => `is ${value}`,
  "!=": (value) => `is not ${value}`,
  "<": (value) => `is under ${value}`,
  ">": (value) => `is over ${value}`,
  "<=": (value) => `is at most ${value}`,
  ">=": (value) => `is at least ${value}`,
};

const argumentOf = (expression: Expression, name: string) =>
  expression.kind === "call" && expression.name.key === name && expression.values.length === 1
    ? expression.values[0]
    : undefined;
const isLogic = (expression: Expression): boolean =>
  expression.kind === "binary" && ["and", "or"].includes(expression.operator);

function sayOperation(whole: ExpressionOf<"binary">, voice: Voice): string {
  const { operator, left, right } = whole;
  if (isLogic(whole)) {
    const side = (part: Expression) =>
      part.kind === "binary" && isLogic(part) && part.operator !== operator
        ? `(${sayExpression(part, voice)})`
        : sayExpression(part, voice);
    return `${side(left)} ${operator} ${side(right)}`;
  }
  if (!(operator in COMPARED)) return withLabels(textAt(whole.place), voice);
  const totalled = argumentOf(left, "total");
  const isOnce = right.kind === "number" && right.value === { ">": 0, ">=": 1 }[operator as ">" | ">="];
  if (totalled && isOnce) return `${sayExpression(totalled, voice)}, at least once`;
  return `${sayExpression(left, voice)} ${COMPARED[operator as ComparisonOperator](sayExpression(right, voice))}`;
}

/** `level >= 3 and not zombie` as "Level is at least 3 and not “Rises as a zombie”". */
export function sayExpression(expression: Expression, voice: Voice): string {
  if (expression.kind === "name") return sayName(expression.name.text, voice);
  if (expression.kind === "binary") return sayOperation(expression, voice);
  if (expression.kind === "not") {
    const { value } = expression;
    const said = sayExpression(value, voice);
    if (value.kind !== "name") return `not (${said})`;
    return value.name.key === "alive" ? `not ${uncapital(said).replace(/^still /, "")}` : `not “${said}”`;
  }
  const [totalled, counted] = [argumentOf(expression, "total"), argumentOf(expression, "members")];
  if (totalled) return `${sayExpression(totalled, voice)}, in all`;
  if (counted && voice.party) {
    const { souls } = termsOf(voice);
    const isAlive = (part: Expression) => part.kind === "name" && part.name.key === "alive";
    if (isAlive(counted)) return `${capital(souls)} left`;
    return counted.kind === "not" && isAlive(counted.value)
      ? `${capital(souls)} lost`
      : `${capital(souls)} with “${sayExpression(counted, voice)}”`;
  }
  return withLabels(textAt(expression.place), voice);
}

/** The same, for an expression as it is typed. */
export const sayCode = (code: string, voice: Voice): string =>
  sayExpression(parseWhole(code, "expression", parseExpression), voice);

/** "Level at the first death: 3". */
export const saySetting = (name: string, value: string | number, voice: Voice): string =>
  `${sayName(name, voice)}: ${sayCode(String(value), voice)}`;

export function sayChange({ name, value, aim }: Change, voice: Voice): string {
  if (aim) return `Best play, for ${sayAim(aim, voice)}`;
  return value ? saySetting(name.text, textAt(value.place), voice) : sayVariant(name.text, voice);
}

/** "after 3 lives", "in the long run". */
export const sayHorizon = (horizon: Question["horizon"], terms: Terms): string =>
  horizon === "ever" ? "in the long run" : `after ${sayLives(horizon, terms)}`;

/** What sort of number it is: "chance", "average", "90% quantile". */
export function sayStatistic({ statistic, share = 0 }: Pick<Question, "statistic" | "share">): string {
  if (statistic === "quantile") return `${Number((100 * share).toPrecision(12))}% quantile`;
  return { chance: "chance", distribution: "chance", mean: "average", median: "median", sd: "standard deviation" }[
    statistic
  ];
}

/** What a question is about, with neither its horizon nor its settings: "Level, on average". */
export function sayAsked(question: Question, voice: Voice): string {
  const { statistic, seeks } = question;
  const subject = capital(sayExpression(question.subject, voice));
  const said =
    statistic === "chance" || statistic === "distribution"
      ? subject
      : `${subject}, ${statistic === "mean" ? "on average" : sayStatistic(question)}`;
  return seeks ? `${said}, played for the ${seeks}` : said;
}

/** "the lowest chance of “Dies” in the long run". */
export function sayAim(aim: Question, voice: Voice): string {
  const subject = sayExpression(aim.subject, voice);
  return `the ${aim.seeks ? `${aim.seeks} ` : ""}${sayStatistic(aim)} of “${subject}” ${sayHorizon(aim.horizon, termsOf(voice))}`;
}

/** A question that a result holds as text. */
export const questionIn = (text: string): Question => parseWhole(text, "question", parseQuestion);
