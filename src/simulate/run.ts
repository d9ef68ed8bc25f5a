import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { grouped } from "../text/numbers.js";
import { Counts } from "./counts.js";
import { BLOCK } from "./kernel/memory.js";
import { Moments } from "./moments.js";
import type { Kernel, RollJob } from "./plan.js";
import { rollBlocks, type Rolled } from "./roll-blocks.js";
import { BatchScheduler } from "./scheduler.js";

/** Other threads that can roll blocks. */
export interface BlockWorkers {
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
  workers?: BlockWorkers | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

const SCHEDULE = { seconds: { here: 0.1, elsewhere: 0.25 }, worthThreadsSeconds: 0.08 };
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
  private readonly scheduler = new BatchScheduler();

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
  async extendTo(souls: number, { workers, signal, onProgress }: RunOptions = {}): Promise<void> {
    const { kernel, seed } = this;
    // A block's dice depend only on its number, so how blocks are shared out cannot change the counts.
    const rollingBy = (roll: (job: RollJob) => Rolled | Promise<Rolled>) => async (first: number, end: number) => {
      const from = first * BLOCK;
      this.early.set(from, await roll({ kernel, seed, from, to: Math.min(souls, end * BLOCK) }));
      this.takeInOrder();
      onProgress?.({ souls: this.souls, of: souls, rebirths: this.rebirths, seconds: this.seconds });
    };
    const schedule = {
      ...SCHEDULE,
      here: rollingBy(rollBlocks),
      elsewhere: rollingBy((job) => workers!.roll(job, signal)),
      mostUnits: MOST_JOB_REBIRTHS / BLOCK / (kernel.lives + 1),
    };
    await this.scheduler.run(
      Math.ceil(this.souls / BLOCK),
      Math.ceil(souls / BLOCK),
      schedule,
      workers?.threads ?? 1,
      signal,
    );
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
