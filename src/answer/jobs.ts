import { BardoError, type Diagnostic } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import type { BlockWorkers } from "../simulate/run.js";
import { BatchScheduler } from "../simulate/scheduler.js";
import { type Choices, type System, vary } from "../system/system.js";
import type { Answer } from "./answer.js";
import { ask } from "./ask.js";
import type { AskOptions } from "./options.js";

/** Questions to answer under one combination of variants and settings. */
export interface QuestionJob {
  choices: Choices;
  /** Each list is asked on its own, with its own options on top of the common ones. */
  asks: { questions: Question[]; options?: PortableOptions }[];
}

/** The options that can be sent to another thread. */
export type PortableOptions = Omit<AskOptions, "workers" | "signal" | "onProgress" | "onSolving" | "solved">;

export type JobResult = { answers: Answer[] } | { diagnostics: Diagnostic[] };

export interface JobBundle<Options = PortableOptions> {
  system: System;
  jobs: QuestionJob[];
  options: Options;
}

/** Other threads that can roll blocks and run jobs. */
export interface WorkerPool extends BlockWorkers {
  runJobs(job: JobBundle, signal?: AbortSignal): Promise<JobResult[]>;
}

export interface JobOptions extends AskOptions {
  workers?: WorkerPool | undefined;
  /** Called as combinations of settings are finished. */
  onCells?: ((done: number, of: number) => void) | undefined;
}

async function runJob(system: System, { choices, asks }: QuestionJob, common: AskOptions): Promise<JobResult> {
  try {
    const varied = vary(system, choices);
    let answers: Answer[] = [];
    for (const { questions, options } of asks)
      answers = answers.concat(await ask(varied, questions, { ...common, ...options }));
    return { answers };
  } catch (error) {
    if (error instanceof BardoError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

/** One thread's share. */
export async function runJobsHere({ system, jobs, options }: JobBundle<AskOptions>): Promise<JobResult[]> {
  const results: JobResult[] = [];
  for (const job of jobs) results.push(await runJob(system, job, options));
  return results;
}

const SCHEDULE = { seconds: { here: 0, elsewhere: 0.1 }, worthThreadsSeconds: 0.6 };

/** Runs the jobs, on other threads too if they take long, and gives their results in order. */
export async function runJobs(system: System, jobs: QuestionJob[], all: JobOptions): Promise<JobResult[]> {
  const {
    workers,
    signal,
    solved,
    onCells,
    souls,
    seed,
    method,
    maxLives,
    precision,
    fractions,
    passes,
    work,
    mostValues,
  } = all;
  const options = { souls, seed, method, maxLives, precision, fractions, passes, work, mostValues };
  const results: JobResult[] = [];
  let done = 0;
  const runningBy = (run: (some: QuestionJob[]) => Promise<JobResult[]>) => async (from: number, to: number) => {
    (await run(jobs.slice(from, to))).forEach((result, index) => (results[from + index] = result));
    done += to - from;
    onCells?.(done, jobs.length);
  };
  const schedule = {
    ...SCHEDULE,
    // Until other threads have jobs of their own, they can help with this one's dice.
    here: runningBy((some) => runJobsHere({ system, jobs: some, options: { ...options, workers, signal, solved } })),
    alone: runningBy((some) => runJobsHere({ system, jobs: some, options: { ...options, signal, solved } })),
    elsewhere: runningBy((some) => workers!.runJobs({ system, jobs: some, options }, signal)),
  };
  await new BatchScheduler().run(0, jobs.length, schedule, workers?.threads ?? 1, signal);
  return results;
}

/** The answers, or the job's fault with a word on where it arose. */
export function answersOf(result: JobResult, where: string): Answer[] {
  if ("answers" in result) return result.answers;
  throw new BardoError(
    result.diagnostics.map((one) => ({ ...one, message: where ? `With ${where}: ${one.message}` : one.message })),
  );
}
