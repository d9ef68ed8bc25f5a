import { type Answer, BELOW_ONE, type Outcome } from "../answer/answer.js";
import type { RollOdds } from "../answer/dice.js";
import { chanceHigh, chanceLow } from "../answer/simulated/intervals.js";
import { thinned } from "../text/lists.js";
import { grouped } from "../text/numbers.js";
import { capital } from "../text/words.js";
import { sayOutcome, sayValue } from "./answers.js";
import { sayFigure, sayPercent } from "./numbers.js";
import { checkRows, type Table } from "./table.js";
import { barLines, bars, blockOf } from "./terminal.js";

/** The odds of one expression, as the library and the JSON give them. */
export interface WordedDice extends Pick<Answer, "method" | "souls" | "seed" | "isTruth" | "lumped"> {
  expression: string;
  mean: number | null;
  sd: number | null;
  /** "Mean 12.24, standard deviation 2.847; exact." */
  summary: string;
  /** `low` and `high` bound the `chance`: with 95% confidence, if it is simulated. */
  distribution: (Outcome & { atLeast: number; atMost: number })[];
}

export type Side = "atLeast" | "atMost";

const MOST_ROWS = 60;
/** In a long list, values beyond this tail are left to the other formats. */
const TAIL = 5e-5;

/** Each is added up from its own far end, so that a rare tail keeps its digits. Only the whole is certain. */
function runningTotals(chances: number[]): number[] {
  let total = 0;
  return chances.map((chance, at) => (at === chances.length - 1 ? 1 : Math.min(BELOW_ONE, (total += chance))));
}

export const sayRolled = ({ method, souls, seed }: Pick<Answer, "method" | "souls" | "seed">): string =>
  method === "exact" ? "exact" : `simulated, ${grouped(souls!)} rolls, seed ${seed}`;

export function wordDice({ expression, spread, mean, sd }: RollOdds): WordedDice {
  const { distribution = [], method, souls, seed, isTruth, lumped } = spread;
  const chances = distribution.map(({ chance }) => chance);
  const [atMost, atLeast] = [runningTotals(chances), runningTotals(chances.toReversed()).toReversed()];
  const moments = `Mean ${sayFigure(mean, false)}, standard deviation ${sayFigure(sd, false)}; `;
  return {
    expression,
    mean: mean.value ?? null,
    sd: sd.value ?? null,
    method,
    ...(method === "simulated" && { souls: souls!, seed: seed! }),
    ...(isTruth && { isTruth }),
    ...(lumped !== undefined && { lumped }),
    summary: capital(
      `${isTruth ? "" : moments}${sayRolled([spread, mean, sd].find((one) => one.method === "simulated") ?? spread)}.`,
    ),
    distribution: distribution.map((outcome, at) => ({ ...outcome, atLeast: atLeast[at]!, atMost: atMost[at]! })),
  };
}

/** The distribution as `ask` would give it. */
export const answerOfDice = (one: WordedDice): Answer => ({
  ...one,
  question: one.expression,
  statistic: "distribution",
  after: 1,
  population: { records: [] },
  share: 1,
});

function cumulativeLines({ distribution, souls }: WordedDice, side: Side): string[] {
  const common = distribution.filter(
    ({ atLeast, atMost }) => distribution.length <= MOST_ROWS || Math.min(atLeast, atMost) >= TAIL,
  );
  const rows = thinned(common, MOST_ROWS).map(({ value, [side]: chance }) => {
    const hits = Math.round(chance * (souls ?? 0));
    const [low, high] = souls ? [chanceLow(hits, souls, 0.025), chanceHigh(hits, souls, 0.025)] : [chance, chance];
    return {
      label: `${sayValue(value)} or ${side === "atLeast" ? "more" : "less"}`,
      outcome: { value, chance, low, high },
    };
  });
  return [
    ...barLines(rows, souls !== undefined),
    ...(rows.length < distribution.length ? ["Some values are left out: `--format csv` has them all."] : []),
  ];
}

export const diceAsText = (one: WordedDice, side: Side | undefined): string =>
  blockOf(one.expression, [
    ...(side && !one.isTruth ? cumulativeLines(one, side) : bars(answerOfDice(one))),
    one.summary,
  ]);

/** For people: a column for each expression. */
export function diceTable(all: WordedDice[], side: Side | undefined): Table {
  const values = [
    ...new Set(all.flatMap(({ distribution }) => distribution.map(({ value }) => Number(value)))),
  ].toSorted((a, b) => a - b);
  checkRows(values.length);
  const columns = all.map(({ distribution, souls }) => {
    let at = 0;
    return values.map((value) => {
      while (at < distribution.length && Number(distribution[at]!.value) < value) at++;
      const own = distribution[at]?.value === value ? distribution[at] : undefined;
      if (!side) return own ? sayOutcome(own) : "";
      const chance = (side === "atLeast" ? distribution[at] : (own ?? distribution[at - 1]))?.[side] ?? 0;
      return sayPercent(chance, souls && 2 * Math.sqrt((chance * (1 - chance)) / souls));
    });
  });
  const sayOne = (value: number) => (all.every(({ isTruth }) => isTruth) ? (value ? "yes" : "no") : sayValue(value));
  return {
    head: [
      side ? { atLeast: "At least", atMost: "At most" }[side] : "Result",
      ...all.map(({ expression }) => expression),
    ],
    rows: values.map((value, row) => [sayOne(value), ...columns.map((column) => column[row]!)]),
  };
}

/** For spreadsheets. */
export function diceData(all: WordedDice[]): Table {
  checkRows(all.reduce((rows, { distribution }) => rows + distribution.length, 0));
  return {
    head: ["expression", "value", "chance", "at least", "at most", "method"],
    rows: all.flatMap(({ expression, distribution, method }) =>
      distribution.map(({ value, chance, atLeast, atMost }) => [expression, value, chance, atLeast, atMost, method]),
    ),
  };
}
