import { refuse } from "../language/diagnostic.js";
import { outcomesIn } from "../output/answers.js";
import { questionIn, sayCode, sayName, saySetting } from "../output/describe.js";
import { titleWith } from "../output/in-force.js";
import type { WordedComparison } from "../output/moves.js";
import { sayPopulation } from "../output/numbers.js";
import { outcomesOf, type WordedSweep } from "../output/tuning.js";
import { capital, listing, sayLives, termsOf } from "../text/words.js";
import { isWholeNumber, type SettingsOf } from "../tune/axes.js";
import type { Sweep } from "../tune/sweep.js";
import { valueAxisOf } from "./answers.js";
import { type Figure, pointOf } from "./figure.js";
import { noteOn, sayHow } from "./note.js";
import { sayX } from "./numbers.js";
import { sayBy, sayQuestions, titlesOf } from "./question.js";
import { binOf } from "./system/bins.js";

const MOST_LINES = 6;
const MOST_MOVES = 16;

/** Lines along the first setting; a heat map if there would be too many. */
export function sweepFigure(sweep: WordedSweep): Figure {
  const { axes, answers } = sweep;
  const [along, ...others] = axes as [Sweep["axes"][number], ...Sweep["axes"]];
  const voice = { ...sweep, party: answers[0]!.population.of };
  const questions = sweep.questions.map(questionIn);
  const { title, subject, changes } = titlesOf(questions, voice);
  const names = axes.map(({ name }) => sayName(name, voice));
  const common = {
    id: "sweep",
    title: sayBy(title, names),
    subtitle: titleWith(sweep.system, changes),
    note: noteOn(answers, [...new Set(answers.map(sayPopulation))].slice(0, 3).join(", or ")),
    xLabel: names[0]!,
  };
  const sayValue = (value: string | number) => capital(sayCode(String(value), voice));
  const xAt = (row: number) =>
    along.values.every(isWholeNumber) ? Number(along.values[row]) : sayValue(along.values[row]!);
  const count = answers.length / along.values.length;
  if (answers.some(({ statistic }) => statistic === "distribution")) {
    if (count > 1) refuse("A distribution can be drawn over one setting only, and with no other question.");
    const series = outcomesOf(answers).map((value) => ({
      label: sayX(binOf(value).x),
      points: answers.map((answer, row) => ({
        x: xAt(row),
        value: answer.distribution ? (outcomesIn(answer).find((one) => one.value === value)?.chance ?? 0) : null,
      })),
    }));
    return { ...common, kind: "heat", unit: "chance", valueLabel: "Chance", seriesLabel: subject, series };
  }

  const isHeat = count > MOST_LINES;
  const asked = questions.length > 1 ? sayQuestions(questions, voice) : [];
  const labelOf = (settings: SettingsOf, column: number) => {
    const isBare = isHeat && others.length === 1 && asked.length === 0;
    const parts = others.map(({ name }) =>
      isBare ? sayValue(settings[name]!) : saySetting(name, settings[name]!, voice),
    );
    return [...parts, asked[column % questions.length]].filter(Boolean).join("; ") || subject;
  };
  const series = answers.slice(0, count).map(({ settings }, column) => ({
    label: labelOf(settings, column),
    points: along.values.map((_value, row) => pointOf(xAt(row), answers[row * count + column]!)),
  }));
  return {
    ...common,
    kind: isHeat ? "heat" : along.values.every(isWholeNumber) ? "lines" : "dots",
    ...valueAxisOf(answers, subject),
    seriesLabel: names.slice(1).join(", ") || undefined,
    series,
  };
}

/** The chances that moved most, in each system; the means, if no chance moved. */
export function comparisonFigure(comparisons: WordedComparison[]): Figure {
  const { lives, titles } = comparisons[0]!;
  const all = comparisons.flatMap(({ moves }) => moves).toSorted((a, b) => b.size - a.size);
  const chances = all.filter(({ measure }) => measure === "chance");
  const pool = chances.length > 0 || all.length === 0 ? chances : all;
  const rows = [...new Map(pool.toReversed().map((move) => [move.question, move])).values()].toSorted(
    (a, b) => b.size - a.size,
  );
  const shown = rows.slice(0, MOST_MOVES);
  const series = [
    { label: titles.from, points: shown.map(({ label, answers }) => pointOf(label, answers[0])) },
    ...comparisons.map(({ titles: { to }, moves }) => ({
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
    title: `${all.length > 0 ? "What moves" : "Nothing moves"} from “${titles.from}” to ${listing(comparisons.map((one) => `“${one.titles.to}”`))}`,
    subtitle: `${titles.common && `${titles.common}. `}${isChance ? "Chances" : "Means"} after ${sayLives(lives, termsOf(comparisons[0]!))}, the biggest move first`,
    note: [
      `Fates and marks count all ${termsOf(comparisons[0]!).souls}, states ${termsOf(comparisons[0]!).theLiving}, and records those that made them.`,
      sayHow(shown.flatMap(({ answers }) => answers)),
      ...left,
    ].join(" "),
    xLabel: "What moved",
    valueLabel: isChance ? "Chance" : "Mean",
    unit: isChance ? "chance" : "number",
    series,
  };
}
