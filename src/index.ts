import type { AskOptions } from "./answer/options.js";
import type { Tally } from "./answer/tally.js";
import type { Figure } from "./figures/figure.js";
import type { QuestionFigureOptions } from "./figures/question.js";
import type { FigureOptions } from "./figures/system/survey.js";
import type { FoundTable } from "./import/find-tables.js";
import type { NotebookChoice } from "./node/site.js";
import type { Imported, ImportOptions } from "./import/import-table.js";
import type { ChartOptions } from "./node/chart.js";
import type { NotebookOptions } from "./node/notebook.js";
import { type SystemLike, systemOf, type Threaded, withPool } from "./node/threaded.js";
import type { WriteOptions } from "./node/write.js";
import { wordAnswer, type WordedAnswer } from "./output/answers.js";
import type { WordedDice } from "./output/dice.js";
import { type WordedStory, wordStory } from "./output/story.js";
import type { Page } from "./report/page.js";
import type { SiteOptions } from "./report/site.js";
import type { Choices } from "./system/system.js";
import * as asking from "./answer/ask.js";
import * as glancing from "./answer/odds.js";
import * as simulating from "./answer/simulate.js";
import * as tracing from "./answer/trace.js";

export type { WordedCheck as Checked } from "./output/checks.js";
export type { WordedFinding as LintFinding, WordedLint as Lint } from "./output/lint.js";
export type { WordedComparison as Comparison, WordedMove as Move } from "./output/moves.js";
export type { WordedCandidate as Candidate, WordedSweep as Sweep, WordedTuning as Tuning } from "./output/tuning.js";
export type { WordedPlay as BestPlay, WordedTradeOff as TradeOff } from "./output/play.js";
export { check, compare, lint, play, type PlayOptions, sweep, table, tune } from "./node/tools.js";
export { diceFigure } from "./figures/dice.js";
export type { WordedDice as Dice } from "./output/dice.js";
export type { PrintedRow, PrintedTable } from "./table/printed.js";
export type { TableOptions } from "./table/table.js";
export { tradeOffFigure } from "./figures/trade-off.js";
export type { FoundTable } from "./import/find-tables.js";
export type { Imported, ImportOptions } from "./import/import-table.js";
export { looksLikeTable } from "./import/recognise.js";
export { extendingRules, starterRules } from "./import/starter.js";
export { type Figure, type Point, pointOf, pointsByLife, type Series } from "./figures/figure.js";
export { comparisonFigure, sweepFigure } from "./figures/tuning.js";
export { noteOn } from "./figures/note.js";
export { ALIVE_COLOR, fateColor, type Theme } from "./figures/palette.js";
export type { ChartOptions } from "./node/chart.js";
export type { NotebookOptions } from "./node/notebook.js";
export { BardoError, type Diagnostic, type Place } from "./language/diagnostic.js";
export { bundledNames, fromText, load } from "./node/load.js";
export type { SystemLike, Threaded } from "./node/threaded.js";
export type { WriteOptions } from "./node/write.js";
export type { Outcome } from "./answer/answer.js";
export type { WordedAnswer as Answer } from "./output/answers.js";
export type { AskOptions, Method } from "./answer/options.js";
export { sayAnswer, sayCounted, sayFigure, sayMethod, sayNumber, sayPercent, sayRatio } from "./output/numbers.js";
export { type Play, showProgram } from "./play/played.js";
export { type Choices, type System, vary } from "./system/system.js";
export { type Outline, outlineOf } from "./system/outline.js";
export type { WordedStory as Story } from "./output/story.js";
export { sayShort } from "./figures/numbers.js";
export { factOf } from "./report/fact.js";
export type { Block, Fact, Page, Section } from "./report/page.js";
export type { SiteOptions } from "./report/site.js";
export type { Passes } from "./simulate/plan.js";
export type { Progress } from "./simulate/run.js";
export type { LifeTally, Tally } from "./answer/tally.js";

/** Answers each question, in order. */
export async function ask(
  system: SystemLike,
  questions: string | readonly string[],
  options: Threaded<AskOptions> = {},
): Promise<WordedAnswer[]> {
  const answers = await asking.ask(
    systemOf(system, options),
    asking.parseQuestions([questions].flat()),
    withPool(options),
  );
  return answers.map(wordAnswer);
}

/** For each question, its answers after each number of lives. */
export async function curves(
  system: SystemLike,
  questions: readonly string[],
  options: Threaded<asking.CurveOptions> = {},
): Promise<WordedAnswer[][]> {
  const found = await asking.curves(systemOf(system, options), asking.parseQuestions(questions), withPool(options));
  return found.map((curve) => curve.map(wordAnswer));
}

/** Every fate, mark, state and record at a glance. */
export async function odds(system: SystemLike, options: Threaded<glancing.OddsOptions> = {}): Promise<WordedAnswer[]> {
  return (await glancing.odds(systemOf(system, options), withPool(options))).map(wordAnswer);
}

/** The raw Monte Carlo tally. */
export async function simulate(system: SystemLike, options: Threaded<simulating.SimulateOptions> = {}): Promise<Tally> {
  return simulating.simulate(systemOf(system, options), withPool(options));
}

/** One soul's lives, roll by roll. */
export function trace(system: SystemLike, options: tracing.TraceOptions & Choices = {}): WordedStory {
  return wordStory(tracing.trace(systemOf(system, options), options));
}

/** The odds of each expression, such as `4d6kh3`. */
export async function dice(
  expressions: string | readonly string[],
  options: AskOptions & { threads?: number | undefined } = {},
): Promise<WordedDice[]> {
  const [tool, { wordDice }] = await Promise.all([import("./answer/dice.js"), import("./output/dice.js")]);
  return (await tool.dice([expressions].flat(), withPool(options))).map(wordDice);
}

/** A roll table as rules, with notes on what was assumed. The importer is loaded on first use. */
export async function importTable(text: string, options: ImportOptions = {}): Promise<Imported> {
  return (await import("./import/import-table.js")).importTable(text, options);
}

/** The roll tables on a page or in a file, for `importTable` to pick from. */
export async function findTables(
  text: string,
  options: Pick<ImportOptions, "file" | "roll"> = {},
): Promise<FoundTable[]> {
  return (await import("./import/import-table.js")).findTables(text, options);
}

// Figures and pages load their code when first used, so that asking a question stays quick.

/** A question as a figure, with a line for each system. A name gives the figure of a fate, mark, state, record or setting, or one with that id in a report. */
export async function figure(
  systems: SystemLike | readonly SystemLike[],
  what: string | readonly string[],
  options: Threaded<QuestionFigureOptions> = {},
): Promise<Figure> {
  const loaded = [systems].flat().map((system) => systemOf(system, options));
  return (await import("./figures/system/named.js")).anyFigure(loaded, [what].flat(), withPool(options));
}

/** The report on one system, for `writeSite`. */
export async function report(system: SystemLike, options: Threaded<FigureOptions> = {}): Promise<Page> {
  return (await import("./report/system-report.js")).systemReport(systemOf(system, options), withPool(options));
}

/** Writes the pages, an `index.html` and a `notebook.html`, all or none, and gives the index's path. */
export async function writeSite(
  folder: string,
  pages: Page[],
  options: SiteOptions & WriteOptions & NotebookChoice = {},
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
