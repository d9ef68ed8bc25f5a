import type { Answer } from "../../answer/answer.js";
import { namedValues } from "../../output/answers.js";
import { sayCountedAt } from "../../output/numbers.js";
import { capital, sayLives, type Terms } from "../../text/words.js";
import { type Figure, type Point, pointsByLife } from "../figure.js";
import { noteOn } from "../note.js";
import { sayX } from "../numbers.js";
import { roundStep } from "../scales.js";
import { binOf, binsOf, pointIn, quantileOf } from "./bins.js";
import { isMade, isTelling, type RecordCourse, type StateCourse, type Survey, termsIn } from "./survey.js";

const MOST = { rows: 19, columns: 24, lives: 20 };

/** The state's distributions, in the lives that leave enough souls to tell. */
export const spreadsOf = ({ spread }: StateCourse): Answer[] =>
  spread.filter((one) => (one.after === 0 ? isMade(one) : isTelling(one)));

/** The value that every living soul holds in every life, if there is one. */
export function constantOf({ spread }: StateCourse): number | string | undefined {
  const values = new Set(spread.flatMap(({ distribution = [] }) => distribution.map(({ value }) => value)));
  return values.size === 1 ? [...values][0] : undefined;
}

/** "“Level” stays 3 for every living soul"; nothing if it does not. */
export function sayConstant(state: StateCourse): string | undefined {
  const { holds, label, spread } = state;
  const value = constantOf(state);
  if (value === undefined) return undefined;
  const said =
    holds === "truth" && (value === 0 || value === 1) ? (value === 1 ? "true" : "false") : sayX(binOf(value).x);
  const { soul, stillAlive } = termsIn(spread);
  const whom = spread[0]!.population.isLiving ? `${soul} ${stillAlive}` : soul;
  return `“${label}” stays ${said} for every ${whom}${spread[0]!.method === "exact" ? "" : " that was simulated"}`;
}

/** Whom a state's distributions count: the living, or all parties if it is shared. */
export const whomOf = (spread: Answer[]): string =>
  spread[0]!.population.isLiving ? termsIn(spread).theLiving : `all ${termsIn(spread).souls}`;

function amongLiving(state: StateCourse) {
  const spreads = spreadsOf(state);
  const last = spreads.at(-1)!;
  const terms = termsIn(spreads);
  const who = sayCountedAt(last, ` after ${sayLives(Number(last.after), terms)}`);
  return { spreads, note: noteOn([...spreads, ...state.middle], who), xLabel: capital(terms.lives) };
}

function sayDrift(label: string, medians: Point[], terms: Terms): string | undefined {
  const [first, last] = [medians[0], medians.at(-1)];
  if (typeof first?.value !== "number" || typeof last?.value !== "number" || first.value === last.value)
    return undefined;
  const [low, high] = [Math.min(first.value, last.value), Math.max(first.value, last.value)];
  // Its two ends would hide a peak or a dip between them.
  if (medians.some(({ value }) => value !== null && (value < low || value > high))) return undefined;
  return `“${label}” typically ${last.value > first.value ? "rises" : "falls"} from ${sayX(first.value)} to ${sayX(last.value)} in ${sayLives(Number(last.x), terms)}`;
}

/** A number as a median with bands; a choice as stacked shares; true or false as a chance. */
export function driftFigure({ subtitle, terms }: Survey, state: StateCourse): Figure {
  const { name: id, label, holds } = state;
  const { spreads, ...common } = amongLiving(state);
  const points = pointsByLife(state.middle.filter(({ after }) => spreads.some((spread) => spread.after === after)));
  const whom = whomOf(spreads);
  const shares = { id, subtitle, ...common, valueLabel: `Share of ${whom}`, unit: "chance" } as const;
  if (holds === "truth") {
    const chances = spreads.map((spread) => pointIn(spread, binOf("yes"), spread.after));
    return { kind: "lines", title: `${label}: share of ${whom}`, ...shares, series: [{ label, points: chances }] };
  }
  if (holds === "choice") {
    const series = binsOf(spreads, Infinity)
      .map((bin) => ({
        label: String(bin.x),
        color: state.choices.findIndex((choice) => bin.holds(choice)),
        points: spreads.map((spread) => pointIn(spread, bin, spread.after)),
      }))
      .toSorted((a, b) => a.color - b.color);
    return { kind: "shares", title: `${label}: shares among ${whom}`, ...shares, series };
  }
  const band = (name: string, tail: number) => ({
    label: name,
    points: spreads.map((one) => ({ x: one.after, low: quantileOf(one, tail), high: quantileOf(one, 1 - tail) })),
  });
  return {
    kind: "lines",
    id,
    title: `${label}: the median, by ${terms.life}`,
    finding: sayDrift(label, points, terms),
    subtitle,
    ...common,
    valueLabel: label,
    unit: "number",
    series: [{ label: "Median", points, bands: [band("Middle 80%", 0.1), band("Middle 50%", 0.25)] }],
  };
}

export function spreadFigure({ subtitle }: Survey, state: StateCourse): Figure {
  const { spreads: all, ...common } = amongLiving(state);
  const spreads = all.filter((_, life) => life % roundStep(Math.max(1, (all.length - 1) / MOST.lives)) === 0);
  return {
    kind: "heat",
    id: `${state.name}-spread`,
    title: `${state.label}: the full distribution`,
    subtitle,
    ...common,
    valueLabel: `Share of ${whomOf(all)}`,
    seriesLabel: state.label,
    unit: "chance",
    series: binsOf(spreads, MOST.rows).map((bin) => ({
      label: sayX(bin.x),
      points: spreads.map((spread) => pointIn(spread, bin, spread.after)),
    })),
  };
}

export function recordFigure({ subtitle, terms }: Survey, { name, label }: RecordCourse, first: Answer): Figure {
  const points = binsOf([first], MOST.columns).map((bin) => pointIn(first, bin, bin.x));
  const isChoice = typeof namedValues(first)[0]!.value === "string";
  return {
    kind: isChoice ? "bars" : "columns",
    id: name,
    title: `${label}, in ${terms.life} ${first.after}`,
    subtitle,
    note: noteOn([first]),
    xLabel: label,
    valueLabel: "Share of those counted",
    unit: "chance",
    series: [{ label: "Chance", points }],
  };
}

export function recordDriftFigure({ subtitle, terms }: Survey, { name, label, means, subject }: RecordCourse): Figure {
  const isTruth = subject.holds === "truth";
  return {
    kind: "lines",
    id: `${name}-mean`,
    title: `${label}: the ${isTruth ? "share" : "mean"}, by ${terms.life}`,
    subtitle,
    note: noteOn(means, `${termsIn(means).souls} that recorded it in that ${terms.life}`),
    xLabel: capital(terms.life),
    valueLabel: isTruth ? "Share of those counted" : label,
    unit: isTruth ? "chance" : "number",
    series: [{ label: isTruth ? "Share" : "Mean", points: pointsByLife(means) }],
  };
}
