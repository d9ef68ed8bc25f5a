import type { TradePoint } from "../answer/play/trade-off.js";
import type { Question } from "../language/syntax.js";
import { questionIn, sayAim, sayAsked, sayHorizon } from "../output/describe.js";
import type { WordedTradeOff } from "../output/play.js";
import { capital, termsOf } from "../text/words.js";
import type { Figure } from "./figure.js";

/** The first aim upright, against the second. */
export function tradeOffFigure(tradeOff: WordedTradeOff): Figure {
  const { units, usual, curve, isComplete } = tradeOff;
  const [aim, against] = [questionIn(tradeOff.aim), questionIn(tradeOff.against)];
  const axisOf = (one: Question) =>
    `${sayAsked({ ...one, seeks: undefined }, tradeOff)}, ${sayHorizon(one.horizon, termsOf(tradeOff))}`;
  const isPercent = units.against === "chance";
  const pointOf = (point: TradePoint) => ({
    x: Number(((isPercent ? 100 : 1) * point.against).toPrecision(6)),
    value: point.aim,
  });
  return {
    kind: "lines",
    id: "trade-off",
    title: "What one aim costs in the other",
    subtitle: capital(`${sayAim(aim, tradeOff)}, against ${sayAim(against, tradeOff)}`),
    note: `Counts all ${termsOf(tradeOff).souls}. Each point is solved exactly. ${isComplete ? "No way of playing beats the line in both." : "Between the points, best play may do a little better than the line."}`,
    xLabel: axisOf(against) + (isPercent ? " (%)" : ""),
    valueLabel: axisOf(aim),
    unit: units.aim,
    series: [
      { label: "Best play", points: curve.map(pointOf).toSorted((a, b) => a.x - b.x) },
      { label: "Usual play", points: [pointOf(usual)] },
    ],
  };
}
