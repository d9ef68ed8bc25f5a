import { grouped } from "../text/numbers.js";
import { Cursor, MINUS } from "./cursor.js";
import { didYouMean, type Place, refuse, textAt } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import { parseCommaList, parseExpression } from "./parse-expression.js";
import { parseValue } from "./parse-statement.js";
import type { Change, Claim, Expectation, Question } from "./syntax.js";
import { STATISTICS } from "./words.js";

/** Reads all of a one-line text that comes from an option or a form. `what` stands in for a file name. */
export function parseWhole<T>(text: string, what: string, parse: (cursor: Cursor) => T): T {
  if (text.length > LIMITS.fileCharacters)
    refuse(`The ${what} is longer than ${grouped(LIMITS.fileCharacters)} characters.`);
  const cursor = new Cursor(text.replace(/[\r\n]/g, " "), what);
  const result = parse(cursor);
  cursor.finish();
  return result;
}

export function parseQuestion(cursor: Cursor): Question {
  const from = cursor.start();
  const seeks = (["highest", "lowest"] as const).find((word) => cursor.takeWord(word));
  const word = cursor.seesWord();
  const statistic = STATISTICS.find((known) => cursor.takeWord(known));
  if (!statistic) {
    const example = `For example, \`chance(${word ?? "alive"}) after 3\`. The statistics are ${STATISTICS.join(", ")}.`;
    cursor.expected(
      "a statistic",
      didYouMean(word ?? "", [...STATISTICS, "highest", "lowest"]) ??
        (word === "average" ? "Did you mean `mean`?" : example),
    );
  }
  cursor.need(/\(/y, "`(`");
  const share = statistic === "quantile" ? parseShare(cursor) : statistic === "median" ? 0.5 : undefined;
  const subject = parseExpression(cursor);
  const given = cursor.takeWord("given") ? parseExpression(cursor) : undefined;
  cursor.need(/\)/y, given ? "`)`" : "`given` or `)`");
  let horizon = parseHorizon(cursor);
  const changes = cursor.takeWord("with") ? parseCommaList(cursor, parseChange) : [];
  horizon ??= parseHorizon(cursor);
  const place = cursor.since(from);
  const question = { text: textAt(place), statistic, share, subject, given, horizon: horizon ?? 1, changes };
  return seeks ? checkedAim({ ...question, seeks }, place) : question;
}

function checkedAim(aim: Question, place: Place): Question {
  const { seeks, statistic, subject, given } = aim;
  const asked = textAt(subject.place);
  if (statistic !== "chance" && statistic !== "mean")
    refuse(
      `An aim is a \`chance\` or a \`mean\`, and not a \`${statistic}\`.`,
      place,
      `Write \`${seeks} mean(${asked})\`, or the chance that it reaches some number.`,
    );
  if (given) {
    const condition = textAt(given.place);
    const instead = statistic === "chance" ? `(${asked}) and (${condition})` : `${asked} if ${condition} else 0`;
    refuse(
      "An aim counts all souls, so it has no `given`.",
      given.place,
      `Say what the others are worth, as in \`${seeks} ${statistic}(${instead})\`.`,
    );
  }
  return aim;
}

/** A question that starts with `highest` or `lowest`. */
export function parseAim(cursor: Cursor): Question {
  if (!cursor.sees(/(?:highest|lowest)\b/iy))
    cursor.expected("`highest` or `lowest`", "An aim says what the player wants, as in `lowest chance(dead) ever`.");
  return parseQuestion(cursor);
}

/** The aim after `play`. */
export function parsePlayed(cursor: Cursor): Question {
  const aim = parseAim(cursor);
  if (aim.changes[0])
    refuse(
      "An aim that is played for has no `with`.",
      aim.changes[0].name.place,
      "It is solved under the settings in force, so set them beside it.",
    );
  return aim;
}

function parseShare(cursor: Cursor): number {
  const from = cursor.start();
  const share = parseFigure(cursor, true);
  if (!(share > 0 && share <= 1))
    refuse(
      "A quantile's share is above 0% and at most 100%.",
      cursor.since(from),
      "For example, `quantile(90%, level)`.",
    );
  cursor.need(/,/y, "`,`", "For example, `quantile(90%, level)`.");
  return share;
}

function parseHorizon(cursor: Cursor): Question["horizon"] | undefined {
  if (cursor.takeWord("ever")) return "ever";
  if (!cursor.takeWord("after")) return undefined;
  const from = cursor.start();
  const lives = Number(cursor.need(/\d+(?:\.\d+)?/y, "a number of lives"));
  if (!Number.isInteger(lives)) refuse("Lives are counted in whole numbers.", cursor.since(from));
  if (lives > LIMITS.lives)
    refuse(`The limit is ${grouped(LIMITS.lives)} lives.`, cursor.since(from), "Use `ever` for the long run.");
  cursor.take(/(?:lives|life|adventures?)\b/iy);
  return lives;
}

export function parseChange(cursor: Cursor): Change {
  const name = cursor.name("a variant, or a setting and its value");
  return cursor.sees(/=/y) ? { name, value: parseValue(cursor) } : { name };
}

/** `5/6`, `59.5%`, `-2.5` or `1e-6`. */
function parseFigure(cursor: Cursor, isChance: boolean): number {
  const from = cursor.start();
  const sign = cursor.take(MINUS) ? -1 : 1;
  const number = () =>
    Number(cursor.need(/(?:\d*\.\d+|\d+)(?:e[-+]?\d+)?/iy, "a number, such as `5/6`, `59.5%` or `2.5`"));
  let value = sign * number();
  if (cursor.take(/[/÷]/y)) value /= number();
  if (!Number.isFinite(value)) refuse("This is not a number that can be compared.", cursor.since(from));
  if (!cursor.take(/%/y)) return value;
  if (!isChance)
    refuse("`%` is for chances only.", cursor.since(from), "Leave the `%` out: a margin is an absolute amount.");
  return value / 100;
}

function parseClaim(cursor: Cursor, isChance: boolean): Claim {
  const from = cursor.start();
  const text = () => textAt(cursor.since(from));
  const figure = () => {
    const start = cursor.start();
    const value = parseFigure(cursor, isChance);
    if (isChance && (value < 0 || value > 1))
      refuse(
        "A chance lies between 0 and 1.",
        cursor.since(start),
        value > 1 ? `Did you mean \`${value}%\`?` : undefined,
      );
    return value;
  };
  for (const kind of ["under", "over"] as const)
    if (cursor.takeWord(kind)) return { kind, value: figure(), text: text() };
  if (cursor.takeWord("between")) {
    const low = figure();
    cursor.needWord("and");
    const high = figure();
    if (low > high) refuse("This range runs backwards.", cursor.since(from), "Put the lower number first.");
    return { kind: "between", low, high, text: text() };
  }
  const value = figure();
  const within = cursor.takeWord("within") ? figure() : undefined;
  if (within !== undefined && within < 0) refuse("A margin cannot be negative.", cursor.since(from));
  return { kind: "is", value, within, text: text() };
}

export function parseExpectation(cursor: Cursor): Expectation {
  const from = cursor.start();
  const question = parseQuestion(cursor);
  if (question.statistic === "distribution")
    refuse(
      "A claim is about one number, not a whole distribution.",
      cursor.since(from),
      "Claim a `chance`, `mean` or `median`.",
    );
  cursor.needWord("is", "For example, `chance(zombie) is 1/6`.");
  return { question, claim: parseClaim(cursor, question.statistic === "chance"), place: cursor.since(from) };
}
