import type { Answer } from "../../answer/answer.js";
import { sayCountedAt } from "../../output/numbers.js";
import { sayLives } from "../../text/words.js";
import { type Figure, pointsByLife } from "../figure.js";
import { roundStep, sayX } from "../layout/axes.js";
import { noteOn } from "../note.js";
import { binsOf, pointIn, quantileOf } from "./bins.js";
import { isMade, isTelling, type RecordCourse, type StateCourse, type Survey } from "./survey.js";

const MOST = { rows: 19, columns: 24, lives: 20 };

/** The state's distributions, in the lives that leave enough souls to tell. */
export const spreadsOf = ({ spread }: StateCourse): Answer[] =>
  spread.filter((one) => (one.after === 0 ? isMade(one) : isTelling(one)));

/** The value that every living soul holds in every life, if there is one. */
export function constantOf({ spread }: StateCourse): number | string | undefined {
  const values = new Set(spread.flatMap(({ distribution = [] }) => distribution.map(({ value }) => value)));
  return values.size === 1 ? [...values][0] : undefined;
}

function amongLiving(state: StateCourse) {
  const spreads = spreadsOf(state);
  const last = spreads.at(-1)!;
  const who = sayCountedAt(last, ` after ${sayLives(Number(last.after))}`);
  return { spreads, note: noteOn([...spreads, ...state.middle], who), xLabel: "Lives" };
}

/** A number as a median with bands; a choice as stacked shares; true or false as a chance. */
export function driftFigure({ subtitle }: Survey, state: StateCourse): Figure {
  const { name: id, label, holds } = state;
  const { spreads, ...common } = amongLiving(state);
  const points = pointsByLife(state.middle.filter(({ after }) => spreads.some((spread) => spread.after === after)));
  const shares = { id, subtitle, ...common, valueLabel: "Share of the living", unit: "chance" } as const;
  if (holds === "truth") {
    const chances = spreads.map((spread) => pointIn(spread, { x: label, holds: (value) => value === 1 }, spread.after));
    return { kind: "lines", title: `${label}: share of the living`, ...shares, series: [{ label, points: chances }] };
  }
  if (holds === "choice") {
    const series = binsOf(spreads, Infinity)
      .map((bin) => ({
        label: String(bin.x),
        color: state.choices.indexOf(String(bin.x)),
        points: spreads.map((spread) => pointIn(spread, bin, spread.after)),
      }))
      .toSorted((a, b) => a.color - b.color);
    return { kind: "shares", title: `${label}: shares among the living`, ...shares, series };
  }
  const band = (name: string, tail: number) => ({
    label: name,
    points: spreads.map((one) => ({ x: one.after, low: quantileOf(one, tail), high: quantileOf(one, 1 - tail) })),
  });
  return {
    kind: "lines",
    id,
    title: `${label}: the median, by life`,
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
    valueLabel: "Share of the living",
    seriesLabel: state.label,
    unit: "chance",
    series: binsOf(spreads, MOST.rows).map((bin) => ({
      label: sayX(bin.x),
      points: spreads.map((spread) => pointIn(spread, bin, spread.after)),
    })),
  };
}

export function recordFigure({ subtitle }: Survey, { name, label }: RecordCourse, first: Answer): Figure {
  const points = binsOf([first], MOST.columns).map((bin) => pointIn(first, bin, bin.x));
  const isChoice = typeof first.distribution![0]!.value === "string";
  return {
    kind: isChoice ? "bars" : "columns",
    id: name,
    title: `${label}, in life ${first.after}`,
    subtitle,
    note: noteOn([first]),
    xLabel: label,
    valueLabel: "Share of those counted",
    unit: "chance",
    series: [{ label: "Chance", points }],
  };
}

export function recordDriftFigure({ subtitle }: Survey, { name, label, means }: RecordCourse): Figure {
  return {
    kind: "lines",
    id: `${name}-mean`,
    title: `${label}: the mean, by life`,
    subtitle,
    note: noteOn(means, `souls that recorded ${name} in that life`),
    xLabel: "Life",
    valueLabel: label,
    unit: "number",
    series: [{ label: "Mean", points: pointsByLife(means) }],
  };
}
