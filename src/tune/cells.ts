import { BardoError } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import { batchesFor } from "../answer/ask.js";
import type { Method } from "../answer/options.js";
import { type System, vary } from "../system/system.js";
import { type Axis, type Point, settingsAt } from "./axes.js";
import { type JobOptions, type JobResult, runJobs } from "../answer/jobs.js";

/** Under `auto`, if the first, middle and last points are all too big to solve, the others are not tried. */
export function methodFor(system: System, questions: Question[], axes: Axis[], options: JobOptions): Method {
  const { method = "auto" } = options;
  const requests = questions.map((question) => ({ question }));
  // Mistakes in the questions are reported once, here, and not for each point.
  batchesFor(system, requests, options);
  if (method !== "auto") return method;
  const canSolve = (share: number) => {
    const set = settingsAt(
      axes,
      axes.map(({ values }) => Math.round(share * (values.length - 1))),
    );
    try {
      return batchesFor(vary(system, { set }), requests, { fractions: false }).some(({ batch, indexes }) => {
        batch.solve();
        return indexes.some((_, index) => batch.isExact(index));
      });
    } catch (error) {
      if (error instanceof BardoError) return true;
      throw error;
    }
  };
  return [0, 0.5, 1].some(canSolve) ? "auto" : "simulate";
}

export function answerPoints(
  system: System,
  questions: Question[],
  axes: Axis[],
  points: Point[],
  options: JobOptions,
): Promise<JobResult[]> {
  const jobs = points.map((point) => ({ choices: { set: settingsAt(axes, point) }, asks: [{ questions }] }));
  return runJobs(system, jobs, { fractions: false, ...options });
}
