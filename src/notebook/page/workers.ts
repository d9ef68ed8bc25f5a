import type { Job, JobKind, Message, Report, ResultOf } from "../engine/jobs.js";
import { unpack } from "../zlib.js";

// Hands jobs to Web Workers. The page itself never runs the rules, so no rules can freeze it.

/** The workers' script, packed to keep the page small. Filled in by the bundler. */
declare const ENGINE: string;

const THREADS = Math.min(8, navigator.hardwareConcurrency || 1);

/** The most workers in each lane. Long work has lanes of its own, so that it never holds up a slider. */
const LANES = { quick: 1, cells: 2, long: 2, pins: 1, chores: 1, texts: 1, helpers: THREADS };
export type Lane = keyof typeof LANES;

/** A worker that has not given up a stopped job by now is stuck in it, and is replaced. */
const PATIENCE_MS = 1_000;

interface Task {
  job: Job;
  listen: (report: Report) => void;
  /** Set once it is told to stop. */
  deadline?: ReturnType<typeof setTimeout>;
  /** Stops the work that others are doing for it. */
  helpers: Set<() => void>;
}

let engine = "";
let lastId = 0;

class WorkerSlot {
  readonly tasks = new Map<number, Task>();
  private worker: Worker | undefined;

  wake(): Worker {
    if (this.worker) return this.worker;
    const worker = (this.worker = new Worker(engine));
    worker.onmessage = ({ data }: MessageEvent<Message>) => worker === this.worker && this.hear(data, worker);
    worker.onerror = worker.onmessageerror = () => {
      const message = "The browser stopped the notebook's background work. It may have run out of memory.";
      for (const { listen } of this.dismiss().values())
        listen({ failure: { diagnostics: [{ message }] }, isDone: true });
    };
    return worker;
  }

  start(id: number, task: Task): void {
    this.tasks.set(id, task);
    this.wake().postMessage({ type: "start", id, job: task.job, threads: THREADS } satisfies Message);
  }

  stop(id: number): void {
    const task = this.tasks.get(id);
    if (!task || task.deadline) return;
    this.worker!.postMessage({ type: "stop", id } satisfies Message);
    this.release(task);
    task.deadline = setTimeout(() => {
      for (const [other, wanted] of this.dismiss()) this.start(other, wanted);
    }, PATIENCE_MS);
  }

  private hear(message: Message, worker: Worker): void {
    if (message.type === "help") {
      const parent = this.tasks.get(message.parent);
      if (!parent || parent.deadline) return;
      const stop = start("helpers", message.job, (report) => {
        if (!report.isDone || !parent.helpers.delete(stop)) return;
        worker.postMessage({ type: "report", id: message.id, report } satisfies Message);
      });
      parent.helpers.add(stop);
    } else if (message.type === "report") {
      const task = this.tasks.get(message.id);
      if (task && message.report.isDone) {
        clearTimeout(task.deadline);
        this.tasks.delete(message.id);
      }
      task?.listen(message.report);
    }
  }

  private release({ helpers }: Task): void {
    for (const stop of helpers) stop();
    helpers.clear();
  }

  /** Ends the worker, and gives the tasks that were still wanted. */
  private dismiss(): Map<number, Task> {
    this.worker?.terminate();
    this.worker = undefined;
    const all = [...this.tasks];
    this.tasks.clear();
    for (const [, task] of all) {
      clearTimeout(task.deadline);
      this.release(task);
    }
    return new Map(all.filter(([, task]) => !task.deadline));
  }
}

const slots = new Map(
  Object.entries(LANES).map(([lane, most]) => [lane, Array.from({ length: most }, () => new WorkerSlot())]),
);

/** Starting a worker is costly, so on a small machine the others would hold up the first chart. */
const HEAD_START_MS = 1_000;
let endHeadStart = () => {};
const headStart = new Promise<void>((resolve) => (endHeadStart = resolve));

/** Comes before any job. The first worker warms up while the page is drawn. */
export async function startWorkers(): Promise<void> {
  engine = URL.createObjectURL(new Blob([(await unpack(ENGINE))!], { type: "text/javascript" }));
  const first = slots.get("quick")![0]!;
  // Once the rules are read, the page asks at once for its first chart, if it has one.
  const endIfIdle = () => first.tasks.size === 0 && endHeadStart();
  first.wake().addEventListener("message", () => setTimeout(endIfIdle, 30));
  setTimeout(endHeadStart, HEAD_START_MS);
}

/** Gives a function that stops the job. Reports that were already on their way still arrive. */
export function start<Kind extends JobKind>(
  lane: Lane,
  job: Job<Kind>,
  listen: (report: Report<ResultOf<Kind>>) => void,
): () => void {
  const id = ++lastId;
  let slot: WorkerSlot | undefined;
  let isWanted = true;
  const begin = () => {
    if (!isWanted) return;
    slot = slots.get(lane)!.reduce((best, one) => (one.tasks.size < best.tasks.size ? one : best));
    slot.start(id, { job: job as Job, listen: listen as Task["listen"], helpers: new Set() });
  };
  if (lane === "quick") begin();
  else void headStart.then(begin);
  return () => {
    isWanted = false;
    slot?.stop(id);
  };
}
