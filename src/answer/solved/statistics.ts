import { sum } from "simple-statistics";
import { MOST_CUT } from "../../exact/ever.js";
import type { Weights } from "../../exact/weights.js";
import { formulaRange, type Observed } from "../../program/formula.js";
import { ANY } from "../../program/passes/ranges.js";
import type { Range } from "../../program/program.js";
import { eachStep } from "../../program/walk.js";
import { BELOW_ONE, type Finding, type Outcome, type Side, TIE } from "../answer.js";
import { type LoweredQuestion, isEver } from "../../lower/lowered-question.js";
import { type SubjectRange, UNLIMITED } from "../subject-ranges.js";

// Each statistic of a solved distribution, with bounds that allow for the souls that were cut.

export interface Row<W> extends Observed {
  weight: W;
}

export interface Solved<W> {
  /** In rising order. */
  rows: Row<W>[];
  total: W;
  /** What the summed variables add to the subject, over all the rows. */
  summed: W;
  /** The most that the cut souls can be of those counted. */
  doubt: number;
  /** The share of itself by which each weight may be off. */
  error: number;
}

interface Context<W> {
  weights: Weights<W>;
  range: () => SubjectRange;
  show: ((weight: W) => string) | undefined;
}

type Statistic = Omit<Finding, "share">;

const exactly = <W>(weight: W, { weights, show }: Context<W>) => ({
  value: weights.toNumber(weight),
  ...(show && { fraction: show(weight) }),
});

export function exactStatistic<W>(query: LoweredQuestion, solved: Solved<W>, context: Context<W>): Statistic {
  const found = statisticOf(query, solved, context);
  if (solved.doubt < MOST_CUT) return found;
  const bounds = query.question.statistic === "chance" && { low: found.low!, high: found.high! };
  return { value: null, cause: { code: "outweighed-by-cut" }, ...bounds };
}

function statisticOf<W>(query: LoweredQuestion, solved: Solved<W>, context: Context<W>): Statistic {
  const { statistic, share = 0 } = query.question;
  switch (statistic) {
    case "chance": {
      const found = chanceOf(
        solved.rows.find(({ value }) => value !== 0)?.weight ?? context.weights.zero,
        solved,
        context,
      );
      const isNeither = solved.rows.length > 1 && (found.value === 0 || found.value === 1);
      return { ...found, ...(isNeither && { isNeither }) };
    }
    case "distribution":
      return {
        distribution: solved.rows.map((row): Outcome => {
          const { value: chance, ...rest } = chanceOf(row.weight, solved, context);
          return { value: query.choices?.[row.value] ?? row.value, chance, ...rest };
        }),
      };
    case "mean":
      return meanOf(query, solved, context);
    case "sd":
      return sdOf(query, solved, context);
    case "median":
    case "quantile":
      return quantileOf(share, solved, context);
  }
}

/** A chance can round to 0 or 1 without being so, but its bounds never do. */
function chanceOf<W>(weight: W, { rows, total, doubt, error }: Solved<W>, context: Context<W>) {
  const result = exactly(context.weights.over(weight, total), context);
  const isMixed = rows.length > 1;
  // Both the weight and the total may be off.
  const slack = isMixed ? 2 * error * result.value : 0;
  const low = Math.min(result.value * (1 - doubt) - slack, isMixed || doubt > 0 ? BELOW_ONE : 1);
  return { ...result, low, high: Math.min(1, Math.max(result.value + doubt + slack, isMixed ? Number.MIN_VALUE : 0)) };
}

function weightedMean<W>({ rows, total, summed }: Solved<W>, weights: Weights<W>): W {
  const whole = rows.reduce((all, row) => weights.add(all, weights.times(row.weight, weights.of(row.exactly))), summed);
  return weights.over(whole, total);
}

const chancesOf = <W>({ rows, total }: Solved<W>, weights: Weights<W>) =>
  rows.map(({ weight }) => weights.toNumber(weight) / weights.toNumber(total));

/** What the subject can be if each of its whole parts is any 32-bit number. */
function widestRange({ view, subject }: LoweredQuestion): Range {
  let wholes: Range[] = [];
  eachStep(view, (step) => step.do === "count" && (wholes = step.values.map(() => ANY)));
  return formulaRange(subject, wholes) ?? UNLIMITED;
}

/**
 * How far below and above `centre` a cut soul can lie. Ranges are proved only where 32 bits would not do, which is when
 * they would show in the answer, or when a cut soul might never end. If there is then no limit, one is assumed.
 */
