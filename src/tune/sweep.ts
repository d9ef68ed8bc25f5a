import type { Answer } from "../answer/answer.js";
import { parseQuestions } from "../answer/ask.js";
import { answersOf, type JobOptions } from "../answer/jobs.js";
import { eachHorizon } from "../language/build-question.js";
import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { type Wording, wordingOf } from "../language/wording.js";
import type { System } from "../system/system.js";
import { grouped } from "../text/numbers.js";
import { axesOf, type Axis, countPoints, everyPoint, printSettings, settingsAt, type SettingsOf } from "./axes.js";
import { answerPoints, methodFor } from "./cells.js";

export interface SweepOptions extends JobOptions {
  /** Each is `NAME`, for the setting's own `in` list, or `NAME=VALUES`. */
  over: readonly string[];
}

export interface Sweep extends Wording {
  /** The first of the `questions`. */
  question: string;
  /** A range of horizons gives one for each. */
  questions: string[];
  axes: Axis[];
  /** For each combination, with the last axis changing fastest, one for each question. */
  answers: (Answer & { settings: SettingsOf })[];
}

/** Some questions, over every combination of some settings. */
export async function sweep(system: System, texts: string | readonly string[], options: SweepOptions): Promise<Sweep> {
  const questions = parseQuestions([texts].flat()).flatMap(eachHorizon);
  if (questions.length === 0) refuse("A sweep needs a question.");
  const axes = axesOf(system, options.over, questions);
  if (axes.length === 0)
    refuse(
      "A sweep needs a setting to move.",
      undefined,
      "Name one with `--over`, as in `--over start_level=0..10`.",
      "name-setting",
    );
  const cells = countPoints(axes) * questions.length;
  if (cells > LIMITS.sweepCells)
    refuse(
      `This sweep has ${grouped(cells)} cells; the limit is ${grouped(LIMITS.sweepCells)}.`,
      undefined,
      "Take bigger steps, as in `0..100:5`.",
    );
  const points = everyPoint(axes);
  const results = await answerPoints(system, questions, axes, points, {
    ...options,
    method: methodFor(system, questions, axes, options),
  });
  const answers = results.flatMap((result, index) => {
    const settings = settingsAt(axes, points[index]!);
    return answersOf(result, printSettings(settings)).map((answer) => ({ settings, ...answer }));
  });
  return {
    question: questions[0]!.text,
    questions: questions.map(({ text }) => text),
    axes,
    answers,
    ...wordingOf(system.rules),
  };
}
