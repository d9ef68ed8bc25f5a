import { lowerPlayed } from "../play/played.js";
import type { System } from "../system/system.js";
import { checkOptions, DEFAULTS, type DiceOptions } from "./options.js";
import { type Tally, tally } from "./tally.js";

export interface SimulateOptions extends DiceOptions {
  lives?: number | undefined;
}

/** The raw Monte Carlo tally. It always rolls every soul. */
export async function simulate(system: System, options: SimulateOptions = {}): Promise<Tally> {
  checkOptions(options);
  const { lives = DEFAULTS.lives, souls = DEFAULTS.souls, seed = DEFAULTS.seed } = options;
  return tally(lowerPlayed(system), { ...options, lives, souls, seed });
}