function reachOfCut<W>(
  query: LoweredQuestion,
  centre: number,
  isSlight: (reach: number) => boolean,
  { range }: Context<W>,
) {
  const distances = ([floor, ceiling]: Range): Range => [Math.max(0, centre - floor), Math.max(0, ceiling - centre)];
  const widest = distances(widestRange(query));
  if (!isEver(query) && isSlight(Math.max(...widest))) return { reach: widest, doubts: {} as Statistic };
  const { proved, unproved } = range();
  const reach = distances(proved);
  const assumed = (["low", "high"] satisfies Side[]).filter((_, end) => reach[end] === Infinity);
  const doubts: Statistic =
    assumed.length > 0 ? { assumed, caveats: [{ code: "unproved", limit: unproved ?? "values" }] } : {};
  return { reach: reach.map((distance) => (distance < Infinity ? distance : 2 ** 32)), doubts };
}

/** A weight that is off moves the mean by its row's distance from it. */
function slackOfMean<W>(solved: Solved<W>, mean: number, weights: Weights<W>): number {
  const { rows, total, summed, error } = solved;
  if (error === 0) return 0;
  const distances = chancesOf(solved, weights).map((chance, at) => chance * Math.abs(rows[at]!.value - mean));
  return 2 * error * (sum(distances) + Math.abs(weights.toNumber(summed) / weights.toNumber(total)));
}

function meanOf<W>(query: LoweredQuestion, solved: Solved<W>, context: Context<W>): Statistic {
  const { doubt } = solved;
  const result = exactly(weightedMean(solved, context.weights), context);
  const { value } = result;
  const slack = slackOfMean(solved, value, context.weights);
  if (doubt === 0) return { ...result, low: value - slack, high: value + slack };
  const { reach, doubts } = reachOfCut(query, value, (distance) => doubt * distance < TIE, context);
  return { ...result, low: value - doubt * reach[0]! - slack, high: value + doubt * reach[1]! + slack, ...doubts };
}

function sdOf<W>(query: LoweredQuestion, solved: Solved<W>, context: Context<W>): Statistic {
  const { rows, doubt } = solved;
  const { weights } = context;
  const chances = chancesOf(solved, weights);
  const centre = rows.length > 1 ? weights.toNumber(weightedMean(solved, weights)) : rows[0]!.value;
  const variance = rows.reduce((all, { value }, index) => all + chances[index]! * (value - centre) ** 2, 0);
  const value = Math.sqrt(variance);
  const slack = 2 * solved.error * value;
  if (doubt === 0) return { value, low: value - slack, high: value + slack };
  const { reach, doubts } = reachOfCut(query, centre, (distance) => doubt * distance ** 2 < TIE * value, context);
  const high = Math.sqrt(variance + doubt * Math.max(...reach) ** 2) + slack;
  return {
    value,
    low: Math.sqrt(variance * (1 - doubt)) - slack,
    high,
    ...doubts,
    ...(doubts.assumed && { assumed: ["high"] }),
  };
}

/** The first row whose cumulative chance reaches `share`. `beyond` is the chance of a value above every row. */
export function quantileRow<W>(rows: Row<W>[], chances: number[], share: number, beyond = 0): Row<W> | undefined {
  // Chances are added up from the nearer end, so that a far tail keeps its digits.
  const tie = Math.min(TIE, 1e-6 * Math.min(share, 1 - share));
  if (share <= 0.5) {
    let atMost = 0;
    return rows.find((_, index) => (atMost += chances[index]!) >= share - tie);
  }
  const mostAbove = 1 - share + tie + Number.EPSILON / 4;
  let index = rows.length;
  for (let above = beyond; index > 0 && above <= mostAbove; above += chances[index]!) index--;
  return rows[index];
}

function quantileOf<W>(share: number, solved: Solved<W>, context: Context<W>): Statistic {
  const { rows, doubt } = solved;
  const greatest = rows.at(-1)!;
  const chances = chancesOf(solved, context.weights);
  const reaching = (goal: number) => (share < 1 && quantileRow(rows, chances, goal)) || greatest;
  if (doubt > 0 && share + doubt >= 1)
    return { value: null, cause: { code: "greatest-cut" }, low: reaching(share - doubt).value };
  return {
    ...exactly(context.weights.of(reaching(share).exactly), context),
    low: reaching(share - doubt).value,
    high: reaching(share + doubt).value,
  };
}
