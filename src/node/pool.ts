import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { Piscina } from "piscina";
import type { WorkerPool } from "../answer/jobs.js";
import { BardoError } from "../language/diagnostic.js";
import { needWhole } from "../answer/options.js";
import { hasRelaxedSimd } from "../simulate/relaxed.js";
import type { Reply } from "./worker.js";

const MOST_THREADS = 256;
/** The built file, also when this one runs from source. */
const WORKER = new URL("../../dist/node/worker.cjs", import.meta.url).href;

const pools = new Map<number, Promise<Piscina>>();

/** Started at first use and kept. Idle threads do not hold the process open. */
function poolOf(threads: number): Promise<Piscina> {
  const start = async () => {
    const { Piscina } = await import("piscina");
    const pool = new Piscina({
      filename: WORKER,
      name: "roll",
      minThreads: threads,
      maxThreads: threads,
      execArgv: [],
    });
    // A thread that dies with no task has lost no work, and the pool replaces it.
    return pool.on("error", () => undefined);
  };
  return pools.get(threads) ?? pools.set(threads, start()).get(threads)!;
}

export function workersOf(threads = Math.min(availableParallelism(), MOST_THREADS)): WorkerPool {
  needWhole("number of threads", threads, 1, MOST_THREADS);
  // Node 20 has it only behind this flag.
  if (!hasRelaxedSimd()) setFlagsFromString("--experimental-wasm-relaxed-simd");
  const run = async <T>(name: string, job: unknown, signal?: AbortSignal): Promise<T> => {
    const running = (await poolOf(threads)).run(job, { name, signal: signal ?? null }) as Promise<Reply<T>>;
    // An abort rejects with the signal's own reason, as on one thread, and not with piscina's error.
    const reply = await running.finally(() => signal?.throwIfAborted());
    if ("diagnostics" in reply) throw new BardoError(reply.diagnostics);
    return reply.result;
  };
  return {
    threads,
    roll: (job, signal) => run("roll", job, signal),
    runJobs: (job, signal) => run("runJobs", job, signal),
  };
}
