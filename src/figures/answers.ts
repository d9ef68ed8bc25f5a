import type { Answer } from "../answer/answer.js";
import { refuse } from "../language/diagnostic.js";
import { namedValues } from "../output/answers.js";
import { remarksOf } from "../output/causes.js";
import { sayHorizon } from "../output/describe.js";
import { sayWho } from "../output/numbers.js";
import { thinned } from "../text/lists.js";
import { capital, termsFor } from "../text/words.js";
import { type Figure, pointOf, pointsByLife } from "./figure.js";
import { noteOn } from "./note.js";
import { sayX } from "./numbers.js";
import { roundStep } from "./scales.js";
import { type Bin, binOf, binsOf, pointIn, quantileOf } from "./system/bins.js";
import { isMade } from "./system/survey.js";

// Answers to any question, as a figure.

/** One question's answers under one set of rules, by horizon. */
export interface Curve {
  label: string;
  answers: Answer[];
}

export interface Cumulative {
  /** Draws a distribution as the chance of each value or more. */
  atLeast?: boolean | undefined;
  /** The same, for each value or less. */
  atMost?: boolean | undefined;
  /** For a log scale, on which rare values show. */
  log?: boolean | undefined;
}

/** What a figure is called, and what its answers are of. */
export interface Heading extends Pick<Figure, "id" | "title" | "subtitle" | "seriesLabel"> {
  /** What a distribution's values, or a mean, measure. */
  subject: string;
}

const MOST = { columns: 101, rows: 16, lives: 20, points: 200, untrimmed: 40, bins: 40 };
/** Values beyond these tails are not drawn along a line. */
const TAILS = { linear: 5e-4, log: 1e-7 };

export const unitOf = ({ statistic, isTruth }: Answer): Figure["unit"] =>
  statistic === "chance" || statistic === "distribution" || isTruth ? "chance" : "number";

/** The note, with each kind of soul that is counted and each remark. */
function noteOnAll(curves: Curve[]): string {
  const lasts = curves.map(({ answers }) => answers.at(-1)!);
  const all = curves.flatMap(({ answers }) => answers);
  const whoOf = (answer: Answer) =>
    sayWho(
      answer,
      all.some(({ after }) => after !== answer.after),
    );
  const who = all.length === 1 ? undefined : [...new Set(lasts.map(whoOf))].slice(0, 3).join(", or ");
  return [noteOn(all, who), ...[...new Set(lasts.flatMap(remarksOf))].slice(0, 2)].join(" ");
}

/** The axis of answers that are each one number. */
export function valueAxisOf(answers: Answer[], subject: string): Pick<Figure, "unit" | "valueLabel"> {
  const units = new Set(answers.map(unitOf));
  if (units.size > 1) refuse("Chances and other numbers cannot share one axis.", undefined, "Draw them in two charts.");
  return units.has("chance") ? { unit: "chance", valueLabel: "Chance" } : { unit: "number", valueLabel: subject };
}

function binsAlong(spreads: Answer[], { atLeast, atMost, log }: Cumulative): { bins: Bin[]; isTrimmed: boolean } {
  const all = [
    ...new Set(spreads.flatMap(({ distribution = [] }) => distribution.map(({ value }) => Number(value)))),
  ].toSorted((a, b) => a - b);
  const tail = all.length <= MOST.untrimmed ? 0 : TAILS[log ? "log" : "linear"];
  const [from, to] = [
    Math.min(...spreads.map((one) => quantileOf(one, tail))),
    Math.max(...spreads.map((one) => quantileOf(one, 1 - tail))),
  ];
  const values = tail > 0 ? all.filter((value) => value >= from && value <= to) : all;
  const isTrimmed = values.length < all.length;
  if (!atLeast && !atMost)
    return values.length <= MOST.points
      ? { bins: values.map(binOf), isTrimmed }
      : { bins: binsOf(spreads, MOST.bins), isTrimmed: false };
  const bins = thinned(values, MOST.points).map((x): Bin => ({
    x,
    holds: (value) => (atLeast ? Number(value) >= x : Number(value) <= x),
  }));
  return { bins, isTrimmed };
}

