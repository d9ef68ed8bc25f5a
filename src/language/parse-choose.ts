import type { Cursor } from "./cursor.js";
import { parseCommaList, parseExpression, parseUnconditional } from "./parse-expression.js";
import type { Option, Statement } from "./syntax.js";

/** `choose` is no reserved word, so it starts a decision only where a name follows it. */
export const seesChoose = (cursor: Cursor): boolean => cursor.sees(/choose\s+[\p{L}_]/iuy) !== undefined;

function parseOption(cursor: Cursor): Option {
  if (cursor.sees(/\d+[-–]\d+\s*(?:,|if\b|usually\b)/iy))
    cursor.expected("the options", "Write a range with `..`, as in `0..20`.");
  const from = parseUnconditional(cursor);
  const to = cursor.take(/\.\.|…/y) ? parseUnconditional(cursor) : undefined;
  return { from, to, condition: cursor.takeWord("if") ? parseUnconditional(cursor) : undefined };
}

/** `choose move in wait, pay if coins >= 3 usually wait "Label"`. */
export function parseChoose(cursor: Cursor): Statement {
  const from = cursor.start();
  cursor.needWord("choose");
  const name = cursor.newName("decision");
  const options = cursor.takeWord("in") ? parseCommaList(cursor, parseOption) : [];
  const example = options.length > 0 ? "then one of the options" : "then `true`, `false` or a condition";
  cursor.needWord("usually", `Say what an ordinary player does: \`usually\`, and ${example}.`);
  const usually = parseExpression(cursor);
  return { kind: "choose", name, options, usually, place: cursor.since(from), label: cursor.label() };
}
