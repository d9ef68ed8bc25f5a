import { countsEveryone, type LoweredQuestion } from "../../lower/lowered-question.js";
import { withoutLimits } from "../../program/passes/ranges.js";
import type { Range } from "../../program/program.js";
import type { Chance, Finding, Outcome, Outliving, Side } from "../answer.js";
import type { SubjectRange } from "../subject-ranges.js";
import { bettingBound, bootstrapBound, chanceHigh, chanceLow, meanInterval, sdInterval, shapeOf } from "./intervals.js";
import { firstIndex, type Frequencies, lumped, Sample } from "./sample.js";

// From what the dice showed to a value and its interval.

/** What the dice showed for one question at one horizon. */
export interface Evidence {
  souls: number;
  counted: Sample;
  /** With `ever`: the souls still alive when the run stopped, which could finish any way. */
  outliving: Outliving;
  /** Their values so far, if the subject only rises. */
  soFar: Sample | undefined;
  range: SubjectRange;
}

export interface Confidence {
  /** The chance of missing, on each side. */
  tail: number;
  /** For a verdict: nothing is assumed, and no bound on a mean is approximate. */
  isStrict: boolean;
}

export interface EstimateOptions extends Confidence {
  /** The most values that a distribution lists one by one. */
  mostValues: number;
}

type Estimate = Omit<Finding, "share">;

/** With fewer souls than this, their span says nothing of a number without limit. */
const FEWEST_SOULS = 30;
/** A proved interval is given in place of an assumed one, unless it is this much wider. */
const WORTH_ASSUMING = 1.5;

export function estimate(query: LoweredQuestion, evidence: Evidence, options: EstimateOptions): Finding {
  const { souls, counted } = evidence;
  const isEveryone = countsEveryone(query.population);
  return { ...estimateStatistic(query, evidence, options), share: isEveryone ? 1 : counted.size / souls };
}

function estimateStatistic(query: LoweredQuestion, evidence: Evidence, options: EstimateOptions): Estimate {
  const { statistic, share = 0 } = query.question;
  const { souls, counted, outliving } = evidence;
  if (counted.size + outliving.alive === 0) return { value: null, cause: { code: "none-rolled", souls } };
  switch (statistic) {
    case "chance":
      return estimateChance(evidence, options.tail);
    case "distribution":
      return estimateDistribution(evidence, query.choices, options);
    case "median":
    case "quantile":
      return estimateQuantile(evidence, share, options.tail);
    case "mean":
    case "sd":
      return outliving.alive > 0
        ? boundUnfinished(statistic, evidence, options)
        : estimateMoment(statistic, evidence, options);
  }
}

/** The souls still alive count against each bound. */
function chanceOf(hits: number, { counted, outliving }: Evidence, tail: number): Chance {
  const tries = counted.size + outliving.alive;
  return {
    chance: hits / tries,
    low: chanceLow(hits, tries, tail),
    high: chanceHigh(hits + outliving.alive, tries, tail),
  };
}

/** Whether the souls still alive outweigh the dice's own error. */
const isSwamped = ({ counted, outliving }: Evidence) => outliving.alive > 2 * Math.sqrt(counted.size);
const withoutValue = ({ outliving }: Evidence): Estimate => ({
  value: null,
  cause: { code: "outlived", ...outliving },
});
const remarkOn = ({ outliving }: Evidence): Estimate =>
  outliving.alive > 0 ? { caveats: [{ code: "outlived", ...outliving }] } : {};
const finiteEnds = ([low, high]: Range): Estimate => ({
  ...(Number.isFinite(low) && { low }),
  ...(Number.isFinite(high) && { high }),
});

function estimateChance(evidence: Evidence, tail: number): Estimate {
  const { size } = evidence.counted;
  const { chance, low, high } = chanceOf(size && Math.round(size * evidence.counted.moments().mean), evidence, tail);
  return isSwamped(evidence)
    ? { low, high, ...withoutValue(evidence) }
    : { value: chance, low, high, ...remarkOn(evidence) };
}

function estimateDistribution(
  evidence: Evidence,
  choices: readonly string[] | undefined,
  { tail, mostValues }: EstimateOptions,
): Estimate {
  const { counted, outliving, soFar } = evidence;
  const { values, souls, largest } = lumped(counted.frequencies(), choices ? Infinity : mostValues);
  const tries = counted.size + outliving.alive;
  // Many values of a wide distribution have the same count, and so the same interval.
  const intervals = new Map([...new Set(souls)].map((hits) => [hits, chanceOf(hits, evidence, tail)]));
  const settledHighs = new Map([...intervals.keys()].map((hits) => [hits, chanceHigh(hits, tries, tail)]));
  // No soul still alive can finish below what it has reached.
  const settledBelow = soFar?.frequencies().values[0] ?? -Infinity;
  const distribution = Array.from(values, (value, index): Outcome => {
    const { chance, low, high } = intervals.get(souls[index]!)!;
    return {
      value: choices?.[value] ?? value,
      chance,
      low,
      high: value < settledBelow ? settledHighs.get(souls[index]!)! : high,
    };
  });
  const { alive } = outliving;
  const unfinished = {
    chance: alive / tries,
    low: chanceLow(alive, tries, tail),
    high: chanceHigh(alive, tries, tail),
  };
  return {
    distribution,
    ...(alive > 0 && { unfinished }),
    ...(largest > 0 && { lumped: largest / tries }),
    ...(isSwamped(evidence) ? withoutValue(evidence) : remarkOn(evidence)),
  };
}

