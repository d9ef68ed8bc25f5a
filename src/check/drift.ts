import { sum } from "simple-statistics";
import type { Answer } from "../answer/answer.js";
import { answersOf, type JobOptions, type QuestionJob, runJobs } from "../answer/jobs.js";
import type { Method } from "../answer/options.js";
import type { Choices, System } from "../system/system.js";
import {
  type AskedMetric,
  type Coverage,
  coverageOf,
  figuresIn,
  headlinesIn,
  measuring,
  SETTINGS_HORIZON,
  variantName,
  withVariant,
} from "./coverage.js";
import { chancePoints, gapBetween, meanOf, type Measurement, measurementOf } from "./measurement.js";
import { figureOf, isChance } from "./metrics.js";
import { biggestFirst, type Move, moveBetween, moveOfMean } from "./moves.js";
import { absoluteIf } from "./read-saved-odds.js";
import type { SavedOdds, SavedValue } from "./saved-odds.js";

// Compares today's odds with the saved ones.

export interface SavedMove extends Move {
  /** The variant or the setting under which it moved; empty for the default rules. */
  under: string;
}

export interface Drift {
  figures: number;
  moves: SavedMove[];
  added: string[];
  removed: string[];
  /** Figures under listed settings that odds saved in format 1 do not have. */
  lacking: number;
  /** The smallest move that would have been seen in an exact figure, and in a simulated one. */
  sensitivity: { exact?: number; simulated?: number };
}

/** A saved figure, and the question that measures it today. */
interface Watched extends AskedMetric {
  saved: Exclude<SavedValue, null>;
}

/** The figures that are saved under one variant or listed setting. */
interface Case {
  under: string;
  choices: Choices;
  /** The exact ones first. */
  watched: Watched[];
  isListed: boolean;
}

const wasRolled = ({ saved }: Watched) => typeof saved === "object" && saved.souls !== undefined;
const exactFirst = (watched: Watched[]) => watched.toSorted((a, b) => Number(wasRolled(a)) - Number(wasRolled(b)));

function variantCase(saved: SavedOdds, figures: AskedMetric[], variant: string): Case {
  const watched = figures.flatMap((figure) => {
    const before = saved.variants.get(variant)?.get(figure.question.text);
    return before ? [{ ...figure, saved: before }] : [];
  });
  return { under: variantName(variant), choices: withVariant(variant), watched: exactFirst(watched), isListed: false };
}

function offerCase({ settings }: SavedOdds, headlines: Map<string, AskedMetric>, offer: string): Case {
  const watched = (settings.rows.get(offer) ?? []).flatMap((saved, index): Watched[] => {
    const headline = headlines.get(settings.questions[index]!);
    if (saved === null || !headline) return [];
    const { metric } = headline;
    return [
      { metric, question: typeof saved === "object" ? figureOf(metric, SETTINGS_HORIZON) : headline.question, saved },
    ];
  });
  return { under: offer, choices: { set: [offer] }, watched: exactFirst(watched), isListed: true };
}

/** Under `auto`, what was too big to solve when it was saved is not tried again. */
function jobFor({ choices, watched }: Case, method: Method = "auto"): QuestionJob {
  const questionsOf = (some: Watched[]) => some.map(({ question }) => question);
  if (method !== "auto") return { choices, asks: [{ questions: questionsOf(watched) }] };
  const solved = { questions: questionsOf(watched.filter((one) => !wasRolled(one))) };
  return {
    choices,
    asks: [solved, { questions: questionsOf(watched.filter(wasRolled)), options: { method: "simulate" } }],
  };
}

/** An exact chance under a listed setting is saved without its share of souls. */
function savedChance(chance: number, share: number, version: number): Measurement {
  return {
    share,
    points: chancePoints(chance),
    rounding: 1e-11,
    coarseness: 0,
    chance,
    isAbsolute: absoluteIf(chance, version > 1),
  };
}

/** Two exact means, if they differ by more than the saved one was rounded. */
function movedMeans(before: Measurement, after: Measurement): [number, number] | undefined {
  const isExact = [before, after].every(({ souls, coarseness }) => souls === undefined && coarseness === 0);
  if (!isExact || before.mean === undefined || after.points.length === 0) return undefined;
  const mean = meanOf(after);
  // Adding up the chances leaves an error that grows with the values.
  const largest = Math.max(Math.abs(after.points[0]![0]), Math.abs(after.points.at(-1)![0]));
  return Math.abs(mean - before.mean) > 1e-4 + 1e-12 * largest ? [before.mean, mean] : undefined;
}

