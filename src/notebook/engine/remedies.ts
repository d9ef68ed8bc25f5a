import type { Diagnostic, Remedy } from "../../language/diagnostic.js";

/** What to do in the notebook, in place of a hint that names an option of the command line. */
const HINTS: Record<Exclude<Remedy, "name-roll">, string> = {
  simulate: "Let Bardo simulate it, under “How the odds are found”, or ask about fewer lives.",
  "smaller-aim": "Ask about fewer lives, or cap what grows with `min`.",
  "no-fractions": "Ask about fewer lives.",
  "name-setting": "Choose a setting to move. Each `param` in the rules is one.",
  "pick-table": "Pick one from the list.",
  "not-cumulative": "Choose “each result”.",
  "not-tunable": "Use the table as it is.",
  "open-as-rules": "Paste it into the editor.",
};

export function forNotebook(diagnostic: Diagnostic): Diagnostic {
  const { remedy, hint = "" } = diagnostic;
  // Each of these hints fits its own table, so it is kept.
  if (remedy === "name-roll")
    return { ...diagnostic, hint: `${hint} Here, what follows \`--roll\` goes in the box “Roll”.` };
  return remedy ? { ...diagnostic, hint: HINTS[remedy] } : diagnostic;
}
