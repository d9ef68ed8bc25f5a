import type { Observer } from "../program/formula.js";
import type { Fault, Program } from "../program/program.js";
import type { Period } from "../text/words.js";
import type { Flag, Histogram, Scatter } from "./kernel/counters.js";

/** A program whose `count` steps say what to tally. */
export interface Plan {
  program: Program;
  lives: number;
  /** For each counter: whether each life is kept apart, or all are added up. */
  byLife: boolean[];
  /** For each counter of which moments are enough: what to take the moments of, if its values are too many for a histogram. */
  observers?: (Observer | undefined)[];
}

/** The compiler's optional passes. Turning one off changes the speed and the draws, never the odds. */
export interface Passes {
  /** Eight 16-bit lanes in place of four 32-bit ones, where the ranges allow. */
  narrowLanes: boolean;
  /** Fixed dice are rolled ahead, a column at a time. */
  diceStreams: boolean;
  /** Tables of numbers or of single dice are looked up, without a branch for each row. */
  lookups: boolean;
  /** Narrow counts share a histogram. */
  jointCounts: boolean;
  /** The marks of an `on`'s rows are tallied through the roll that picks the row. */
  rowMarks: boolean;
  /** By a profile: rare branches and uneven loops are queued, and a loop's first turns are written out. */
  queues: boolean;
  /** Long lists stay in memory, where each lane fetches its own item. */
  listsInPlace: boolean;
  /** Shorter instructions, where the engine has them. They are used only where their result is fixed, so the draws stay the same. */
  relaxedSimd: boolean;
}

export const ALL_PASSES: Passes = {
  narrowLanes: true,
  diceStreams: true,
  lookups: true,
  jointCounts: true,
  rowMarks: true,
  queues: true,
  listsInPlace: true,
  relaxedSimd: true,
};

/** A compiled plan. It can be sent to another thread. */
export interface Kernel {
  module: WebAssembly.Module;
  bits: 16 | 32;
  bytes: number;
  image: { address: number; bytes: Uint8Array }[];
  generatorAt: number;
  faultAt: number;
  faults: Fault[];
  period: Period;
  flags: Flag[];
  histograms: Histogram[];
  scatters: Scatter[];
  lives: number;
  byLife: boolean[];
  observers: (Observer | undefined)[];
  /** How many values each counter has. */
  widths: number[];
}

/** Souls `from` to `to` of the run with this seed. `from` starts a block. */
export interface RollJob {
  kernel: Kernel;
  seed: number;
  from: number;
  to: number;
}
