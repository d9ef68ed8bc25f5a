import { keyOf, quote } from "../../language/words.js";
import type { Outline, VariantOutline } from "../../system/outline.js";
import { type Scenario, scenarioOf } from "../notebook.js";

// Changes to a scenario's variants and settings. Names ignore letter case, as in the rules.

type Labelled = { name: string; label: string };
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

/** The variants that are ticked and that the rules have, in order. */
const variantsOn = ({ variants }: Scenario, outline: Outline): VariantOutline[] =>
  variants.flatMap((name) => outline.variants.find((one) => isSame(one.name, name)) ?? []);

/** The settings that differ from what the rules and their variants give. */
export const movedSettings = ({ settings }: Scenario, outline: Outline): Settings =>
  settings.filter(([name, value]) => outline.settings.some((one) => isSame(one.name, name) && one.value !== value));

/** Turning a variant on or off frees the settings that would hide it, or it would seem to do nothing. */
export function withVariant({ variants, settings }: Scenario, variant: VariantOutline, isOn: boolean) {
  const others = variants.filter((name) => !isSame(name, variant.name));
  const freed = Object.entries(variant.settings).filter(([name, value]) => isOn || chosenFor(settings, name) === value);
  return {
    variants: isOn ? [...others, variant.name] : others,
    settings: without(
      settings,
      freed.map(([name]) => name),
    ),
  };
}

/** Writes the moved settings into the rules, as a variant that is turned on. They stay set, so that an undo loses nothing. */
export function keptAsVariant(scenario: Scenario, outline: Outline) {
  let name = "mine";
  for (let count = 2; outline.variants.some((one) => isSame(one.name, name)); count++) name = `mine_${count}`;
  const lines = movedSettings(scenario, outline).map((one) => one.join(" = "));
  const variant = [`variant ${name} ${quote(lines.join(", "))}:`, ...lines].join("\n  ");
  const variants = [...variantsOn(scenario, outline).map((one) => one.name), name];
  return { rules: `${scenario.rules.trimEnd()}\n\n${variant}\n`, variants };
}

/** The scenario without what has no effect. */
export const inForce = (scenario: Scenario, outline: Outline): Scenario => ({
  ...scenarioOf(scenario),
  variants: variantsOn(scenario, outline).map(({ name }) => name),
  settings: movedSettings(scenario, outline),
});

/** By their labels, where the rules have them. */
export function sayChoices({ variants, settings }: Scenario, outline: Outline | undefined): string {
  const labelIn = (some: Labelled[] | undefined, name: string) =>
    some?.find((one) => isSame(one.name, name))?.label ?? name;
  return [
    ...variants.map((name) => `“${labelIn(outline?.variants, name)}”`),
    ...settings.map(([name, value]) => `“${labelIn(outline?.settings, name)}” at ${value}`),
  ].join(", ");
}

/** How the command line names the rules as they are on the screen. */
export function asArguments({ file, variants, settings }: Scenario): string {
  const quoted = (word: string) => (/^[\p{L}\p{N}_.,@=-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const system = file + (variants.length > 0 ? `@${variants.join(",")}` : "");
  return [quoted(system), ...settings.map((one) => `--set ${quoted(one.join("="))}`)].join(" ");
}

/** What holds in place of a `param` line's own value, and why. */
export function overriding(
  scenario: Scenario,
  outline: Outline,
  name: string,
): { value: string; variant?: VariantOutline } | undefined {
  const moved = chosenFor(movedSettings(scenario, outline), name);
  if (moved !== undefined) return { value: moved };
  const valueIn = (variant: VariantOutline) => chosenFor(Object.entries(variant.settings), name);
  const variant = variantsOn(scenario, outline).findLast(valueIn);
  return variant && { value: valueIn(variant)!, variant };
}
