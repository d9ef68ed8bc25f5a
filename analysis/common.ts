import { ask, load, outlineOf, pointOf, type System } from "bardo";

export const SHARE = { valueLabel: "Share of all souls", unit: "chance" } as const;

export const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, index) => from + index);

/** The item that scores highest. */
export const most = <T>(items: T[], score: (item: T) => number): T =>
  items.reduce((best, item) => (score(item) > score(best) ? item : best));

/** One question, at each starting level. */
export async function byLevel(system: string, question: string, levels: number[]) {
  const questions = levels.map((level) => `${question} with start_level = ${level}`);
  const answers = await ask(system, questions, { method: "exact", fractions: false });
  return { answers, points: answers.map((answer, index) => pointOf(levels[index]!, answer)) };
}

/** The rules as given, then each variant (or each of `names`), with their titles. */
export function variantsOf(name: string, names?: string[], set: Record<string, number> = {}): [string, System][] {
  const variants = outlineOf(load(name)).variants.filter((variant) => names?.includes(variant.name) ?? true);
  return [
    ["Default rules", load(name, { set })],
    ...variants.map((variant): [string, System] => [variant.label, load(name, { variants: [variant.name], set })]),
  ];
}

export const settingOf = (system: string, name: string): string =>
  outlineOf(load(system)).settings.find((setting) => setting.name === name)!.value;
