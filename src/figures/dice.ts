import { answerOfDice, sayRolled, type WordedDice } from "../output/dice.js";
import { sayNumber } from "../output/numbers.js";
import { capital, listing } from "../text/words.js";
import { answersFigure, type Cumulative } from "./answers.js";
import type { Figure } from "./figure.js";

/** One chart of several expressions. */
export function diceFigure(all: WordedDice[], options: Cumulative = {}): Figure {
  const curves = all.map((one) => ({ label: one.expression, answers: [answerOfDice(one)] }));
  const heading = {
    id: "dice",
    title: listing(all.map(({ expression }) => expression)),
    subject: "Result",
    seriesLabel: "Roll",
  };
  const figure = answersFigure(curves, heading, options);
  const rolled = all.find(({ method }) => method === "simulated");
  const means = all
    .filter(({ isTruth, mean }) => !isTruth && mean !== null)
    .map(({ mean }) => sayNumber(mean!, 0, rolled ? 3 : 4));
  const drawn = figure.series[0]!.points.length;
  const isTrimmed = figure.kind === "lines" && all.some(({ distribution }) => distribution.length > drawn);
  return {
    ...figure,
    subtitle: means.length === all.length ? `On average ${listing(means)}` : undefined,
    note:
      (rolled ? `${capital(sayRolled(rolled))}; intervals are 95%.` : "Solved exactly.") +
      (isTrimmed ? " Not every value is drawn." : ""),
    series: figure.series.map((series, at) => ({ ...series, label: all[at]!.expression })),
  };
}
