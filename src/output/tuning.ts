import type { Answer } from "../answer/answer.js";
import { quote } from "../language/words.js";
import { upTo } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { counting, termsFor } from "../text/words.js";
import { printSettings, type SettingsOf } from "../tune/axes.js";
import type { Sweep } from "../tune/sweep.js";
import type { Candidate, Tuning } from "../tune/tune.js";
import {
  answerCell,
  ASSUMING,
  checkValues,
  DATA_HEAD,
  dataRows,
  intervalOf,
  outcomesIn,
  sayOutcome,
  sayValue,
  withoutEmptyColumns,
  wordAnswer,
  type WordedAnswer,
} from "./answers.js";
import { remarksOf } from "./causes.js";
import { sayCounted, sayFigure, sayMethod, sayPlay, sayPopulation } from "./numbers.js";
import type { Table } from "./table.js";

// The results of `sweep` and `tune`, in words and tables.

/** A sweep as the library and the JSON give it. */
export interface WordedSweep extends Sweep {
  /** The rules' title, and what was changed in them. */
  system: string;
  answers: (WordedAnswer & { settings: SettingsOf })[];
}

export interface WordedCandidate extends Candidate {
  answers: WordedAnswer[];
}

export interface WordedTuning extends Tuning {
  candidates: WordedCandidate[];
}

export const wordSweep = (sweep: Sweep, system: string): WordedSweep => ({
  ...sweep,
  system,
  answers: sweep.answers.map(wordAnswer),
});

export const wordTuning = (tuning: Tuning): WordedTuning => ({
  ...tuning,
  candidates: tuning.candidates.map((candidate) => ({ ...candidate, answers: candidate.answers.map(wordAnswer) })),
});

const MOST_COLUMNS = 24;

/** Every value in any of the distributions, numbers in rising order. */
export const outcomesOf = (answers: Answer[]): (number | string)[] =>
  [...new Set(answers.flatMap((answer) => outcomesIn(answer).map(({ value }) => value)))].toSorted(
    (a, b) => Number(a) - Number(b) || 0,
  );

const cellOf = (answer: Answer) => answerCell(answer) + (intervalOf(answer) && ` (${intervalOf(answer)})`);

/** A row for each combination, and a column for each question. */
function sideBySide({ axes, answers, questions }: Sweep): Table {
  const rows = upTo(answers.length / questions.length).map((row) => {
    const own = answers.slice(row * questions.length, (row + 1) * questions.length);
    return [...Object.values(own[0]!.settings), ...own.map(cellOf)];
  });
  return { head: [...axes.map(({ name }) => name), ...questions], rows };
}

/** Two settings, or a distribution, make a grid; otherwise there is a row for each cell. */
export function sweepTable(sweep: Sweep): Table {
  const { axes, answers, question, questions } = sweep;
  if (questions.length > 1) return sideBySide(sweep);
  const [down, across] = axes;
  if (axes.length === 2 && across!.values.length <= MOST_COLUMNS && !answers.some(({ distribution }) => distribution)) {
    const width = across!.values.length;
    const cells = (row: number) =>
      answers.slice(row * width, (row + 1) * width).map((answer) => sayFigure(answer, answer.statistic === "chance"));
    const head = [`${down!.name} \\ ${across!.name}`, ...across!.values];
    return { head, rows: down!.values.map((value, row) => [value, ...cells(row)]), right: head.map(() => true) };
  }
  const outcomes = outcomesOf(answers);
  if (outcomes.length > 0 && outcomes.length <= MOST_COLUMNS) {
    const cell = (answer: Answer, value: string | number) =>
      outcomesIn(answer)
        .filter((one) => one.value === value)
        .map(sayOutcome)[0] ?? "";
    const head = [...axes.map(({ name }) => name), ...outcomes.map(sayValue)];
    return {
      head,
      rows: answers.map((answer) => [
        ...Object.values(answer.settings),
        ...outcomes.map((value) => cell(answer, value)),
      ]),
    };
  }
  const varies = (say: (answer: Answer) => string) => (new Set(answers.map(say)).size > 1 ? say : () => "");
  const [counted, method] = [varies(sayCounted), varies((answer) => answer.method)];
  const rows = answers.map((answer) => [
    ...Object.values(answer.settings),
    answerCell(answer),
    intervalOf(answer),
    counted(answer),
    method(answer),
    remarksOf(answer)[0] ?? "",
  ]);
  return withoutEmptyColumns({
    head: [...axes.map(({ name }) => name), question, "95% interval", "Counted", "Method", "Note"],
    rows,
  });
}

