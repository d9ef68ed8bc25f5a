import type { Answer } from "../answer/answer.js";
import { parseQuestions } from "../answer/ask.js";
import { answersOf, type JobOptions } from "../answer/jobs.js";
import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type { System } from "../system/system.js";
import { grouped } from "../text/numbers.js";
import { axesOf, type Axis, countPoints, everyPoint, printSettings, settingsAt, type SettingsOf } from "./axes.js";
import { answerPoints, methodFor } from "./cells.js";

export interface SweepOptions extends JobOptions {
  /** Each is `NAME`, for the setting's own `in` list, or `NAME=VALUES`. */
  over: readonly string[];
}

export interface Sweep {
  question: string;
  axes: Axis[];
  /** One for each combination, with the last axis changing fastest. */
  answers: (Answer & { settings: SettingsOf })[];
}

/** One question, over every combination of some settings. */
export async function sweep(system: System, question: string, options: SweepOptions): Promise<Sweep> {
  const questions = parseQuestions([question]);
  const axes = axesOf(system, options.over, questions);
  if (axes.length === 0)
    refuse(
      "A sweep needs a setting to move.",
      undefined,
      "Name one with `--over`, as in `--over start_level=0..10`.",
      "name-setting",
    );
  if (countPoints(axes) > LIMITS.sweepCells)
    refuse(
      `This sweep has ${grouped(countPoints(axes))} cells; the limit is ${grouped(LIMITS.sweepCells)}.`,
      undefined,
      "Take bigger steps, as in `0..100:5`.",
    );
  const points = everyPoint(axes);
  const results = await answerPoints(system, questions, axes, points, {
    ...options,
    method: methodFor(system, questions, axes, options),
  });
  const answers = results.map((result, index) => {
    const settings = settingsAt(axes, points[index]!);
    return { settings, ...answersOf(result, printSettings(settings))[0]! };
  });
  return { question: questions[0]!.text, axes, answers };
}
