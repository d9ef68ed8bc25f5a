import { DECLARATION_WORDS } from "../language/words.js";
import { leadingRange } from "./ranges.js";

const DECLARATION = new RegExp(
  String.raw`^ *(?:rebirth *:|(?:system|about|extends) +["“]|(?:${DECLARATION_WORDS.join("|")}) +[\p{L}_][\p{L}\p{N}_]* *[=:("“])`,
  "u",
);
/** What follows the range in a row of an `on`: a statement, or a block. */
const STATEMENT =
  /^ ?(?:by [^:]+)?: *(?:$|(?:mark|end|record|let) \w+ ?(?:$|["“=#]|[-+]=)|return\b|pass$|\w+(?:\[.*\])? *[-+]?= *(?:[^\s]+(?: ?[-+*/,] ?[^\s]+)*)$|\w+\(.*\)$)/u;

export const isRules = (lines: readonly string[]): boolean =>
  lines.some((line) => /^rebirth *: *(?:#|$)|^extends +["“]/i.test(line));

const linesIn = (text: string) =>
  text
    .slice(0, 20_000)
    .split(/[\r\n]+/)
    .map((line) => line.slice(0, 200).replace(/\s+/g, " "))
    .filter((line) => line.trim());

const restsOf = (lines: string[]) =>
  lines.flatMap((line) => leadingRange(line.replace(/^(?:[ |"*•(]|- )+/, ""))?.rest ?? []);

/** It declares something, or most of its rows are statements. */
export function isPartOfRules(text: string): boolean {
  const lines = linesIn(text);
  const rests = restsOf(lines);
  const statements = rests.filter((rest) => STATEMENT.test(rest.trimEnd()));
  return isRules(lines) || lines.some((line) => DECLARATION.test(line)) || statements.length * 2 > rests.length;
}

/**
 * A quick guess from the start of a pasted text, which loads no other package: is it a roll table, and not rules or
 * prose? A list with no numbers counts only under a die.
 */
export function looksLikeTable(text: string): boolean {
  const start = text.slice(0, 20_000).trimStart();
  if (/^[[{]\s*["{]/.test(start)) return /"results"\s*:\s*\[/.test(start);
  if (isPartOfRules(start)) return false;
  const lines = linesIn(start);
  const rests = restsOf(lines);
  // `2-5: d6` is a row of a `table` in the rules.
  if (rests.filter((rest) => !/^(?:\p{L}|: ?[-\d(d][\d d%+*()-]*$)/u.test(rest)).length >= 2) return true;
  if (lines.length > 2 && lines.slice(0, 5).some((line) => /(?:^|[,;|]) ?\d*d\d+ ?[,;|]|[,;|] ?\d*d\d+ ?$/i.test(line)))
    return true;
  const faces = /(?:^|[ (])1?d(\d+)\b/i.exec(lines[0] ?? "")?.[1];
  return lines.length > 2 && Number(faces) === lines.length - 1;
}

/** Whether a clipboard's HTML has a table or a numbered list. */
export const hasRowsInHtml = (html: string): boolean => /<(?:table|tr|ol)[\s>]/i.test(html);