function spreadsFigure(curves: Curve[], { subject, ...heading }: Heading, options: Cumulative): Figure {
  const terms = termsFor(curves[0]!.answers[0]!);
  const spreads = curves.flatMap(({ label, answers }) =>
    answers.filter(isMade).map((answer) => {
      const when = answers.length > 1 ? sayHorizon(answer.after, terms) : "";
      return { answer, label: capital([curves.length > 1 && label, when].filter(Boolean).join(", ")) || "Chance" };
    }),
  );
  const answers = spreads.map(({ answer }) => answer);
  const isCumulative = !!(options.atLeast || options.atMost);
  const isNamed = (answer: Answer) => typeof namedValues(answer)[0]!.value === "string";
  const areNames = answers.some(isNamed);
  if (new Set(answers.map((answer) => (answer.isTruth ? "truth" : isNamed(answer)))).size > 1)
    refuse("Numbers, choices and yes or no cannot share one axis.", undefined, "Draw them in separate charts.");
  if (isCumulative && areNames)
    refuse(
      "These values are names, so none is more or less than another.",
      undefined,
      "Leave out `--at-least` or `--at-most`.",
      "not-cumulative",
    );
  const common = { ...heading, note: noteOnAll(curves), unit: "chance", valueLabel: "Chance" } as const;
  if (curves.length === 1 && curves[0]!.answers.length > 1 && !isCumulative && !options.log) {
    const some = answers.filter((_, life) => life % roundStep(Math.max(1, (answers.length - 1) / MOST.lives)) === 0);
    const series = binsOf(some, MOST.rows).map((bin) => ({
      label: sayX(bin.x),
      points: some.map((spread) => pointIn(spread, bin, spread.after)),
    }));
    return { ...common, kind: "heat", xLabel: capital(terms.lives), seriesLabel: subject, series };
  }
  const isLines = !areNames && (isCumulative || spreads.length > 1 || !!options.log) && answers.length > 0;
  const { bins, isTrimmed } = isLines
    ? binsAlong(answers, options)
    : { bins: binsOf(answers, MOST.columns), isTrimmed: false };
  return {
    ...common,
    kind: areNames ? "bars" : isLines ? "lines" : "columns",
    note: common.note + (isTrimmed ? " The rarest values are not drawn." : ""),
    xLabel: subject,
    valueLabel: isCumulative ? `Chance of this or ${options.atLeast ? "more" : "less"}` : "Chance",
    series: spreads.map(({ label, answer }) => ({ label, points: bins.map((bin) => pointIn(answer, bin, bin.x)) })),
  };
}

/** Lines by life, or a bar for each lone answer. Distributions are drawn over their values. */
export function answersFigure(curves: Curve[], heading: Heading, options: Cumulative = {}): Figure {
  const all = curves.flatMap(({ answers }) => answers);
  const spreads = all.filter(({ statistic }) => statistic === "distribution");
  if (options.atLeast && options.atMost) refuse("Choose one of `--at-least` and `--at-most`.");
  if (spreads.length === all.length) return spreadsFigure(curves, heading, options);
  if (spreads.length > 0)
    refuse("A distribution cannot share a chart with single numbers.", undefined, "Draw them in two charts.");
  if (options.atLeast || options.atMost)
    refuse(
      "`--at-least` and `--at-most` are for a distribution.",
      undefined,
      "Ask for one, as in `distribution(level) after 5`.",
    );
  const { subject, ...rest } = heading;
  const common = { ...rest, ...valueAxisOf(all, subject), note: noteOnAll(curves) };
  if (all.length === curves.length) {
    const points = curves.map(({ label, answers }) => pointOf(label, answers[0]!));
    return {
      ...common,
      kind: "bars",
      xLabel: heading.seriesLabel ?? "Rules",
      series: [{ label: common.valueLabel, points }],
    };
  }
  if (all.some(({ after }) => after === "ever"))
    refuse("`ever` has one answer, so it cannot share a chart with a range.", undefined, "Draw them in two charts.");
  const series = curves.map(({ label, answers }) => ({ label, points: pointsByLife(answers) }));
  return { ...common, kind: "lines", xLabel: capital(termsFor(all[0]!).lives), series };
}
