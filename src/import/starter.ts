import { textAt } from "../language/diagnostic.js";
import { applyChanges } from "../language/settings.js";
import { isVariant, namedOf } from "../language/syntax.js";
import { quote } from "../language/words.js";
import type { System } from "../system/system.js";
import { printable } from "../text/escape.js";

/** A small whole system that shows each kind of line once. */
export const starterRules = (title: string): string => `system ${quote(title)}
about "What happens to one soul each time it dies."

# A setting is a number or a roll to try other values of. \`in\` lists those that sweep and tune try.
param start_level = 3 in 1..10 "Level at the first death"
param level_loss = 1 in 1, d2, d3 "Levels lost in a hard return"

# A variant is a named set of settings. Add @grim to the file's name to use this one.
variant grim "Hard returns cost more":
  level_loss = d3

# State is carried from life to life.
state level = start_level "Level"

# A fate is a way to leave the wheel.
fate lost "Lost for good"

# This runs once for each death, until the soul reaches an \`end\`.
rebirth:
  on d20:
    1: end lost
    2-10:
      # A mark notes that something happened, so that you can ask how often.
      mark hard_return "Comes back weaker"
      level -= level_loss
    11-20: mark easy_return "Comes back whole"
  if level < 1: end lost
  # A record notes a number.
  record days_away = 2d6 "Days before waking"

# \`bardo check\` tells you when an edit breaks one of these.
expect chance(lost) is 1/20
expect chance(lost) after 3 is under 25%
`;

/** Rules that extend `system`, which the new file calls `base`. Its variants become the new file's own settings. */
export function extendingRules(title: string, base: string, { rules, changes }: System): string {
  const chosen = applyChanges(rules, changes);
  const settings = namedOf(rules, "setting").map(({ name, value, offers, label }) => {
    const list = offers.length > 0 ? ` in ${offers.map(({ place }) => textAt(place)).join(", ")}` : "";
    const line = `param ${name.text} = ${textAt((chosen.get(name.key) ?? value).place)}${list}`;
    return { line: label === undefined ? line : `${line} ${quote(label)}`, isChosen: chosen.has(name.key) };
  });
  const set = settings.filter(({ isChosen }) => isChosen).map(({ line }) => line);
  const others = settings.filter(({ isChosen }) => !isChosen).map(({ line }) => `# ${line}`);
  const variants = changes.filter(isVariant).map(({ name }) => name.text);
  const steps = [...namedOf(rules, "table"), ...namedOf(rules, "def")].map(
    ({ kind, name }) => `#   ${kind} ${name.text}`,
  );
  const paragraphs = [
    [`system ${quote(title)}`, `extends "${base.replace(/["\\]/g, "\\$&")}"`],
    [
      `# These rules start from ${printable(quote(rules.title))}.`,
      "# A declaration here replaces the one of the same name there.",
    ],
    set.length > 0 ? [variants.length > 0 ? `# As in @${variants.join(",")}.` : "# Changed settings.", ...set] : [],
    others.length > 0 ? ["# To change a setting, take the # off its line and edit the value.", ...others] : [],
    steps.length > 0 ? ["# You can also replace `rebirth:` itself, or one of these:", ...steps] : [],
    ["# `bardo check` tests claims about your rules, such as:", "# expect chance(alive) after 3 is over 50%"],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}
