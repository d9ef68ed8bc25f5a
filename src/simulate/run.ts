import { refuse } from "../language/diagnostic.js";
import { grouped, LIMITS } from "../language/limits.js";
import { Counts } from "./counts.js";
import { BLOCK } from "./kernel/memory.js";
import { Moments } from "./moments.js";
import type { Kernel, RollJob } from "./plan.js";
import { rollBlocks, type Rolled } from "./roll-blocks.js";

/** Other threads that can roll blocks. */
export interface Rollers {
  threads: number;
  roll(job: RollJob, signal?: AbortSignal): Promise<Rolled>;
}

export interface Progress {
  souls: number;
  of: number;
  rebirths: number;
  seconds: number;
}

export interface RunOptions {
  rollers?: Rollers | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Jobs are sized by the clock, which cannot change the counts: a block's dice depend only on its number. */
const JOB_SECONDS = { here: 0.1, elsewhere: 0.25 };
/** A run with less than this left is finished sooner than threads could start. */
const WORTH_THREADS_SECONDS = 0.08;
/** Keeps a job's 32-bit bins from overflowing. */
const MOST_JOB_REBIRTHS = 2 ** 32 - 1;

/** A simulation, which can be extended with more souls. */
export class Run {
  souls = 0;
  readonly counts: Counts[];
  /** For each counter, by life: the moments of the souls that were not counted value by value. */
  readonly moments: Map<number, Moments>[];
  readonly rolled: Float64Array;
  /** Jobs that finished before an earlier one, by their first soul. */
  private readonly early = new Map<number, Rolled>();
  private readonly started = performance.now();
  private blocksPerSecond = 0;
  private lastJobBlocks = 0;

  constructor(
    readonly kernel: Kernel,
    readonly seed: number,
    private readonly mostValues: number = LIMITS.countedValues,
  ) {
    this.moments = kernel.widths.map(() => new Map());
    this.counts = kernel.widths.map((width) => new Counts(width));
    this.rolled = new Float64Array(kernel.lives + 1);
  }

  get rebirths(): number {
    return this.rolled.reduce((sum, souls) => sum + souls) - this.rolled[0]!;
  }

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  /** Rolls until there are `souls` in all. Only a run that ends on a whole block can be extended again. */
  async extendTo(souls: number, { rollers, signal, onProgress }: RunOptions = {}): Promise<void> {
    const { kernel, seed } = this;
    let next = this.souls;
    /** The earliest failure is the one reported, as it would be on one thread. */
    let failure: { from: number; error: unknown } | undefined;
    const blocksLeft = () => (failure ? 0 : Math.ceil((souls - next) / BLOCK));

    const runJob = async (seconds: number, sharers: number, roll: (job: RollJob) => Rolled | Promise<Rolled>) => {
      const wanted = Math.min(
        this.blocksPerSecond * seconds,
        16 * this.lastJobBlocks,
        MOST_JOB_REBIRTHS / BLOCK / (kernel.lives + 1),
      );
      const fairShare = Math.max(blocksLeft() / sharers, this.blocksPerSecond * 0.02);
      const blocks = Math.max(1, Math.floor(Math.min(wanted, fairShare)));
      const job = { kernel, seed, from: next, to: (next = Math.min(souls, next + blocks * BLOCK)) };
      const before = performance.now();
      try {
        signal?.throwIfAborted();
        this.early.set(job.from, await roll(job));
        this.takeInOrder();
      } catch (error) {
        if (!failure || job.from < failure.from) failure = { from: job.from, error };
        return;
      }
      this.lastJobBlocks = Math.max(this.lastJobBlocks, blocks);
      this.blocksPerSecond = blocks / ((performance.now() - before + 0.01) / 1000);
      onProgress?.({ souls: this.souls, of: souls, rebirths: this.rebirths, seconds: this.seconds });
    };

    const threads = rollers?.threads ?? 1;
    // The first job runs unoptimised code, so it says little of the speed, unless it is very slow.
    const isLong = () =>
      (this.lastJobBlocks > 1 || this.blocksPerSecond < 50) &&
      this.souls > 0 &&
      blocksLeft() > Math.max(1, this.blocksPerSecond * WORTH_THREADS_SECONDS);
    for (let paused = performance.now(); blocksLeft() > 0 && !(threads > 1 && isLong());) {
      await runJob(JOB_SECONDS.here, 1, rollBlocks);
      if (performance.now() - paused > 50)
        paused = await new Promise<number>((resolve) => setTimeout(() => resolve(performance.now())));
    }
    const keepBusy = async () => {
      while (blocksLeft() > 0) await runJob(JOB_SECONDS.elsewhere, threads, (job) => rollers!.roll(job, signal));
    };
    await Promise.all(Array.from({ length: threads }, keepBusy));
    if (failure) throw failure.error;
  }

  /** Sums of doubles depend on their order, and the result must not depend on the threads. */
  private takeInOrder(): void {
    for (let next; (next = this.early.get(this.souls));) {
      this.early.delete(this.souls);
      this.take(next);
    }
  }

  private take({ counts, moments, rolled }: Rolled): void {
    counts.forEach((packed, counter) => this.counts[counter]!.merge(packed));
    for (const { counter, life, moments: block } of moments) {
      const byLife = this.moments[counter]!;
      byLife.set(life, (byLife.get(life) ?? new Moments()).merge(block));
    }
    rolled.forEach((souls, life) => (this.rolled[life]! += souls));
    this.souls += rolled[0]!;
    if (this.counts.reduce((values, { size }) => values + size, 0) > this.mostValues) refuseManyValues(this.mostValues);
  }
}

export function refuseManyValues(limit: number): never {
  return refuse(
    `The souls have more than the limit of ${grouped(limit)} different values to count.`,
    undefined,
    "Roll fewer souls or lives, round the value in the rules (as in `gold / 1000`), or ask for a `mean`, `sd` or `chance`.",
  );
}
