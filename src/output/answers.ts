import type { Answer, Outcome } from "../answer/answer.js";
import type { PartyFigure } from "../system/catalogue.js";
import { termsOf } from "../text/words.js";
import { noteOf, reasonOf, remarksOf } from "./causes.js";
import {
  sayAnswer,
  sayCounted,
  sayFigure,
  sayInterval,
  sayMethod,
  sayNumber,
  sayPlay,
  sayPopulation,
  voiceOf,
} from "./numbers.js";
import { sayListPart, sayOfParty } from "./subjects.js";
import { type Cell, checkRows, type Table } from "./table.js";

/** An answer as the library and the JSON give it, with its data also in words. */
export interface WordedAnswer extends Answer {
  /** Why there is no value. */
  reason?: string;
  /** Something that the reader should know about the value. */
  note?: string;
  /** Who was counted. */
  counted: string;
}

export function wordAnswer<T extends Answer>(answer: T): T & WordedAnswer {
  const reason = reasonOf(answer);
  const note = noteOf(answer);
  const { label, aspect } = answer;
  return {
    ...answer,
    ...(aspect && { label: label + sayListPart(aspect) }),
    ...(answer.kind === "party" && { label: sayOfParty(answer.name as PartyFigure, termsOf(voiceOf(answer))) }),
    ...(reason && { reason }),
    ...(note && { note }),
    counted: sayPopulation(answer),
  };
}

export const ASSUMING = "assuming no rare extreme was missed";
export const UNFINISHED = "not ended";

export function plainInterval({ value, low, high, method, statistic }: Answer): string {
  if (method === "exact" || typeof value !== "number" || low === undefined || high === undefined || low === high)
    return "";
  const isWhole =
    (statistic === "median" || statistic === "quantile") && Number.isInteger(low) && Number.isInteger(high);
  return isWhole ? `${sayNumber(low)} to ${sayNumber(high)}` : sayInterval({ low, high }, statistic === "chance");
}

/** The 95% interval, where there is one to add to the figure, and anything that it assumes. */
export const intervalOf = (answer: Answer): string =>
  [plainInterval(answer), answer.assumed && ASSUMING].filter(Boolean).join(", ");

/** A distribution's values, with true and false in words. */
export const namedValues = ({ distribution = [], isTruth }: Answer): Outcome[] =>
  isTruth ? distribution.map((one) => ({ ...one, value: one.value ? "yes" : "no" })) : distribution;

/** The same, and then the souls that had not ended when the run stopped. */
export const outcomesIn = (answer: Answer): Outcome[] =>
  answer.unfinished ? [...namedValues(answer), { value: UNFINISHED, ...answer.unfinished }] : namedValues(answer);

export const sayOutcome = ({ chance, low, high }: Outcome): string => sayFigure({ value: chance, low, high }, true);
export const sayValue = (value: Outcome["value"]): string => (typeof value === "number" ? sayNumber(value) : value);

/** The answer in one cell. A distribution gives its likeliest values. */
export function answerCell(answer: Answer): string {
  if (!answer.distribution) return sayAnswer(answer);
  const likeliest = outcomesIn(answer).toSorted((a, b) => b.chance - a.chance);
  return (
    likeliest
      .slice(0, 6)
      .map((outcome) => `${sayValue(outcome.value)}: ${sayOutcome(outcome)}`)
      .join(", ") + (likeliest.length > 6 ? ", ..." : "")
  );
}

export const checkValues = (answers: Answer[]): void =>
  checkRows(answers.reduce((rows, { distribution }) => rows + (distribution?.length ?? 1), 0));

/** For people: a row for each answer, or for each value of a distribution. */
export function answersTable(answers: Answer[], heading = (answer: Answer) => answer.question): Table {
  checkValues(answers);
  const rows = answers.flatMap((answer) => {
    const rest = [sayCounted(answer), sayMethod(answer), remarksOf(answer).join(" ")];
    if (!answer.distribution)
      return [[heading(answer), sayAnswer(answer), intervalOf(answer), answer.fraction ?? "", ...rest]];
    return outcomesIn(answer).map((outcome) => {
      const interval = answer.method === "exact" ? "" : sayInterval(outcome, true);
      return [
        `${heading(answer)}: ${sayValue(outcome.value)}`,
        sayOutcome(outcome),
        interval,
        outcome.fraction ?? "",
        ...rest,
      ];
    });
  });
  return withoutEmptyColumns({
    head: ["Question", "Answer", "95% interval", "Fraction", "Counted", "Method", "Note"],
    rows,
  });
}

export function withoutEmptyColumns({ head, rows }: Table): Table {
  const isUsed = head.map((_, column) => rows.some((row) => row[column] !== ""));
  const keep = <T>(cells: T[]) => cells.filter((_, column) => isUsed[column]);
  return { head: keep(head), rows: rows.map(keep) };
}

export const DATA_HEAD = [
  "question",
  "label",
  "outcome",
  "value",
  "low",
  "high",
  "fraction",
  "counted",
  "share",
  "method",
  "souls",
  "seed",
  "note",
];

/** For spreadsheets: every digit, under `DATA_HEAD`. */
export function dataRows(answer: Answer): Cell[][] {
  const rest = [
    sayPopulation(answer),
    answer.share,
    answer.method,
    answer.souls,
    answer.seed,
    [...remarksOf(answer), ...(answer.play ? [`Worked out${sayPlay(answer).slice(1)}.`] : [])].join(" "),
  ];
  const figures = (answer.distribution && outcomesIn({ ...answer, isTruth: undefined }))?.map(
    ({ value, chance, low, high, fraction }) => [value, chance, low, high, fraction],
  ) ?? [["", answer.value, answer.low, answer.high, answer.fraction]];
  return figures.map((cells) => [answer.question, answer.label, ...cells, ...rest].map((cell) => cell ?? ""));
}

export function answersData(answers: Answer[]): Table {
  checkValues(answers);
  return { head: DATA_HEAD, rows: answers.flatMap(dataRows) };
}
