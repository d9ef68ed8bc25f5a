import { assemble, type FindBase } from "../language/assemble.js";
import { refuse } from "../language/diagnostic.js";
import { parseChange, parseWhole } from "../language/parse-question.js";
import { applyChanges } from "../language/settings.js";
import type { Change, Rules, Source } from "../language/syntax.js";
import { checkRules, lower } from "../lower/lower.js";
import type { Detail } from "../lower/lowering.js";
import type { Lowered } from "../lower/symbols.js";
import { bound } from "../program/passes/bound.js";
import { printProgram } from "../program/print.js";

/** Checked rules, with the variants and settings chosen so far. Plain data, which can be sent to another thread. */
export interface System {
  /** As the user would name it: `vats`, or `house.rules@softball`. */
  name: string;
  rules: Rules;
  changes: Change[];
}

/** Values as they would be typed: `{ start_level: 3, ka_loss: "2d6" }`. */
export type SettingValues = Record<string, string | number | boolean>;

export interface Choices {
  variants?: readonly string[] | undefined;
  /** Applied after the variants. Also takes lines such as `"start_level = 3"`. */
  set?: SettingValues | readonly string[] | undefined;
}

/** Reads and checks a file and those that it extends. */
export function systemFrom(source: Source, findBase: FindBase, name = source.file): System {
  return { name, rules: checkRules(assemble(source, findBase)), changes: [] };
}

/** The same rules, with more variants and settings applied. */
export function vary(system: System, { variants = [], set = [] }: Choices): System {
  const lines: readonly string[] = Array.isArray(set)
    ? set
    : Object.entries(set).map(([name, value]) => `${name} = ${value}`);
  const settings = lines.map((line) => parseWhole(line, "setting", parseChange));
  for (const { name, value } of settings)
    if (!value) refuse(`\`${name.text}\` needs a value.`, name.place, `Write \`${name.text}=VALUE\`.`);
  const chosen = variants.map((variant) =>
    parseWhole(variant, "variant", (cursor) => ({ name: cursor.name("the name of a variant") })),
  );
  const changes = [...system.changes, ...chosen, ...settings];
  applyChanges(system.rules, changes);
  const suffix =
    variants.length > 0 ? (system.changes.some(({ value }) => !value) ? "," : "@") + variants.join(",") : "";
  return { name: system.name + suffix, rules: system.rules, changes };
}

/** The system as a program, with `more` changes after its own. */
export function lowerSystem({ rules, changes }: System, more: Change[] = [], detail?: Detail): Lowered {
  return lower(rules, applyChanges(rules, [...changes, ...more]), detail);
}

/** The intermediate form, as it stands for `lives` lives. */
export const showProgram = (system: System, lives = 10): string =>
  printProgram(bound(lowerSystem(system).program, lives));
