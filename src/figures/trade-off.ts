import type { TradePoint } from "../answer/play/trade-off.js";
import type { WordedTradeOff } from "../output/play.js";
import type { Figure } from "./figure.js";

/** The first aim upright, against the second. */
export function tradeOffFigure({ aim, against, asked, units, usual, curve, isComplete }: WordedTradeOff): Figure {
  const isPercent = units.against === "chance";
  const pointOf = (point: TradePoint) => ({
    x: Number(((isPercent ? 100 : 1) * point.against).toPrecision(6)),
    value: point.aim,
  });
  return {
    kind: "lines",
    id: "trade-off",
    title: "What one aim costs in the other",
    subtitle: `${aim}, against ${against}`,
    note: `Counts all souls. Each point is solved exactly. ${isComplete ? "No way of playing beats the line in both." : "Between the points, best play may do a little better than the line."}`,
    xLabel: asked.against + (isPercent ? " (%)" : ""),
    valueLabel: asked.aim,
    unit: units.aim,
    series: [
      { label: "Best play", points: curve.map(pointOf).toSorted((a, b) => a.x - b.x) },
      { label: "Usual play", points: [pointOf(usual)] },
    ],
  };
}
