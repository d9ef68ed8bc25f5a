import type { Answer, Outcome } from "../answer/answer.js";
import { countsEveryone } from "../lower/lowered-question.js";
import { printable } from "../text/escape.js";
import { sayLives, termsFor, uncapital } from "../text/words.js";
import { intervalOf, outcomesIn, plainInterval, sayOutcome, sayValue, UNFINISHED, namedValues } from "./answers.js";
import { remarksOf } from "./causes.js";
import { sayAnswer, sayCounted, sayInterval, sayMethod, sayWorth } from "./numbers.js";
import { tableAsText } from "./table.js";

// Answers as a terminal shows them, with bars.

const MOST_BARS = 60;
const BAR_WIDTH = 40;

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

/** A bar as long as this share of the greatest. */
function barOf(share: number): string {
  const eighths = Math.round(8 * BAR_WIDTH * Math.max(0, share || 0));
  return "█".repeat(eighths >> 3) + " ▏▎▍▌▋▊▉"[eighths & 7];
}

/** A line for each row: its label, its chance, its interval or its fraction, and a bar. */
export function barLines(rows: { label: string; outcome: Outcome }[], isSimulated: boolean): string[] {
  const tallest = Math.max(...rows.map(({ outcome }) => outcome.chance));
  const cells = rows.map(({ label, outcome }) => [
    label,
    sayOutcome(outcome),
    isSimulated ? `(${sayInterval(outcome, true)})` : (outcome.fraction ?? ""),
    barOf(outcome.chance / tallest),
  ]);
  return tableAsText({ head: ["", "", "", ""], rows: cells, right: [true, true, false, false] }).split("\n");
}

export function bars(answer: Answer): string[] {
  const values = namedValues(answer);
  const rest = outcomesIn(answer).slice(values.length);
  const rows = [...barRows(values, !answer.unfinished), ...rest.map((outcome) => ({ label: UNFINISHED, outcome }))];
  return barLines(rows, answer.method === "simulated");
}

const titleOf = (question: string, { label, name }: Answer) =>
  question + (label && label !== name ? `   ${label}` : "");

/** A title, with its lines indented under it. */
export const blockOf = (title: string, lines: string[]): string =>
  [title, ...lines.map((line) => `  ${line}`)].map(printable).join("\n");

const closingOf = (answer: Answer) => `Counts ${sayCounted(answer)}; ${sayMethod(answer)}.`;

/** The answers to `after A..B`, a line each. */
export function rangeAsText(question: string, answers: Answer[]): string {
  const last = answers.at(-1)!;
  if (last.statistic === "distribution") return answers.map(answerAsText).join("\n\n");
  const tallest = answers.reduce((most, { value }) => Math.max(most, value ?? 0), 0);
  const rows = answers.map((answer) => [
    sayLives(Number(answer.after), termsFor(answer)),
    sayWorth(answer, answer.statistic === "chance"),
    intervalOf(answer) ? `(${intervalOf(answer)})` : "",
    barOf((answer.value ?? 0) / tallest),
  ]);
  const lines = tableAsText({ head: ["", "", "", ""], rows, right: [false, true, false, false] }).split("\n");
  const closing = countsEveryone(last.population) ? closingOf(last) : `In the last row: ${uncapital(closingOf(last))}`;
  return blockOf(titleOf(question, last), [...lines, ...new Set(answers.flatMap(remarksOf)), closing]);
}

/** For a terminal: the question, then its answer and how it was found. */
export function answerAsText(answer: Answer): string {
  const { fraction } = answer;
  const interval = intervalOf(answer);
  const aside = interval
    ? `  (${plainInterval(answer) && "95% interval "}${interval})`
    : fraction?.includes("/")
      ? `  (${fraction})`
      : "";
  const lines = outcomesIn(answer).length > 0 ? bars(answer) : [sayAnswer(answer) + aside];
  return blockOf(titleOf(answer.question, answer), [...lines, ...remarksOf(answer), closingOf(answer)]);
}
