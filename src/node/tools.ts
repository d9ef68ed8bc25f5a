import type { CheckOptions } from "../check/check.js";
import type { CompareOptions } from "../check/compare.js";
import { parseAim, parseWhole } from "../language/parse-question.js";
import type { LintOptions } from "../lint/lint.js";
import type { WordedCheck } from "../output/checks.js";
import { namesOf, subtitleOf } from "../output/in-force.js";
import type { WordedLint } from "../output/lint.js";
import type { WordedComparison } from "../output/moves.js";
import type { WordedPlay } from "../output/play.js";
import type { WordedSweep, WordedTuning } from "../output/tuning.js";
import type { Choices } from "../system/system.js";
import type { PrintedTable } from "../table/printed.js";
import type { TableOptions } from "../table/table.js";
import type { SweepOptions } from "../tune/sweep.js";
import type { TuneOptions } from "../tune/tune.js";
import { type SystemLike, systemOf, type Threaded, withPool } from "./threaded.js";

// The larger tools, on the worker pool. Each is loaded at first use, so that a single question stays quick.

/** Some questions, over every combination of some settings. */
export async function sweep(
  system: SystemLike,
  questions: string | readonly string[],
  options: Threaded<SweepOptions>,
): Promise<WordedSweep> {
  const [tool, { wordSweep }] = await Promise.all([import("../tune/sweep.js"), import("../output/tuning.js")]);
  const loaded = systemOf(system, options);
  return wordSweep(await tool.sweep(loaded, questions, withPool(options)), subtitleOf(loaded));
}

/** The settings that come closest to the goals, each written `QUESTION is CLAIM`. */
export async function tune(
  system: SystemLike,
  goals: string | readonly string[],
  options: Threaded<TuneOptions> = {},
): Promise<WordedTuning> {
  const [tool, { wordTuning }] = await Promise.all([import("../tune/tune.js"), import("../output/tuning.js")]);
  return wordTuning(await tool.tune(systemOf(system, options), goals, withPool(options)));
}

/** What differs between the first system and each of the others. */
export async function compare(
  systems: readonly SystemLike[],
  options: Threaded<CompareOptions> = {},
): Promise<WordedComparison[]> {
  const [tool, { wordComparison }] = await Promise.all([import("../check/compare.js"), import("../output/moves.js")]);
  const loaded = systems.map((system) => systemOf(system, options));
  const found = await tool.compare(loaded, withPool(options));
  const { names, common } = namesOf(loaded);
  return found.map((one, index) => wordComparison(one, { from: names[0]!, to: names[index + 1]!, common }));
}

/** Gaps, dead rows, unused settings, souls that can never end, and state without bound. */
export async function lint(system: SystemLike, options: Threaded<LintOptions> = {}): Promise<WordedLint> {
  const [tool, { wordLint }] = await Promise.all([import("../lint/lint.js"), import("../output/lint.js")]);
  return wordLint(await tool.lint(systemOf(system, options), withPool(options)));
}

/** Judges each system's `expect` lines, and compares it with its saved odds or saves them anew. */
export async function check(
  systems: SystemLike | readonly SystemLike[],
  options: Threaded<CheckOptions> = {},
): Promise<WordedCheck[]> {
  const [{ checkFiles }, { wordCheck }] = await Promise.all([import("./guard.js"), import("../output/checks.js")]);
  const loaded = [systems].flat().map((system) => systemOf(system, options));
  return (await checkFiles(loaded, withPool(options))).map(wordCheck);
}

export interface PlayOptions extends Omit<Choices, "play"> {
  /** A second aim, to find what the first costs in it. */
  against?: string | undefined;
}

/** An aim under usual, best and worst play, with a rule of thumb for each decision. */
export async function play(system: SystemLike, aim: string, options: PlayOptions = {}): Promise<WordedPlay> {
  const [{ bestPlay }, { tradeOff }, { wordPlay, wordTradeOff }] = await Promise.all([
    import("../answer/play/best-play.js"),
    import("../answer/play/trade-off.js"),
    import("../output/play.js"),
  ]);
  const loaded = systemOf(system, options);
  const first = parseWhole(aim, "aim", parseAim);
  const trade =
    options.against === undefined ? undefined : tradeOff(loaded, first, parseWhole(options.against, "aim", parseAim));
  return { ...wordPlay(bestPlay(loaded, first)), ...(trade && { tradeOff: wordTradeOff(trade, loaded.rules) }) };
}

/** The rules' tables and `on` blocks as a rulebook prints them; or with `collapse`, a whole process as one roll. */
export async function table(system: SystemLike, options: Threaded<TableOptions> = {}): Promise<PrintedTable[]> {
  return (await import("../table/table.js")).tablesOf(systemOf(system, options), withPool(options));
}
