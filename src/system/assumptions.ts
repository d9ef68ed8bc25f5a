import { textAt } from "../language/diagnostic.js";
import { aimUnder, applyChanges } from "../language/settings.js";
import type { Expression, Named } from "../language/syntax.js";
import type { System } from "./system.js";

const spelling = ({ place }: Expression) => textAt(place).toLowerCase().replace(/\s+/g, "");

/** Whether two values are typed alike. */
export const isSameValue = (a: Expression, b: Expression): boolean => spelling(a) === spelling(b);

/** The `assume` lines that hold under the system's files, variants and settings. */
export function assumptionsOf({ rules, changes }: System): string[] {
  const settings = applyChanges(rules, changes);
  const isAsMeant = (meant: Named) => {
    const now = rules.names.get(meant.name.key);
    if (meant.kind === "setting")
      return now?.kind === "setting" && isSameValue(settings.get(meant.name.key) ?? now.value, meant.value);
    if (meant.kind === "record")
      return now?.kind === "record" && now.decision === meant.decision && !aimUnder(rules, changes);
    return now === meant;
  };
  return [...new Set(rules.assumptions.filter(({ meant }) => meant.every(isAsMeant)).map(({ text }) => text))];
}