/** Finds the least value whose count of souls at or below it passes `test`, which must stay true once true. */
function searchIn({ values, souls }: Frequencies): (test: (hits: number) => boolean) => number | undefined {
  let running = 0;
  const cumulative = souls.map((count) => (running += count));
  return (test) => (test(0) ? -Infinity : values[firstIndex(values.length, (index) => test(cumulative[index]!))]);
}

/** The souls still alive are put as low as they could finish for the lower bound, and above every value for the upper. */
function estimateQuantile(evidence: Evidence, share: number, tail: number): Estimate {
  const { counted, outliving, soFar, range } = evidence;
  const tries = counted.size + outliving.alive;
  const [floor, ceiling] = withoutLimits(range.proved);
  const inHighest = searchIn(counted.frequencies());
  const inLowest =
    outliving.alive > 0
      ? searchIn(Sample.of(counted, soFar ?? new Sample().add(floor, outliving.alive)).frequencies())
      : inHighest;
  const low = Math.max(floor, inLowest((hits) => chanceHigh(hits, tries, tail) >= share) ?? floor);
  const high = inHighest((hits) => chanceLow(hits, tries, tail) >= share) ?? ceiling;
  const reaches = (hits: number) => hits > 0 && hits / tries >= share - Number.EPSILON;
  const value = inHighest(reaches);
  const ends = finiteEnds([low, high]);
  if (value === undefined || value !== inLowest(reaches)) return { ...ends, ...withoutValue(evidence) };
  if (!Number.isFinite(high - low)) return { ...ends, value: null, cause: { code: "few-beyond" } };
  return { value, ...ends, ...remarkOn(evidence) };
}

const boundFor = ({ isStrict }: Confidence) => (isStrict ? bettingBound : bootstrapBound);

/** A mean with souls still alive lies between the means that it would have if they all finished lowest, or all highest. */
function boundUnfinished(statistic: "mean" | "sd", evidence: Evidence, confidence: Confidence): Estimate {
  const { counted, outliving, soFar, range } = evidence;
  if (statistic === "sd") return withoutValue(evidence);
  const [floor, ceiling] = withoutLimits(range.proved);
  const intervalWith = (rest: Sample) =>
    meanInterval(shapeOf(Sample.of(counted, rest).moments()), range.proved, confidence.tail, boundFor(confidence));
  const allAt = (value: number) => new Sample().add(value, outliving.alive);
  const lowest = soFar ?? (Number.isFinite(floor) ? allAt(floor) : undefined);
  const low = lowest ? intervalWith(lowest)[0] : -Infinity;
  const high = Number.isFinite(ceiling) ? intervalWith(allAt(ceiling))[1] : Infinity;
  return { ...finiteEnds([low, high]), ...withoutValue(evidence) };
}

/** Where no limit is proved, an ordinary answer takes one from the usual souls, or else from the span of those seen. */
function assumedRange({ proved, usual }: SubjectRange, least: number, most: number): Range {
  const span = Math.max(1, most - least);
  const floor = Number.isFinite(usual[0]) && usual[0] <= least ? usual[0] : least - span;
  const ceiling = Number.isFinite(usual[1]) && usual[1] >= most ? usual[1] : most + span;
  return [Math.max(proved[0], floor), Math.min(proved[1], ceiling)];
}

function estimateMoment(statistic: "mean" | "sd", { counted, range }: Evidence, confidence: Confidence): Estimate {
  const moments = counted.moments();
  const sample = shapeOf(moments);
  const value = statistic === "mean" ? sample.mean : Math.sqrt(sample.variance);
  const intervalIn = (reach: Range): Range => {
    const { tail } = confidence;
    const [low, high] =
      statistic === "mean"
        ? meanInterval(sample, reach, tail, boundFor(confidence))
        : sdInterval(moments, reach, tail, boundFor(confidence));
    return [Math.min(low, value), Math.max(high, value)];
  };
  const proved = intervalIn(range.proved);
  const reach = assumedRange(range, sample.least, sample.most);
  const assumed = intervalIn(reach);
  const width = ([low, high]: Range) => high - low;
  if (width(proved) <= WORTH_ASSUMING * width(assumed)) return { value, low: proved[0], high: proved[1] };

  const caveats: Estimate["caveats"] = [{ code: "unproved", limit: range.unproved ?? "values" }];
  if (confidence.isStrict) return { value, ...finiteEnds(proved), caveats };
  if (sample.souls < FEWEST_SOULS && !Number.isFinite(width(range.usual)))
    return { value: null, cause: { code: "few-counted", souls: sample.souls } };
  const sides = (["low", "high"] satisfies Side[]).filter((_, end) => assumed[end] !== proved[end]);
  return { value, low: assumed[0], high: assumed[1], assumed: sides, caveats };
}
