import type { RunOptions } from "../simulate/run.js";
import type { Choices, System } from "../system/system.js";
import { vary } from "../system/system.js";
import { load } from "./load.js";
import { workersOf } from "./pool.js";

/** A loaded system, or its name as on the command line. */
export type SystemLike = System | string;

/** A core function's options, with a number of threads (by default, every core) in place of the threads themselves. */
export type Threaded<Options> = Omit<Options, keyof Pick<RunOptions, "workers">> &
  Choices & { threads?: number | undefined };

export const systemOf = (system: SystemLike, choices: Choices = {}): System =>
  typeof system === "string" ? load(system, choices) : vary(system, choices);

export const withPool = <Options extends { threads?: number | undefined }>(options: Options) => ({
  ...options,
  workers: workersOf(options.threads),
});
