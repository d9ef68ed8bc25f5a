import { assemble, type FindBase } from "../language/assemble.js";
import { nameFor } from "../language/build-question.js";
import { refuse } from "../language/diagnostic.js";
import { parseChange, parsePlayed, parseWhole } from "../language/parse-question.js";
import { applyChanges } from "../language/settings.js";
import { type Change, isVariant, type Rules, type Source } from "../language/syntax.js";
import { checkRules, lower } from "../lower/lower.js";
import type { Detail } from "../lower/lowering.js";
import type { Lowered } from "../lower/symbols.js";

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
  /** An aim to play for, as in a variant's `play` line. Applied last. */
  play?: string | undefined;
}

/** Reads and checks a file and those that it extends. */
export function systemFrom(source: Source, findBase: FindBase, name = source.file): System {
  return { name, rules: checkRules(assemble(source, findBase)), changes: [] };
}

/** The same rules, with more variants and settings applied. */
export function vary(system: System, { variants = [], set = [], play }: Choices): System {
  const lines: readonly string[] = Array.isArray(set)
    ? set
    : Object.entries(set).map(([name, value]) => `${name} = ${value}`);
  const settings = lines.map((line) => parseWhole(line, "setting", parseChange));
  for (const { name, value } of settings)
    if (!value) refuse(`\`${name.text}\` needs a value.`, name.place, `Write \`${name.text}=VALUE\`.`);
  const chosen = variants.map((variant) =>
    parseWhole(variant, "variant", (cursor) => ({ name: cursor.name("the name of a variant") })),
  );
  const played = play === undefined ? [] : [{ name: nameFor("play"), aim: parseWhole(play, "aim", parsePlayed) }];
  const changes = [...system.changes, ...chosen, ...settings, ...played];
  applyChanges(system.rules, changes);
  const suffix = variants.length > 0 ? (system.changes.some(isVariant) ? "," : "@") + variants.join(",") : "";
  return { name: system.name + suffix, rules: system.rules, changes };
}

/** The system as a program, with `more` changes after its own. Its decisions are still open: see `lowerPlayed`. */
export function lowerSystem({ rules, changes }: System, more: Change[] = [], detail?: Detail): Lowered {
  return lower(rules, applyChanges(rules, [...changes, ...more]), detail);
}
