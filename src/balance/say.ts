import { showDiagnostic } from "../language/diagnostic.js";
import { grouped } from "../language/limits.js";
import { quote } from "../language/words.js";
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
} from "../output/answers.js";
import { sayLives } from "../output/glance.js";
import type { Table } from "../output/table.js";
import type { Answer } from "../questions/answer.js";
import { sayCounted, sayFigure, sayMethod, sayPercent, sayRatio } from "../questions/say.js";
import { saySettings, type SettingsOf } from "./axes.js";
import type { LintFinding } from "./lint/finding.js";
import type { Sweep } from "./sweep.js";
import type { Tuning } from "./tune.js";

// The balancing tools' results, in words and tables.

export const counting = (count: number, thing: string, things = `${thing}s`): string =>
  `${grouped(count)} ${count === 1 ? thing : things}`;

const MOST_COLUMNS = 24;

/** Every value in any of the distributions, numbers in rising order. */
export const outcomesOf = (answers: Answer[]): (number | string)[] =>
  [...new Set(answers.flatMap((answer) => outcomesIn(answer).map(({ value }) => value)))].toSorted(
    (a, b) => Number(a) - Number(b) || 0,
  );

/** Two settings, or a distribution, make a grid; otherwise there is a row for each cell. */
export function sweepTable({ axes, answers, question }: Sweep): Table {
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
    answer.reason ?? answer.note ?? "",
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
  const counted = new Set(answers.map(sayCounted)).size === 1 ? sayCounted(answers[0]!) : answers[0]!.counted;
  return `Counts ${counted}; ${[...new Set(answers.map(sayMethod))].slice(0, 3).join(", or ")}${answers.some(({ assumed }) => assumed) ? `, ${ASSUMING}` : ""}.`;
}

export function tuningTable({ axes, candidates }: Tuning): Table {
  const cell = (answer: Answer) => answerCell(answer) + (intervalOf(answer) && ` (${intervalOf(answer)})`);
  const isMixed = candidates.some(({ met }) => !met);
  const rows = candidates.map(({ settings, answers, met }) => [
    ...Object.values(settings),
    ...answers.map(cell),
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
      ? `Picked by simulation, then confirmed on fresh dice: ${grouped(rolled.souls!)} souls, seed ${confirmedWith}, with 95% intervals.`
      : "The figures are exact.",
    ...skipped.slice(0, 5).map(({ settings, diagnostic }) => `Skipped ${saySettings(settings)}: ${diagnostic.message}`),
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

const MOST_ROLLS = 40;

function sayRolls(rolls: NonNullable<LintFinding["rolls"]>): string {
  if (rolls.length === 0) return "It needs no roll.";
  const told = rolls.slice(-MOST_ROLLS).map(({ life, dice, line, result }, index, shown) => {
    const opening =
      life === shown[index - 1]?.life ? "," : `${index > 0 ? ";" : ""} ${life > 0 ? `life ${life}` : "setting up"}:`;
    return `${opening} ${dice} rolls ${result} (line ${line})`;
  });
  return `Rolls that get there${rolls.length > MOST_ROLLS ? ", the last of many" : ""}:${told.join("")}.`;
}

/** The sentences that follow a finding's message. `cases` is how many were tried. */
export function findingDetails({ chance, rolls, cases: found, basis, kind }: LintFinding, cases: number): string[] {
  const others = found.filter(Boolean);
  const list = `${others.slice(0, 4).join("; ")}${others.length > 4 ? `; and ${others.length - 4} more` : ""}`;
  const ratio = chance && sayRatio(chance.value);
  return [
    ...(found.length > 0 && !found.includes("") ? [`Only with ${list}.`] : []),
    ...(found.includes("") && others.length > 0 && kind === "error"
      ? [found.length === cases ? "Also under every variant and listed setting." : `Also with ${list}.`]
      : []),
    ...(chance
      ? [
          `A soul hits it ${chance.within === "ever" ? "sooner or later" : `within ${sayLives(chance.within)}`} with chance ${sayPercent(chance.value)}${ratio ? `, ${ratio}` : ""}${found[0] ? ` (with ${found[0]})` : ""}.`,
        ]
      : []),
    ...(rolls ? [sayRolls(rolls)] : []),
    basis === "proved" ? "Proved." : "Sampled, not proved.",
  ];
}

export function findingAsText(finding: LintFinding, cases: number): string {
  return [showDiagnostic(finding, finding.severity), ...findingDetails(finding, cases).map((line) => `  ${line}`)].join(
    "\n",
  );
}
