import type { JobBundle } from "../answer/jobs.js";
import { BardoError, type Diagnostic } from "../language/diagnostic.js";
import type { RollJob } from "../simulate/plan.js";
import { rollBlocks } from "../simulate/roll-blocks.js";

/** Thrown errors lose their fields between threads, so diagnostics travel as data. */
export type Reply<T> = { result: T } | { diagnostics: Diagnostic[] };

async function reply<T>(work: () => T | Promise<T>): Promise<Reply<T>> {
  try {
    return { result: await work() };
  } catch (error) {
    if (error instanceof BardoError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

export const roll = (job: RollJob) => reply(() => rollBlocks(job));
export const runJobs = (job: JobBundle) => reply(async () => (await import("../answer/jobs.js")).runJobsHere(job));
