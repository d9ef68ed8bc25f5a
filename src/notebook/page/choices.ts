import { keyOf, quote } from "../../language/words.js";
import type { Outline, VariantOutline } from "../../system/outline.js";
import type { Scenario } from "../notebook.js";

// Changes to a scenario's variants and settings. Names ignore letter case, as in the rules.

type Settings = Scenario["settings"];

export const isSame = (a: string, b: string): boolean => keyOf(a) === keyOf(b);

export const chosenFor = (settings: Settings, name: string): string | undefined =>
  settings.findLast(([one]) => isSame(one, name))?.[1];

export const without = (settings: Settings, names: string[]): Settings =>
  settings.filter(([one]) => !names.some((name) => isSame(one, name)));

/** A setting that is put back to the rules' own value follows the rules again. */
export function withValues(settings: Settings, values: Settings, outline: Outline): Settings {
  const isOwn = ([name, value]: Settings[number]) =>
    value === "" || outline.settings.some((one) => isSame(one.name, name) && one.value === value);
  const names = values.map(([name]) => name);
  return [...without(settings, names), ...values.filter((one) => !isOwn(one))];
}

/** Turning a variant on frees the settings that it sets, or it would seem to do nothing. */
export function withVariant({ variants, settings }: Scenario, variant: VariantOutline, isOn: boolean) {
  const others = variants.filter((name) => !isSame(name, variant.name));
  if (!isOn) return { variants: others };
  return { variants: [...others, variant.name], settings: without(settings, Object.keys(variant.settings)) };
}

/** Writes the changed settings into the rules, as a variant that is turned on. */
export function keptAsVariant({ rules, variants, settings }: Scenario, outline: Outline) {
  let name = "mine";
  for (let count = 2; outline.variants.some((one) => isSame(one.name, name)); count++) name = `mine_${count}`;
  const lines = settings
    .filter(([one]) => outline.settings.some((setting) => isSame(setting.name, one)))
    .map((one) => one.join(" = "));
  const variant = [`variant ${name} ${quote(lines.join(", "))}:`, ...lines].join("\n  ");
  return { rules: `${rules.trimEnd()}\n\n${variant}\n`, variants: [...variants, name], settings: [] };
}

export function sayChoices({ variants, settings }: Scenario): string {
  return [...variants, ...settings.map((one) => one.join(" = "))].join(", ");
}
