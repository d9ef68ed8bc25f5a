import { eachHorizon, horizonsOf } from "../language/build-question.js";
import { Problems } from "../language/diagnostic.js";
import { parseQuestion, parseWhole } from "../language/parse-question.js";
import type { Question } from "../language/syntax.js";
import type { QuestionRequest } from "../lower/questions.js";
import { lowerPlayed } from "../play/played.js";
import type { System } from "../system/system.js";
import type { Answer } from "./answer.js";
import { bySettings, changesOf, QuestionBatch, settingsKey } from "./batch.js";
import { type AskOptions, checkOptions, DEFAULTS } from "./options.js";
import { rollToPrecision } from "./precision.js";

/** Reads questions as they are typed. */
export function parseQuestions(texts: readonly string[]): Question[] {
  const problems = new Problems();
  const questions = texts.map((text) => problems.attempt(() => parseWhole(text, "question", parseQuestion))!);
  problems.raise();
  return questions;
}

/** A batch for each combination of settings, and the requests that it holds. All are checked before any is solved. */
export function batchesFor(
  system: System,
  requests: QuestionRequest[],
  options: AskOptions,
): { batch: QuestionBatch; indexes: number[] }[] {
  checkOptions(options);
  const problems = new Problems();
  const batches = bySettings(system, requests).map((indexes) => {
    const some = indexes.map((index) => requests[index]!);
    return {
      indexes,
      batch: problems.attempt(
        () =>
          new QuestionBatch(
            lowerPlayed(system, changesOf(some[0]!.question)),
            some,
            options,
            settingsKey(system, some[0]!.question),
          ),
      )!,
    };
  });
  problems.raise();
  return batches;
}

/** For each request, its answers by horizon. */
export async function answerAll(system: System, requests: QuestionRequest[], options: AskOptions): Promise<Answer[][]> {
  const answers: Answer[][] = [];
  for (const { batch, indexes } of batchesFor(system, requests, options)) {
    options.signal?.throwIfAborted();
    await batch.solve().solveWhatDiceCannot();
    if (options.precision === undefined) await batch.roll(options.souls ?? DEFAULTS.souls);
    const found =
      options.precision === undefined
        ? indexes.map((_, index) => batch.answers(index))
        : await rollToPrecision(batch, indexes.length, options.precision, options.souls);
    indexes.forEach((index, at) => (answers[index] = found[at]!));
  }
  return answers;
}

/** For each question, an answer for each of its horizons. Questions asked together share their work. */
async function askEach(system: System, questions: readonly Question[], options: AskOptions = {}): Promise<Answer[][]> {
  // An aim has a best play of its own at each horizon.
  const requests = questions.map((question): QuestionRequest[] =>
    question.seeks
      ? eachHorizon(question).map((one) => ({ question: one }))
      : [{ question, horizons: horizonsOf(question) }],
  );
  const answers = await answerAll(system, requests.flat(), options);
  return requests.map(({ length }) => answers.splice(0, length).flat());
}

/** The same answers, in one list. */
export const ask = async (
  system: System,
  questions: readonly Question[],
  options: AskOptions = {},
): Promise<Answer[]> => (await askEach(system, questions, options)).flat();

export interface CurveOptions extends AskOptions {
  lives?: number | undefined;
  /** The first horizon: 1 by default, 0 to begin with the souls as they are set up. */
  from?: 0 | 1 | undefined;
}

/** For each question, its answers after each number of lives. A curve is all exact or all simulated. */
export async function curves(
  system: System,
  questions: readonly Question[],
  options: CurveOptions = {},
): Promise<Answer[][]> {
  checkOptions(options);
  const { from = 1, lives = DEFAULTS.lives } = options;
  const ranges = questions.map((question) =>
    question.from === undefined ? { ...question, from, horizon: lives } : question,
  );
  const found = await askEach(system, ranges, { fractions: false, ...options });
  return found.map((curve, index) => {
    const { seeks, text } = questions[index]!;
    return seeks ? curve : curve.map((answer) => ({ ...answer, question: text }));
  });
}
