import { numberOf, operationOf } from "../../language/build-question.js";
import { refuse } from "../../language/diagnostic.js";
import type { Expression, Question } from "../../language/syntax.js";
import { playedAsUsual } from "../../play/objective.js";
import { type Played, playedFor, signOf, solveAim } from "../../play/played.js";
import { lowerSystem, type System } from "../../system/system.js";
import { worthUnder } from "./worth.js";

// The pairs of values that no way of playing beats in both form a convex curve. Each corner is the best play for some weighted
// sum of the two, and the line through two corners gives the weights that find one between them (Aneja and Nair, 1979).

const MOST_CORNERS = 12;
/** At each end, the other aim only breaks ties. */
const SLIGHT = 1e-7;

export interface TradePoint {
  aim: number;
  against: number;
}

export interface TradeOff {
  aim: Question;
  against: Question;
  usual: TradePoint;
  /** From the best for `aim` to the best for `against`. A player reaches any point between two by picking one of them at random. */
  curve: TradePoint[];
  /** Whether those are all the corners. If not, the true curve bulges a little beyond the lines between them. */
  isComplete: boolean;
}

function weighted(aim: Question, weight: number): Expression {
  const { subject, statistic } = aim;
  const size: Expression = { kind: "decimal", digits: weight.toFixed(15), place: subject.place };
  const term = operationOf(size, "*", statistic === "chance" ? operationOf(subject, "!=", numberOf(0)) : subject);
  return operationOf(numberOf(0), signOf(aim) > 0 ? "+" : "-", term);
}

/** What one aim costs in another. */
export function tradeOff(system: System, aim: Question, against: Question): TradeOff {
  if (aim.horizon !== against.horizon)
    refuse(
      "The two aims must look equally far ahead.",
      undefined,
      `End both with \`${aim.horizon === "ever" ? "ever" : `after ${aim.horizon}`}\`.`,
    );
  if (against.changes[0])
    refuse("Only the first aim can have a `with`, and it holds for both.", against.changes[0].name.place);
  const lowered = lowerSystem(system, aim.changes);
  const pointOf = (played: Played): TradePoint => {
    const valueOf = (one: Question) =>
      worthUnder(played, one).value ??
      refuse(
        `\`${one.text}\` is infinite, or too big to solve, under some of the ways of playing.`,
        undefined,
        "Ask about fewer lives.",
      );
    return { aim: valueOf(aim), against: valueOf(against) };
  };
  const bestFor = (first: number, second: number) => {
    const subject = operationOf(
      weighted(aim, first / (first + second)),
      "+",
      weighted(against, second / (first + second)),
    );
    const both: Question = {
      ...aim,
      text: `${aim.text}, against ${against.text}`,
      seeks: "highest",
      statistic: "mean",
      subject,
    };
    return pointOf(playedFor(lowered, both, solveAim(lowered, both)));
  };
  /** How much better `to` is than `from` in each aim. */
  const gains = (from: TradePoint, to: TradePoint) => ({
    aim: signOf(aim) * (to.aim - from.aim),
    against: signOf(against) * (to.against - from.against),
  });
  const areaOf = ([from, to]: TradePoint[]) => -gains(from!, to!).aim * gains(from!, to!).against;

  const usual = pointOf({ ...lowered, program: playedAsUsual(lowered) });
  const ends = [bestFor(1, SLIGHT), bestFor(SLIGHT, 1)] as [TradePoint, TradePoint];
  const isApart = (key: keyof TradePoint) => Math.abs(ends[0][key] - ends[1][key]) > 1e-9 * Math.abs(ends[0][key]);
  if (!isApart("aim") || !isApart("against"))
    return { aim, against, usual, curve: [ends[isApart("against") ? 1 : 0]], isComplete: true };
  const curve = [...ends];
  const gaps = [ends];
  while (gaps.length > 0 && curve.length < MOST_CORNERS) {
    const [from, to] = gaps.sort((a, b) => areaOf(a) - areaOf(b)).pop()!;
    const along = gains(from, to);
    const found = bestFor(along.against, -along.aim);
    const beyond = gains(from, found);
    if (!(along.against * beyond.aim - along.aim * beyond.against > 1e-9 * areaOf(ends))) continue;
    curve.splice(curve.indexOf(to), 0, found);
    gaps.push([from, found], [found, to]);
  }
  return { aim, against, usual, curve, isComplete: gaps.length === 0 };
}
