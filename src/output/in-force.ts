import { aimUnder, applyChanges, changesIn } from "../language/settings.js";
import { type Change, isVariant } from "../language/syntax.js";
import { wordingOf } from "../language/wording.js";
import { isSameValue } from "../system/assumptions.js";
import type { System } from "../system/system.js";
import { sayChange, type Voice } from "./describe.js";

// What is in force in a system, as a reader would say it.

export const AS_GIVEN = "The rules as given";

export const voiceOfRules = ({ rules }: System): Voice => ({ ...wordingOf(rules), party: rules.party });

/** Its variants and settings. A variant that something later overrides is given by what is left of it. */
export function changesInForce(system: System): string[] {
  const { rules, changes } = system;
  const [settings, aim, voice] = [applyChanges(rules, changes), aimUnder(rules, changes), voiceOfRules(system)];
  const stands = (change: Change) =>
    change.aim ? change.aim === aim : isSameValue(settings.get(change.name.key)!, change.value!);
  const standing = changes.flatMap((change): Change[] => {
    const variant = isVariant(change) ? rules.variants.get(change.name.key) : undefined;
    const parts = variant ? changesIn(variant) : [change];
    return parts.every(stands) ? [change] : parts.filter(stands);
  });
  return [...new Set(standing.map((change) => sayChange(change, voice)))];
}

/** "Clone vats (Saves worsen by only 1)". */
export const titleWith = (title: string, changes: string[]): string =>
  changes.length > 0 ? `${title} (${changes.join("; ")})` : title;

export const subtitleOf = (system: System): string => titleWith(system.rules.title, changesInForce(system));

/** A short name for each system, and what they have in common. */
export function namesOf(systems: readonly System[]): { names: string[]; common: string } {
  const all = systems.map(changesInForce);
  const shared = all[0]!.filter((change) => all.every((changes) => changes.includes(change)));
  const { title } = systems[0]!.rules;
  const isOneFile = systems.every(({ rules }) => rules.title === title);
  const names = systems.map(({ rules }, index) => {
    const own = all[index]!.filter((change) => !shared.includes(change));
    return isOneFile ? own.join("; ") || AS_GIVEN : titleWith(rules.title, own);
  });
  const areDistinct = new Set(names).size === names.length;
  return {
    names: areDistinct ? names : systems.map(({ name }) => name),
    common: isOneFile ? titleWith(title, shared) : shared.join("; "),
  };
}
