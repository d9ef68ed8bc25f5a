import type { Answer, Outcome } from "../answer/answer.js";
import type { PartyFigure } from "../system/catalogue.js";
import { printable } from "../text/escape.js";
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
} from "./numbers.js";
import { OF_PARTY, sayListPart } from "./subjects.js";
import { type Cell, checkRows, type Table, tableAsText } from "./table.js";

const MOST_BARS = 60;
const BAR_WIDTH = 40;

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
    ...(answer.kind === "party" && { label: OF_PARTY[answer.name as PartyFigure] }),
    ...(reason && { reason }),
    ...(note && { note }),
    counted: sayPopulation(answer),
  };
}

export const ASSUMING = "assuming no rare extreme was missed";
const UNFINISHED = "not ended";

function plainInterval({ value, low, high, method, statistic }: Answer): string {
  if (method === "exact" || typeof value !== "number" || low === undefined || high === undefined || low === high)
    return "";
  const isWhole =
    (statistic === "median" || statistic === "quantile") && Number.isInteger(low) && Number.isInteger(high);
  return isWhole ? `${sayNumber(low)} to ${sayNumber(high)}` : sayInterval({ low, high }, statistic === "chance");
}

/** The 95% interval, where there is one to add to the figure, and anything that it assumes. */
export const intervalOf = (answer: Answer): string =>
  [plainInterval(answer), answer.assumed && ASSUMING].filter(Boolean).join(", ");

/** A distribution's values, and then the souls that had not ended when the run stopped. */
export const outcomesIn = ({ distribution = [], unfinished }: Answer): Outcome[] =>
  unfinished ? [...distribution, { value: UNFINISHED, ...unfinished }] : distribution;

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
  const figures = (answer.distribution && outcomesIn(answer))?.map(({ value, chance, low, high, fraction }) => [
    value,
    chance,
    low,
    high,
    fraction,
  ]) ?? [["", answer.value, answer.low, answer.high, answer.fraction]];
  return figures.map((cells) => [answer.question, answer.label, ...cells, ...rest].map((cell) => cell ?? ""));
}

export function answersData(answers: Answer[]): Table {
  checkValues(answers);
  return { head: DATA_HEAD, rows: answers.flatMap(dataRows) };
}

/** At most `MOST_BARS` rows: the rarest values at each end are lumped together, and then neighbours if need be. */
function barRows(outcomes: Outcome[], isWhole: boolean): { label: string; outcome: Outcome }[] {
  const lump = (some: Outcome[], label: string) => {
    const total = (key: "chance" | "low" | "high") =>
      Math.min(
        1,
        some.reduce((sum, outcome) => sum + outcome[key], 0),
      );
    return some.length === 1
      ? { label: sayValue(some[0]!.value), outcome: some[0]! }
      : { label, outcome: { value: label, chance: total("chance"), low: total("low"), high: total("high") } };
  };
  if (outcomes.length <= MOST_BARS || typeof outcomes[0]!.value === "string")
    return outcomes.map((outcome) => lump([outcome], ""));
  const tail = (ordered: Outcome[]) => {
    let sum = 0;
    return Math.max(
      1,
      ordered.findIndex(({ chance }) => (sum += chance) > 5e-4),
    );
  };
  const [first, last] = [tail(outcomes), outcomes.length - tail(outcomes.toReversed())];
  const middle = outcomes.slice(first, last);
  const size = Math.ceil(middle.length / (MOST_BARS - 2));
  const groups = Array.from({ length: Math.ceil(middle.length / size) }, (_, index) =>
    middle.slice(index * size, (index + 1) * size),
  );
  const closed = (group: Outcome[]) => lump(group, `${sayValue(group[0]!.value)} to ${sayValue(group.at(-1)!.value)}`);
  const lowest = outcomes.slice(0, first);
  const highest = outcomes.slice(last);
  // An open end would claim the souls that are not listed, too.
  return [
    isWhole ? lump(lowest, `${sayValue(lowest.at(-1)!.value)} or less`) : closed(lowest),
    ...groups.map(closed),
    isWhole ? lump(highest, `${sayValue(highest[0]!.value)} or more`) : closed(highest),
  ];
}

function bars(answer: Answer): string[] {
  const { distribution = [], unfinished, method } = answer;
  const isSimulated = method === "simulated";
  const rest = outcomesIn(answer).slice(distribution.length);
  const rows = [...barRows(distribution, !unfinished), ...rest.map((outcome) => ({ label: UNFINISHED, outcome }))];
  const tallest = Math.max(...rows.map(({ outcome }) => outcome.chance));
  const bar = (chance: number) => {
    const eighths = Math.round((8 * BAR_WIDTH * chance) / tallest);
    return "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉"[eighths & 7];
  };
  const cells = rows.map(({ label, outcome }) => [
    label,
    sayOutcome(outcome),
    isSimulated ? `(${sayInterval(outcome, true)})` : (outcome.fraction ?? ""),
    bar(outcome.chance),
  ]);
  return tableAsText({ head: ["", "", "", ""], rows: cells, right: [true, true, false, false] }).split("\n");
}

/** For a terminal: the question, then its answer and how it was found. */
export function answerAsText(answer: Answer): string {
  const { fraction, label, name } = answer;
  const interval = intervalOf(answer);
  const aside = interval
    ? `  (${plainInterval(answer) && "95% interval "}${interval})`
    : fraction?.includes("/")
      ? `  (${fraction})`
      : "";
  const lines = outcomesIn(answer).length > 0 ? bars(answer) : [sayAnswer(answer) + aside];
  const title = answer.question + (label && label !== name ? `   ${label}` : "");
  return [
    title,
    ...[...lines, ...remarksOf(answer), `Counts ${sayCounted(answer)}; ${sayMethod(answer)}.`].map(
      (line) => `  ${line}`,
    ),
  ]
    .map(printable)
    .join("\n");
}
