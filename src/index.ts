import type { Imported, ImportOptions } from "./import/import-table.js";
import type { Figure } from "./figures/figure.js";
import type { FigureOptions } from "./figures/system/survey.js";
import type { ChartOptions } from "./node/chart.js";
import type { NotebookOptions } from "./node/notebook.js";
import { type SystemLike, systemOf, type Threaded, withPool } from "./node/threaded.js";
import type { WriteOptions } from "./node/write.js";
import type { Answer } from "./questions/answer.js";
import * as asking from "./questions/ask.js";
import * as glancing from "./questions/odds.js";
import type { AskOptions } from "./questions/options.js";
import * as simulating from "./questions/simulate.js";
import type { Choices } from "./questions/system.js";
import * as tracing from "./questions/trace.js";
import type { Page } from "./report/page.js";
import type { SiteOptions } from "./report/site.js";
import type { Tally } from "./simulate/tally.js";

export type { Checked } from "./balance/check.js";
export type { Comparison } from "./balance/compare.js";
export type { LintFinding } from "./balance/lint/finding.js";
export type { Lint } from "./balance/lint/lint.js";
export type { Move } from "./balance/moves.js";
export type { Sweep } from "./balance/sweep.js";
export type { Candidate, Tuning } from "./balance/tune.js";
export { check, compare, lint, sweep, tune } from "./node/balancing.js";
export type { Imported, ImportOptions } from "./import/import-table.js";
export { looksLikeTable } from "./import/recognise.js";
export { extendingRules, starterRules } from "./import/starter.js";
export { type Figure, type Point, pointOf, pointsByLife, type Series } from "./figures/figure.js";
export { comparisonFigure, sweepFigure } from "./figures/balance.js";
export { noteOn } from "./figures/note.js";
export { ALIVE_COLOR, fateColor, type Theme } from "./figures/palette.js";
export type { ChartOptions } from "./node/chart.js";
export type { NotebookOptions } from "./node/notebook.js";
export { BardoError, type Diagnostic, type Place } from "./language/diagnostic.js";
export { bundledNames, fromText, load } from "./node/load.js";
export type { SystemLike, Threaded } from "./node/threaded.js";
export type { WriteOptions } from "./node/write.js";
export type { Answer, Outcome } from "./questions/answer.js";
export type { AskOptions, Method } from "./questions/options.js";
export { sayAnswer, sayCounted, sayFigure, sayMethod, sayNumber, sayPercent, sayRatio } from "./questions/say.js";
export { type Choices, type Outline, outlineOf, showProgram, type System, vary } from "./questions/system.js";
export type { Story } from "./questions/trace.js";
export { factOf, sayShort } from "./report/fact.js";
export type { Block, Fact, Page, Section } from "./report/page.js";
export type { SiteOptions } from "./report/site.js";
export type { Passes } from "./simulate/plan.js";
export type { Progress } from "./simulate/run.js";
export type { LifeTally, Tally } from "./simulate/tally.js";

/** Answers each question, in order. */
export async function ask(
  system: SystemLike,
  questions: string | readonly string[],
  options: Threaded<AskOptions> = {},
): Promise<Answer[]> {
  return asking.ask(systemOf(system, options), questions, withPool(options));
}

/** For each question, its answers after each number of lives. */
export async function curves(
  system: SystemLike,
  questions: readonly string[],
  options: Threaded<asking.CurveOptions> = {},
): Promise<Answer[][]> {
  return asking.curves(systemOf(system, options), questions, withPool(options));
}

/** Every fate, mark, state and record at a glance. */
export async function odds(system: SystemLike, options: Threaded<glancing.OddsOptions> = {}): Promise<Answer[]> {
  return glancing.odds(systemOf(system, options), withPool(options));
}

/** The raw Monte Carlo tally. */
export async function simulate(system: SystemLike, options: Threaded<simulating.SimulateOptions> = {}): Promise<Tally> {
  return simulating.simulate(systemOf(system, options), withPool(options));
}

/** One soul's lives, roll by roll. */
export function trace(system: SystemLike, options: tracing.TraceOptions & Choices = {}): tracing.Story {
  return tracing.trace(systemOf(system, options), options);
}

/** A roll table as rules, with notes on what was assumed. The importer is loaded on first use. */
export async function importTable(text: string, options: ImportOptions = {}): Promise<Imported> {
  return (await import("./import/import-table.js")).importTable(text, options);
}

// Figures and pages load their code when first used, so that asking a question stays quick.

/** One figure, by the name of a fate, mark, state, record or setting, or by its id in a report. */
export async function figure(system: SystemLike, name: string, options: Threaded<FigureOptions> = {}): Promise<Figure> {
  return (await import("./figures/system/named.js")).namedFigure(systemOf(system, options), name, withPool(options));
}

/** The report on one system, for `writeSite`. */
export async function report(system: SystemLike, options: Threaded<FigureOptions> = {}): Promise<Page> {
  return (await import("./report/system-report.js")).systemReport(systemOf(system, options), withPool(options));
}

/** Writes the pages, an `index.html` and a `notebook.html`, all or none, and gives the index's path. */
export async function writeSite(
  folder: string,
  pages: Page[],
  options: SiteOptions & WriteOptions = {},
): Promise<string> {
  return (await import("./node/site.js")).writeSite(folder, pages, options);
}

/** Writes a figure as the path's ending says: `.svg`, `.png`, `.vl.json` or `.html`. */
export async function writeChart(figure: Figure, path: string, options: ChartOptions = {}): Promise<void> {
  return (await import("./node/chart.js")).writeChart(figure, path, options);
}

/** Writes the live notebook as one page, with these rules loaded. */
export async function writeNotebook(
  system: SystemLike,
  path: string,
  options: NotebookOptions & Choices & WriteOptions = {},
): Promise<void> {
  return (await import("./node/notebook.js")).writeNotebook(systemOf(system, options), path, options);
}

/** What follows any notebook's address to open it with these rules: `#v1.…`. */
export async function notebookLink(system: SystemLike, options: NotebookOptions & Choices = {}): Promise<string> {
  return (await import("./node/notebook.js")).notebookLink(systemOf(system, options), options);
}
