import type { JobOptions } from "../answer/jobs.js";
import { checkOptions } from "../answer/options.js";
import { refuse } from "../language/diagnostic.js";
import { isVariant } from "../language/syntax.js";
import { wordsOf } from "../language/wording.js";
import type { System } from "../system/system.js";
import type { Worded } from "../text/words.js";
import { type Drift, driftFrom } from "./drift.js";
import { judgeExpectations, type Judgement } from "./expectations.js";
import { measureOdds } from "./measure.js";
import { readSavedOdds } from "./read-saved-odds.js";
import { writeSavedOdds } from "./write-saved-odds.js";

export interface CheckOptions extends JobOptions {
  /** Saves today's odds, in place of comparing with those saved. */
  update?: boolean | undefined;
}

/** A system, and the file of saved odds that goes with it. `text` is absent if there is none yet. */
export interface Guarded {
  system: System;
  saved: { file: string; text: string | undefined };
}

export interface Checked extends Worded {
  party?: true;
  system: string;
  passed: boolean;
  claims: Judgement[];
  savedFile: string;
  /** Absent if there were no saved odds to compare with, or they were saved anew. */
  drift?: Drift;
  updated: boolean;
  /** The variants and settings that were applied to the rules as written. */
  changes: { variants: string[]; settings: string[] };
}

/** The chance that a whole run gives any wrong verdict is below this. */
const MISS = 1e-6;

function changesOf({ changes }: System): Checked["changes"] {
  const keys = (some: System["changes"]) => [...new Set(some.map(({ name }) => name.key))];
  return {
    variants: keys(changes.filter(isVariant)),
    settings: keys(changes.filter((change) => !isVariant(change))),
  };
}

/** Every file is read, and refused if need be, before any work is done. With `update`, gives the new files' texts too. */
export async function check(
  guarded: readonly Guarded[],
  options: CheckOptions = {},
): Promise<{ results: Checked[]; updates: { file: string; text: string }[] }> {
  checkOptions(options);
  const { update = false } = options;
  const baselines = guarded.map(({ system, saved }) => {
    if (update && system.changes.length > 0)
      refuse(
        `Saved odds are for ${system.rules.sources[0]!.file} as it is written, and already cover every variant.`,
        undefined,
        "Run `--update` without `@` or `--set`.",
      );
    if (!update && saved.text === undefined && system.rules.expectations.length === 0)
      refuse(
        `${system.name} has nothing to check: no \`expect\` line, and no saved odds.`,
        undefined,
        "Add a line such as `expect chance(alive) is over 50%`, or save the odds with `bardo check --update`.",
      );
    if (!update && changesOf(system).variants.length > 1 && system.rules.expectations.length === 0)
      refuse(
        `${system.name} has nothing to check: no \`expect\` line, and odds are saved for one variant at a time.`,
        undefined,
        "Check the file without `@`, which covers every variant.",
      );
    return saved.text === undefined ? undefined : readSavedOdds(saved.text, saved.file);
  });

  const miss = MISS / 2 / guarded.length;
  const [results, updates] = [[] as Checked[], [] as { file: string; text: string }[]];
  for (const [index, { system, saved }] of guarded.entries()) {
    const claims = await judgeExpectations(system, miss, options);
    const baseline = baselines[index];
    const changes = changesOf(system);
    const isComparable = baseline && !update && changes.variants.length <= 1;
    const drift = isComparable ? await driftFrom(baseline, system, miss, options, changes.variants[0]) : undefined;
    if (update) updates.push({ file: saved.file, text: writeSavedOdds(await measureOdds(system, options)) });
    const isSteady = !drift || drift.moves.length + drift.added.length + drift.removed.length === 0;
    const passed = isSteady && claims.every(({ verdict }) => verdict === "holds");
    results.push({
      system: system.name,
      passed,
      claims,
      savedFile: saved.file,
      ...(drift && { drift }),
      updated: update,
      changes,
      ...(system.rules.party && { party: true }),
      ...wordsOf(system.rules),
    });
  }
  return { results, updates };
}
