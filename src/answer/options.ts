import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import type { Rules } from "../language/syntax.js";
import type { Passes } from "../simulate/plan.js";
import type { RunOptions } from "../simulate/run.js";
import { grouped } from "../text/numbers.js";
import type { Finding } from "./answer.js";

export const METHODS = ["auto", "exact", "simulate"] as const;
export type Method = (typeof METHODS)[number];

export const DEFAULTS = { souls: 1_000_000, seed: 1, maxLives: 1_000, lives: 10 } as const;

export interface DiceOptions extends RunOptions {
  souls?: number | undefined;
  seed?: number | undefined;
  passes?: Passes | undefined;
}

export interface AskOptions extends DiceOptions {
  method?: Method | undefined;
  /** Where simulating `ever` stops. */
  maxLives?: number | undefined;
  /** Rolls until each 95% interval's half-width is this small. `souls` is then the most to roll. */
  precision?: number | undefined;
  /** `true` for fractions whenever nothing was cut, `false` for none. By default, those that are short and cheap. */
  fractions?: boolean | undefined;
  /** The solver's budget for one chain, in place of the method's own. */
  work?: number | undefined;
  /** The larger budget that `auto` turns to where dice would give only bounds. */
  workIfBounded?: number | undefined;
  /** Keeps what was solved, and what could not be, for a caller that asks the same again. */
  solved?: Map<Rules, Map<string, (Finding[] | undefined)[]>> | undefined;
  /** Told now and then, during a long solve, how many states have been met. */
  onSolving?: ((states: number) => void) | undefined;
  /** A simulated distribution with more values than this has its rare neighbours lumped together. */
  mostValues?: number | undefined;
}

export function needWhole(name: string, value: number | undefined, least: number, most: number): void {
  if (value !== undefined && !(Number.isInteger(value) && value >= least && value <= most))
    refuse(`The ${name} must be a whole number from ${grouped(least)} to ${grouped(most)}, not ${value}.`);
}

export function checkOptions({
  souls,
  seed,
  maxLives,
  precision,
  method,
  lives,
}: AskOptions & { lives?: number | undefined }): void {
  needWhole("number of souls", souls, 1, LIMITS.souls);
  needWhole("seed", seed, 0, Number.MAX_SAFE_INTEGER);
  needWhole("most lives to simulate", maxLives, 1, LIMITS.lives);
  needWhole("number of lives", lives, 1, LIMITS.lives);
  if (precision !== undefined && !(precision > 0)) refuse(`The precision must be above 0, not ${precision}.`);
  if (method !== undefined && !METHODS.includes(method))
    refuse(`The method must be one of ${METHODS.join(", ")}, not ${method}.`);
}
