import { grouped } from "../text/numbers.js";
import { Cursor, MINUS } from "./cursor.js";
import { didYouMean, type Place, refuse, textAt } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import { parseCommaList, parseExpression } from "./parse-expression.js";
import { parseValue } from "./parse-statement.js";
import type { Change, Question } from "./syntax.js";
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
  const question = {
    text: textAt(place),
    statistic,
    share,
    subject,
    given,
    ...(horizon ?? { horizon: 1, isBare: true }),
    changes,
  };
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
  const from = cursor.start();
  const aim = parseQuestion(cursor);
  if (aim.from !== undefined)
    refuse("Best play is for one horizon, and not a range.", cursor.since(from), `Write \`after ${aim.horizon}\`.`);
  return aim;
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

function parseHorizon(cursor: Cursor): Pick<Question, "horizon" | "from"> | undefined {
  if (cursor.takeWord("ever")) return { horizon: "ever" };
  if (!cursor.takeWord("after")) return undefined;
  const start = cursor.start();
  const first = parseLives(cursor);
  if (cursor.sees(/[-–]\s*\d|to\s+\d/iy)) cursor.expected("`..`", `Write a range as \`after ${first}..10\`.`);
  const last = cursor.take(/\.\.|…/y) ? parseLives(cursor) : undefined;
  if (last !== undefined && last < first)
    refuse("This range runs backwards.", cursor.since(start), "Put the lower number first.");
  cursor.take(/(?:lives|life|adventures?)\b/iy);
  return last === undefined ? { horizon: first } : { from: first, horizon: last };
}

function parseLives(cursor: Cursor): number {
  const from = cursor.start();
  const lives = Number(cursor.need(/\d+(?:\.\d+)?/y, "a number of lives"));
  if (!Number.isInteger(lives)) refuse("Lives are counted in whole numbers.", cursor.since(from));
  if (lives > LIMITS.lives)
    refuse(`The limit is ${grouped(LIMITS.lives)} lives.`, cursor.since(from), "Use `ever` for the long run.");
  return lives;
}

export function parseChange(cursor: Cursor): Change {
  const name = cursor.name("a variant, or a setting and its value");
  return cursor.sees(/=/y) ? { name, value: parseValue(cursor) } : { name };
}

/** `5/6`, `59.5%`, `-2.5` or `1e-6`. */
export function parseFigure(cursor: Cursor, isChance: boolean): number {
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

/** Whether a question comes next. */
export const seesQuestion = (cursor: Cursor): boolean =>
  cursor.sees(new RegExp(String.raw`(?:(?:highest|lowest)\s+)?(?:${STATISTICS.join("|")})\s*\(`, "iy")) !== undefined;