/** Every digit, for a spreadsheet. */
export function settingsData(answers: (Answer & { settings: SettingsOf })[]): Table {
  checkValues(answers);
  const rows = answers.flatMap((answer) => dataRows(answer).map((row) => [...Object.values(answer.settings), ...row]));
  return { head: [...Object.keys(answers[0]?.settings ?? {}), ...DATA_HEAD], rows };
}

export function sweepNote({ answers }: Sweep): string {
  const counted =
    new Set(answers.map(sayCounted)).size === 1
      ? sayCounted(answers[0]!)
      : [...new Set(answers.map(sayPopulation))].slice(0, 3).join(", or ");
  return `Counts ${counted}; ${[...new Set(answers.map(sayMethod))].slice(0, 3).join(", or ")}${answers.some(({ assumed }) => assumed) ? `, ${ASSUMING}` : ""}.`;
}

export function tuningTable({ axes, candidates }: Tuning): Table {
  const isMixed = candidates.some(({ met }) => !met);
  const rows = candidates.map(({ settings, answers, met }) => [
    ...Object.values(settings),
    ...answers.map(cellOf),
    isMixed ? (met ? "yes" : "no") : "",
  ]);
  return withoutEmptyColumns({
    head: [
      ...axes.map(({ name }) => name),
      ...candidates[0]!.answers.map(({ question }) => question),
      "Meets the goals",
    ],
    rows,
  });
}

/** How the search went, a sentence each. */
export function tuningNotes({ candidates, tried, space, skipped, confirmedWith }: Tuning): string[] {
  const answers = candidates.flatMap((candidate) => candidate.answers);
  const rolled = answers.find(({ method }) => method === "simulated");
  const all = space < 1e15 ? grouped(space) : space.toExponential(1);
  return [
    ...(candidates[0]!.met
      ? []
      : [`No setting ${tried < space ? "that was tried " : ""}meets the goals. These are the nearest.`]),
    tried < space
      ? `The search was not complete: it tried ${grouped(tried)} of ${all} combinations, so a better one may exist.`
      : `Tried all ${counting(space, "combination")}.`,
    rolled
      ? `Picked by simulation, then confirmed on fresh dice: ${grouped(rolled.souls!)} ${termsFor(rolled).trials}, seed ${confirmedWith}, with 95% intervals.`
      : "The figures are exact.",
    ...new Set(
      answers.flatMap((answer) => (answer.play ? [`\`${answer.question}\` is${sayPlay(answer).slice(1)}.`] : [])),
    ),
    ...skipped
      .slice(0, 5)
      .map(({ settings, diagnostic }) => `Skipped ${printSettings(settings)}: ${diagnostic.message}`),
    ...(skipped.length > 5 ? [`Skipped ${grouped(skipped.length - 5)} more under which the rules are faulty.`] : []),
  ];
}

/** The best candidate as a `variant` to paste. `taken` are the variants that exist; `earlier` the settings already changed. */
export function tunedVariant({ goals, candidates }: Tuning, taken: string[] = [], earlier: SettingsOf = {}): string {
  let name = "tuned";
  for (let count = 2; taken.some((one) => one.toLowerCase() === name); count++) name = `tuned_${count}`;
  const lines = Object.entries({ ...earlier, ...candidates[0]!.settings }).map(
    ([setting, value]) => `  ${setting} = ${value}`,
  );
  return [`variant ${name} ${quote(`Tuned for ${goals.join(" and ")}`)}:`, ...lines].join("\n");
}
