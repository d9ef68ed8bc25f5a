import { ask } from "../answer/ask.js";
import { type AskOptions, DEFAULTS } from "../answer/options.js";
import type { Endings } from "../figures/system/endings.js";
import { mentionOf, questionOf } from "../language/build-question.js";
import type { Outline } from "../system/outline.js";
import type { System } from "../system/system.js";

// How many lives a report follows, if it is not told.

const CAMPAIGN = 30;
/** With fewer than this alive, further lives show next to nothing. */
const FEW_ALIVE = 0.01;
const FEWEST_LIVES = 3;

/** Small systems whose souls last long are followed for longer. */
function longerFor({ states, records, marks }: Outline, endings: Endings | undefined): number {
  const mean = endings?.lives?.method === "exact" ? (endings.lives.value ?? 0) : 0;
  const isSmall = states.length + records.length + marks.length <= 4;
  return isSmall && mean > DEFAULTS.lives && mean <= 50 ? 10 * Math.ceil((1.5 * mean) / 10) : DEFAULTS.lives;
}

/** It stops once hardly anyone is left. A party that is mostly still there after the usual number is followed for a whole campaign. */
export async function horizonFor(
  system: System,
  outline: Outline,
  endings: Endings | undefined,
  options: AskOptions,
): Promise<number> {
  if (outline.fates.length === 0) return outline.party ? CAMPAIGN : DEFAULTS.lives;
  const question = { ...questionOf("chance", { subject: mentionOf("alive") }, DEFAULTS.lives), from: 1 };
  const alive = await ask(system, [question], { ...options, fractions: false });
  const last = alive.find(({ value }) => value! < FEW_ALIVE);
  if (last) return Math.max(FEWEST_LIVES, Number(last.after));
  if (outline.party) return alive.at(-1)!.value! > 0.5 ? CAMPAIGN : DEFAULTS.lives;
  return longerFor(outline, endings);
}
