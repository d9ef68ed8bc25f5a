import { refuse } from "../language/diagnostic.js";
import { outcomesIn } from "../output/answers.js";
import type { WordedComparison } from "../output/moves.js";
import { sayPopulation } from "../output/numbers.js";
import { outcomesOf } from "../output/tuning.js";
import { capital, sayLives, termsOf } from "../text/words.js";
import { asValue, isWholeNumber, printSettings, type SettingsOf } from "../tune/axes.js";
import type { Sweep } from "../tune/sweep.js";
import { type Figure, pointOf } from "./figure.js";
import { noteOn, sayHow } from "./note.js";

const MOST_LINES = 6;
const MOST_MOVES = 16;

/** Lines along the first setting; a heat map if there would be too many. */
export function sweepFigure({ question, axes, answers }: Sweep): Figure {
  const [along, ...others] = axes as [Sweep["axes"][number], ...Sweep["axes"]];
  const [first] = answers;
  const common = {
    id: "sweep",
    title: `${first!.label ?? question}, by ${axes.map(({ label }) => label.replace(/^\p{Lu}(?=\p{Ll}{2})/u, (letter) => letter.toLowerCase())).join(" and ")}`,
    subtitle: first!.label && question,
    note: noteOn(answers, sayPopulation(first!)),
    xLabel: along.label,
  };
  const xAt = (row: number) => asValue(along.values[row]!);
  if (first!.statistic === "distribution") {
    if (others.length > 0) refuse("A distribution can be drawn over one setting only.");
    const series = outcomesOf(answers).map((value) => ({
      label: String(value),
      points: answers.map((answer, row) => ({
        x: xAt(row),
        value: answer.distribution ? (outcomesIn(answer).find((one) => one.value === value)?.chance ?? 0) : null,
      })),
    }));
    return {
      ...common,
      kind: "heat",
      unit: "chance",
      valueLabel: "Chance",
      seriesLabel: first!.label ?? "Value",
      series,
    };
  }

  const count = answers.length / along.values.length;
  const isHeat = count > MOST_LINES;
  const labelOf = (settings: SettingsOf) =>
    isHeat && others.length === 1
      ? String(settings[others[0]!.name])
      : printSettings(Object.fromEntries(others.map(({ name }) => [name, settings[name]!]))) ||
        (first!.label ?? question);
  const series = answers.slice(0, count).map(({ settings }, column) => ({
    label: labelOf(settings),
    points: along.values.map((_value, row) => pointOf(xAt(row), answers[row * count + column]!)),
  }));
  const isOrdered = along.values.every(isWholeNumber);
  const isChance = first!.statistic === "chance";
  return {
    ...common,
    kind: isHeat ? "heat" : isOrdered ? "lines" : "dots",
    unit: isChance ? "chance" : "number",
    valueLabel: isChance ? "Chance" : capital(first!.statistic),
    seriesLabel: others.map(({ label }) => label).join(", ") || undefined,
    series,
  };
}

/** The chances that moved most, in each system; the means, if no chance moved. */
export function comparisonFigure(comparisons: WordedComparison[]): Figure {
  const { from, lives } = comparisons[0]!;
  const all = comparisons.flatMap(({ moves }) => moves).toSorted((a, b) => b.size - a.size);
  const chances = all.filter(({ measure }) => measure === "chance");
  const pool = chances.length > 0 || all.length === 0 ? chances : all;
  const rows = [...new Map(pool.toReversed().map((move) => [move.question, move])).values()].toSorted(
    (a, b) => b.size - a.size,
  );
  const shown = rows.slice(0, MOST_MOVES);
  const series = [
    { label: from, points: shown.map(({ label, answers }) => pointOf(label, answers[0])) },
    ...comparisons.map(({ to, moves }) => ({
      label: to,
      points: shown.flatMap(({ label, question }) =>
        moves.filter((move) => move.question === question).map(({ answers }) => pointOf(label, answers[1])),
      ),
    })),
  ];
  const isChance = pool === chances;
  const left = [
    ...(comparisons.length > 1 ? ["A system has a dot only where it differs from the first."] : []),
    ...(rows.length > shown.length ? [`${rows.length - shown.length} smaller moves are left out.`] : []),
  ];
  return {
    kind: "dots",
    id: "comparison",
    title: `${all.length > 0 ? "What moves" : "Nothing moves"} from ${from} to ${comparisons.map(({ to }) => to).join(", ")}`,
    subtitle: `${isChance ? "Chances" : "Means"} after ${sayLives(lives, termsOf(comparisons[0]!))}, the biggest move first`,
    note: [
      `Fates and marks count all ${termsOf(comparisons[0]!).souls}, states the living, and records those that made them.`,
      sayHow(shown.flatMap(({ answers }) => answers)),
      ...left,
    ].join(" "),
    xLabel: "What moved",
    valueLabel: isChance ? "Chance" : "Mean",
    unit: isChance ? "chance" : "number",
    series,
  };
}
