import type { Answer } from "../answer/answer.js";
import { answersOf, type JobOptions, type QuestionJob, runJobs } from "../answer/jobs.js";
import { BUDGETS } from "../exact/costs.js";
import type { System } from "../system/system.js";
import {
  type AskedMetric,
  type Coverage,
  coverageOf,
  figuresIn,
  headlinesIn,
  HORIZONS,
  measuring,
  SETTINGS_HORIZON,
  variantName,
  withVariant,
} from "./coverage.js";
import { measurementOf } from "./measurement.js";
import { figureOf } from "./metrics.js";
import type { SavedOdds, SavedValue } from "./saved-odds.js";

/** Measures everything that `NAME.odds.json` holds. */
export async function measureOdds(system: System, given: JobOptions): Promise<Omit<SavedOdds, "version">> {
  const coverage = coverageOf(system);
  const options = { ...measuring(given, "saving"), work: given.method === "exact" ? undefined : BUDGETS.saving };
  const questions = figuresIn(coverage, HORIZONS).map(({ question }) => question);
  const jobs = coverage.variants.map((variant) => ({ choices: withVariant(variant), asks: [{ questions }] }));
  const results = await runJobs(system, jobs, options);
  const variants = new Map(
    coverage.variants.map((variant, index) => {
      const answers = answersOf(results[index]!, variantName(variant));
      return [variant, new Map(answers.map((answer) => [answer.question, measurementOf(answer)]))];
    }),
  );
  const isSolved = ({ metric }: AskedMetric) =>
    variants.get("")!.get(figureOf(metric, SETTINGS_HORIZON).text)!.souls === undefined;
  const settings = await measureSettings(system, coverage, isSolved, options);
  return { horizons: HORIZONS, names: [...coverage.names, ...coverage.longLists], variants, settings };
}

/** Under each listed value, tries to solve what was solved under the default rules, and simulates the rest. */
async function measureSettings(
  system: System,
  coverage: Coverage,
  isSolved: (headline: AskedMetric) => boolean,
  options: JobOptions,
): Promise<SavedOdds["settings"]> {
  const { offers } = coverage;
  const headlines = headlinesIn(coverage);
  const underEach = async (askAt: (index: number) => QuestionJob["asks"][number]) => {
    const jobs = offers.map((offer, index) => ({ choices: { set: [offer] }, asks: [askAt(index)] }));
    return (await runJobs(system, jobs, options)).map((result, index) => answersOf(result, offers[index]!));
  };

  const solvable = headlines.filter(isSolved).map(({ question }) => question);
  const tried = await underEach(() => ({ questions: solvable, options: { souls: 1 } }));
  const solved = tried.map(
    (answers) => new Map(answers.filter(({ method }) => method === "exact").map((one) => [one.question, one])),
  );
  const unsolved = solved.map((found) => headlines.filter(({ question }) => !found.has(question.text)));
  // A simulated mean cannot be compared without assuming something of its tail, so its distribution is saved.
  const rolled = await underEach((index) => ({
    questions: unsolved[index]!.map(({ metric }) => figureOf(metric, SETTINGS_HORIZON)),
    options: { method: "simulate" },
  }));

  const rowAt = (index: number): SavedValue[] => {
    const simulated = new Map(unsolved[index]!.map((headline, at) => [headline, measurementOf(rolled[index]![at]!)]));
    return headlines.map(
      (headline) => simulated.get(headline) ?? exactValue(solved[index]!.get(headline.question.text)!),
    );
  };
  return {
    questions: headlines.map(({ question }) => question.text),
    rows: new Map(offers.map((offer, index) => [offer, rowAt(index)])),
  };
}

function exactValue(answer: Answer): SavedValue {
  if (typeof answer.value !== "number") return answer.cause?.code === "cannot-hold" ? "none" : null;
  return answer.statistic === "chance" ? measurementOf(answer) : answer.value;
}
