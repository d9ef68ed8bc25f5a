import type { WorkerPool } from "../../answer/jobs.js";
import { BardoError } from "../../language/diagnostic.js";
import type { BundledRules } from "../library.js";
import type { Failure, Job, Message, Report, ResultOf } from "./jobs.js";
import { perform } from "./perform.js";
import { forNotebook } from "./remedies.js";
import { Reader, RulesError } from "./scenario.js";
import { yieldToEvents } from "./sharpen.js";

// A worker runs all the jobs that it is given side by side; each gives way to the others between steps.

/** Filled in by the bundler. */
declare const SYSTEMS: BundledRules[];

/** More reports than this would only keep the page busy drawing. */
const REPORT_MS = 80;

const reader = new Reader(SYSTEMS);
const running = new Map<number, AbortController>();
const waiting = new Map<number, (report: Report) => void>();
let lastAsked = 0;

const send = (message: Message) => postMessage(message);

/** Other threads are reached through the page, which stops their work when it stops `parent`. */
function helpersOf(parent: number, threads: number, signal: AbortSignal): WorkerPool {
  const ask = <Kind extends "roll" | "jobs">(job: Job<Kind> & Job) =>
    new Promise<ResultOf<Kind>>((resolve, reject) => {
      signal.throwIfAborted();
      const id = ++lastAsked;
      const settle = ({ value, failure }: Report) => {
        waiting.delete(id);
        signal.removeEventListener("abort", giveUp);
        if (failure) reject(new BardoError(failure.diagnostics));
        else resolve(value as ResultOf<Kind>);
      };
      const giveUp = () => {
        waiting.delete(id);
        reject(signal.reason as Error);
      };
      waiting.set(id, settle);
      signal.addEventListener("abort", giveUp);
      send({ type: "help", id, job, parent });
    });
  return {
    threads,
    roll: (job) => ask<"roll">({ kind: "roll", job }),
    runJobs: (job) => ask<"jobs">({ kind: "jobs", job }),
  };
}

function failureOf(error: unknown): Failure {
  if (error instanceof RulesError)
    return { diagnostics: error.diagnostics.map(forNotebook), isInRules: true, setting: error.setting };
  if (error instanceof BardoError) return { diagnostics: error.diagnostics.map(forNotebook) };
  const why = error instanceof Error ? error.message : String(error);
  return { diagnostics: [{ message: `Bardo had to stop, and gives no result: ${why}` }] };
}

async function run(id: number, job: Job, threads: number): Promise<void> {
  const { signal } = running.set(id, new AbortController()).get(id)!;
  const report = (some: Report) => send({ type: "report", id, report: some });
  let [told, hasValue] = [performance.now(), false];
  const tell = (some: Report) => {
    const isFirst = !hasValue && some.value !== undefined;
    if (!isFirst && performance.now() - told < REPORT_MS) return;
    [told, hasValue] = [performance.now(), hasValue || isFirst];
    report(some);
  };
  try {
    // While a slider is dragged, most jobs are stopped before they begin.
    await yieldToEvents(signal);
    const value = await perform(job, reader, {
      options: { signal, workers: helpersOf(id, threads, signal), solved: new Map() },
      tell,
    });
    report({ value, isDone: true });
  } catch (error) {
    report({ ...(!signal.aborted && { failure: failureOf(error) }), isDone: true });
  }
  running.delete(id);
}

addEventListener("message", ({ data }: MessageEvent<Message>) => {
  if (data.type === "start") void run(data.id, data.job, data.threads);
  else if (data.type === "stop") running.get(data.id)?.abort();
  else if (data.type === "report") waiting.get(data.id)?.(data.report);
});
