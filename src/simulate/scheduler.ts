// Shares numbered units of work out between this thread and others. Batches are sized by the clock, so where a unit is
// worked out varies from run to run. What it comes to must not.

/** Works out the units from `from` up to `to`. */
type Work = (from: number, to: number) => Promise<void>;

export interface Schedule {
  here: Work;
  elsewhere: Work;
  /** How long a batch should take in each place. With 0, it is one unit. */
  seconds: { here: number; elsewhere: number };
  /** With less than this left, the work is finished sooner than other threads could start. */
  worthThreadsSeconds: number;
  /** Whether this thread, which is already warm, keeps a share once others have started. It then runs `alone`. */
  alone?: Work;
  mostUnits?: number;
}

/** A batch is at most this many times the last, since the first ones run unoptimised code. */
const GROWTH = 16;
/** A unit that takes longer than this is slow whether or not its code is optimised. */
const SLOW_SECONDS = 0.02;
/** Near the end, batches shrink so that the threads finish together, but not below this. */
const SHORTEST_SECONDS = 0.02;
/** How long this thread works before it lets timers and messages in. */
const YIELD_MS = 20;

/** Keeps what it has learnt of the speed from one run to the next. */
export class BatchScheduler {
  private unitsPerSecond = 0;
  private largestBatch = 0;

  /** Runs the units from `first` up to `end`. If any fail, it throws what the earliest threw, as one thread would. */
  async run(first: number, end: number, schedule: Schedule, threads: number, signal?: AbortSignal): Promise<void> {
    const { seconds, alone, mostUnits = Infinity } = schedule;
    let next = first;
    let failure: { from: number; error: unknown } | undefined;
    const left = () => (failure ? 0 : end - next);

    const runBatch = async (work: Work, duration: number, sharers: number) => {
      const fairShare = Math.max(left() / sharers, this.unitsPerSecond * SHORTEST_SECONDS);
      const wanted = Math.min(this.unitsPerSecond * duration, GROWTH * this.largestBatch, mostUnits, fairShare, left());
      const units = Math.max(1, Math.floor(wanted));
      const from = next;
      next += units;
      const started = performance.now();
      try {
        signal?.throwIfAborted();
        await work(from, from + units);
      } catch (error) {
        if (!failure || from < failure.from) failure = { from, error };
        return;
      }
      this.largestBatch = Math.max(this.largestBatch, units);
      this.unitsPerSecond = units / ((performance.now() - started + 0.01) / 1000);
    };
    const runHere = async (work: Work, shouldStop: () => boolean) => {
      for (let yielded = performance.now(); left() > 0 && !shouldStop();) {
        await runBatch(work, seconds.here, 1);
        if (performance.now() - yielded < YIELD_MS) continue;
        await new Promise((resolve) => setTimeout(resolve));
        yielded = performance.now();
      }
    };
    const runElsewhere = async () => {
      while (left() > 0) await runBatch(schedule.elsewhere, seconds.elsewhere, threads);
    };

    const isSpeedKnown = () => this.largestBatch > (seconds.here > 0 && this.unitsPerSecond * SLOW_SECONDS > 1 ? 1 : 0);
    const isLong = () => isSpeedKnown() && left() > Math.max(1, this.unitsPerSecond * schedule.worthThreadsSeconds);
    await runHere(schedule.here, () => threads > 1 && isLong());
    const others = Array.from({ length: alone ? threads - 1 : threads }, runElsewhere);
    await Promise.all([...others, ...(alone ? [runHere(alone, () => false)] : [])]);
    if (failure) throw failure.error;
  }
}
