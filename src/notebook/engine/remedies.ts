import type { Diagnostic, Remedy } from "../../language/diagnostic.js";

/** What to do in the notebook, in place of a hint that names an option of the command line. */
const HINTS: Record<Remedy, string> = {
  simulate: "Let Bardo simulate it, under “How the odds are found”, or ask about fewer lives.",
  "smaller-aim": "Ask about fewer lives, or cap what grows with `min`.",
  "no-fractions": "Ask about fewer lives.",
  "name-setting": "Choose a setting to move. Each `param` in the rules is one.",
  "name-roll": "Name the roll, such as 2d6, on a line above the table.",
  "pick-table": "Pick one from the list.",
  "not-tunable": "Use the table as it is.",
  "open-as-rules": "Paste it into the editor.",
};

export const forNotebook = (diagnostic: Diagnostic): Diagnostic =>
  diagnostic.remedy ? { ...diagnostic, hint: HINTS[diagnostic.remedy] } : diagnostic;
