import { type Tally, tally } from "./tally.js";
import { checkOptions, DEFAULTS, type DiceOptions } from "./options.js";
import { lowerSystem, type System } from "../system/system.js";

export interface SimulateOptions extends DiceOptions {
  lives?: number | undefined;
}

/** The raw Monte Carlo tally. It always rolls every soul. */
export async function simulate(system: System, options: SimulateOptions = {}): Promise<Tally> {
  checkOptions(options);
  const { lives = DEFAULTS.lives, souls = DEFAULTS.souls, seed = DEFAULTS.seed } = options;
  return tally(lowerSystem(system), { ...options, lives, souls, seed });
}