/** Adds one figure's move, if it has one, and its sensitivity. */
function addFigure(
  drift: Drift,
  { under, isListed }: Case,
  { metric, question, saved }: Watched,
  answer: Answer,
  test: { miss: number; version: number },
): void {
  if (saved === "none" || (typeof saved === "number" && (!isChance(metric) || answer.value === null))) {
    const move = moveOfMean(metric, question, saved === "none" ? null : saved, answer);
    if (move) drift.moves.push({ ...move, under });
    return;
  }
  const after = measurementOf(answer);
  const before = typeof saved === "number" ? savedChance(saved, after.share, test.version) : saved;
  const gap = gapBetween(before, after, test.miss, metric.kind !== "state");
  const means = gap.isReal ? undefined : movedMeans(before, after);
  const move = moveBetween(metric, question, [before, after], means ? { ...gap, isReal: true } : gap, means);
  if (move.isReal) drift.moves.push({ ...move, under });
  const kind = before.coarseness > 0 ? "simulated" : move.method;
  drift.sensitivity[kind] = Math.max(
    drift.sensitivity[kind] ?? 0,
    gap.sensitivity + (isListed ? 0 : before.coarseness),
  );
}

/**
 * How today's odds differ from the saved ones. `miss` is the chance of calling any noise a move. With a `variant`, which
 * must be the only one that the system has applied, only its own figures are compared.
 */
export async function driftFrom(
  saved: SavedOdds,
  system: System,
  miss: number,
  given: JobOptions,
  variant?: string,
): Promise<Drift> {
  const coverage = coverageOf(variant ? { ...system, changes: [] } : system);
  const figures = figuresIn(coverage, saved.horizons);
  const headlines = new Map(headlinesIn(coverage).map((headline) => [headline.question.text, headline]));
  const listed = variant ? [] : coverage.offers.map((offer) => offerCase(saved, headlines, offer));
  const variants = variant
    ? [{ ...variantCase(saved, figures, variant), choices: {} }]
    : coverage.variants.map((one) => variantCase(saved, figures, one));
  const cases = [...variants, ...listed].filter(({ watched }) => watched.length > 0);
  const results = await runJobs(
    system,
    cases.map((one) => jobFor(one, given.method)),
    measuring(given, "checking"),
  );

  const drift: Drift = {
    figures: sum(cases.map(({ watched }) => watched.length)),
    moves: [],
    ...namesChanged(saved, coverage, figures),
    lacking: saved.version > 1 ? 0 : sum(listed.map(({ watched }) => headlines.size - watched.length)),
    sensitivity: {},
  };
  const test = { miss: miss / drift.figures, version: saved.version };
  cases.forEach((one, index) =>
    answersOf(results[index]!, one.under).forEach((answer, at) =>
      addFigure(drift, one, one.watched[at]!, answer, test),
    ),
  );
  drift.moves.sort(biggestFirst);
  return drift;
}

function differences(before: string[], now: string[]): Pick<Drift, "added" | "removed"> {
  const without = (these: string[], those: Set<string>) => these.filter((one) => !those.has(one));
  return { added: without(now, new Set(before)), removed: without(before, new Set(now)) };
}

function namesChanged(saved: SavedOdds, coverage: Coverage, figures: AskedMetric[]): Pick<Drift, "added" | "removed"> {
  const changes = [differences(saved.names, [...coverage.names, ...(saved.version > 1 ? coverage.longLists : [])])];
  if (changes[0]!.added.length + changes[0]!.removed.length === 0)
    // The same names may still hold other choices, or lists of other lengths.
    changes.push(
      differences(
        [...saved.variants.get("")!.keys()],
        figures.map(({ question }) => question.text),
      ),
      differences([...saved.variants.keys()].map(variantName), coverage.variants.map(variantName)),
    );
  const listed = (offers: Iterable<string>) => [...offers].map((offer) => `listed value ${offer}`);
  // Format 1 lists no values where it could solve nothing.
  if (saved.settings.questions.length > 0)
    changes.push(differences(listed(saved.settings.rows.keys()), listed(coverage.offers)));
  return { added: changes.flatMap(({ added }) => added), removed: changes.flatMap(({ removed }) => removed) };
}
