import type { JobOptions } from "../../answer/jobs.js";
import type { Answer } from "../../answer/answer.js";
import { looksUpTo } from "../../answer/precision.js";
import type { QuestionBatch } from "../../answer/batch.js";
import type { Report } from "./jobs.js";

/** A running job's way to other threads, and back to the page. */
export interface JobContext<Value> {
  options: Pick<JobOptions, "workers" | "solved"> & { signal: AbortSignal };
  tell(report: Pick<Report<Value>, "value" | "progress">): void;
}

/** Lets waiting messages in, one of which may stop this job. */
export async function yieldToEvents(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve));
  signal.throwIfAborted();
}

/** Solves, then rolls more and more souls. The last answers are those of one run with that many. */
export async function* sharpen(
  batch: QuestionBatch,
  count: number,
  souls: number,
  signal: AbortSignal,
): AsyncGenerator<{ answers: Answer[][]; progress: number }> {
  await batch.solve().solveWhatDiceCannot();
  for (const look of batch.needsDice ? looksUpTo(souls) : [souls]) {
    await batch.roll(look);
    yield { answers: Array.from({ length: count }, (_, index) => batch.answers(index)), progress: look / souls };
    if (look < souls) await yieldToEvents(signal);
  }
}

/** For work that starts afresh each time: steps so long that the drafts add little to the whole. */
export function draftsUpTo(souls: number): number[] {
  const drafts: number[] = [];
  for (let some = 4_096; 4 * some <= souls; some *= 16) drafts.push(some);
  return [...drafts, souls];
}
