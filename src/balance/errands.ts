import { BardoError, type Diagnostic } from "../language/diagnostic.js";
import type { Question } from "../language/syntax.js";
import type { Answer } from "../questions/answer.js";
import { answerAll } from "../questions/ask.js";
import type { AskOptions } from "../questions/options.js";
import { type Choices, type System, vary } from "../questions/system.js";
import type { Rollers } from "../simulate/run.js";

/** Questions to answer under one combination of variants and settings. */
export interface Errand {
  choices: Choices;
  /** Each list is asked on its own, with its own options on top of the common ones. */
  asks: { questions: Question[]; options?: PortableOptions }[];
}

/** The options that can be sent to another thread. */
export type PortableOptions = Omit<AskOptions, "rollers" | "signal" | "onProgress">;

export type Result = { answers: Answer[] } | { diagnostics: Diagnostic[] };

export interface ErrandJob {
  system: System;
  errands: Errand[];
  options: PortableOptions;
}

/** Other threads that can roll blocks and run errands. */
export interface Workers extends Rollers {
  runErrands(job: ErrandJob, signal?: AbortSignal): Promise<Result[]>;
}

export interface BalanceOptions extends AskOptions {
  rollers?: Workers | undefined;
  /** Called as combinations of settings are finished. */
  onCells?: ((done: number, of: number) => void) | undefined;
}

async function runErrand(system: System, { choices, asks }: Errand, common: AskOptions): Promise<Result> {
  try {
    const varied = vary(system, choices);
    let answers: Answer[] = [];
    for (const { questions, options } of asks)
      answers = answers.concat(
        (
          await answerAll(
            varied,
            questions.map((question) => ({ question })),
            { ...common, ...options },
          )
        ).flat(),
      );
    return { answers };
  } catch (error) {
    if (error instanceof BardoError) return { diagnostics: error.diagnostics };
    throw error;
  }
}

/** One thread's share. */
export async function runErrandsHere({ system, errands, options }: ErrandJob): Promise<Result[]> {
  const results: Result[] = [];
  for (const errand of errands) results.push(await runErrand(system, errand, options));
  return results;
}

/** Work that would take less than this here is not worth warming other threads up for. */
const WORTH_THREADS_MS = 600;
const JOB_MS = 100;

/** Results in order. Where each is worked out depends on the clock; what it comes to does not. */
export async function runErrands(system: System, errands: Errand[], all: BalanceOptions): Promise<Result[]> {
  const { rollers, signal, onCells, souls, seed, method, maxLives, precision, fractions, passes, work, mostValues } =
    all;
  const options = { souls, seed, method, maxLives, precision, fractions, passes, work, mostValues };
  const threads = rollers?.threads ?? 1;
  const results: Result[] = [];
  let [next, done, each] = [0, 0, 0];
  const runSome = async (count: number, run: (some: Errand[]) => Promise<Result[]>) => {
    signal?.throwIfAborted();
    const [first, started] = [next, performance.now()];
    const some = errands.slice(first, (next += count));
    (await run(some)).forEach((result, index) => (results[first + index] = result));
    each = (performance.now() - started) / some.length;
    onCells?.((done += some.length), errands.length);
  };
  const runOneHere = async (shared?: Rollers) => {
    await runSome(1, async ([errand]) => [await runErrand(system, errand!, { ...options, rollers: shared, signal })]);
    if (performance.now() - paused < 10) return;
    await new Promise((resolve) => setTimeout(resolve));
    paused = performance.now();
  };

  let paused = performance.now();
  const left = () => errands.length - next;
  const isLong = () => threads > 1 && left() >= threads && each * left() > WORTH_THREADS_MS;
  while (left() > 0 && !isLong()) await runOneHere(rollers);
  // This thread is already warm, so it keeps a share.
  const here = async () => {
    while (left() > 0) await runOneHere();
  };
  const elsewhere = async () => {
    const count = () => Math.ceil(Math.min(JOB_MS / (each + 0.1), left() / (2 * threads)));
    while (left() > 0)
      await runSome(count(), (some) => rollers!.runErrands({ system, errands: some, options }, signal));
  };
  await Promise.all([...Array.from({ length: threads - 1 }, elsewhere), here()]).finally(() => (next = errands.length));
  return results;
}

/** The answers, or the errand's fault with a word on where it arose. */
export function answersOf(result: Result, where: string): Answer[] {
  if ("answers" in result) return result.answers;
  throw new BardoError(
    result.diagnostics.map((one) => ({ ...one, message: where ? `With ${where}: ${one.message}` : one.message })),
  );
}
