import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { linesOf } from "../language/outline.js";
import { grouped } from "../text/numbers.js";
import { tidy } from "./plain.js";
import { merged, showSpans } from "./ranges.js";
import { readFoundry } from "./read-foundry.js";
import { readTyped } from "./read-typed.js";
import { rollOf, systemOfText } from "./roll.js";
import { excerpt, IMPORT_LIMITS, listed, type RollTable } from "./table.js";
import { writeRules } from "./write-rules.js";

/** A terminal's colour codes. */
const COLOUR = /\p{Cc}(?<![\t\n\r])\[[\d;]{0,20}m/gu;

export interface ImportOptions {
  /** Names the table in messages, and titles it if it has no title. */
  file?: string | undefined;
  /** The dice to roll, in place of those that the table names or suggests. */
  roll?: string | undefined;
  /** Makes the bounds between rows settings. */
  tunable?: boolean | undefined;
}

export interface Imported {
  /** The text of a `.rules` file. */
  rules: string;
  /** What was assumed. */
  notes: string[];
  title: string;
  roll: string;
  /** Top to bottom. */
  rows: { range: string; mark: string; label: string }[];
  /** The names of the bounds, if they are tunable. */
  settings: string[];
}

/** JSON copied from a chat or a post may come in a code fence. Its lines keep their numbers. */
const unfenced = (text: string) => text.replace(/^ {0,3}```\w* *$/gm, "");

function readTable(text: string, file: string, dice: string | undefined): RollTable {
  if (text.includes("\0"))
    refuse(
      `${file} is not plain text: line ${linesOf(text.slice(0, text.indexOf("\0"))).length} has a zero byte.`,
      undefined,
      "Save the table as CSV or text, in UTF-8, or paste it into a text file.",
    );
  const isJson = /^(?:\{\s*(?:["'}/]|\w+\s*:|$)|\[\s*[[{"\]])|"results"\s*:\s*\[/.test(text.trimStart());
  const limit = isJson ? IMPORT_LIMITS.jsonCharacters : IMPORT_LIMITS.typedCharacters;
  if (text.length > limit) refuse(`${file} is longer than the limit of ${grouped(limit)} characters.`);
  if (!text.trim()) refuse(`${file} is empty.`);
  const given = dice === undefined ? undefined : rollOf(dice);
  return isJson ? readFoundry(unfenced(text), file, given) : readTyped(text.replace(COLOUR, ""), file, given);
}

function notesOnLabels({ rows }: RollTable): string[] {
  const blank = rows.filter(({ label }) => !label).map(({ spans }) => showSpans(spans));
  const again = rows.filter(({ label }) => /\bre-?roll\b|\broll (?:again|twice)\b/i.test(label));
  return [
    ...(blank.length > 0 ? [`There is no text for ${listed(blank)}; such rows are labelled by their range.`] : []),
    ...(again.length > 0
      ? [
          `The rules do not roll again for ${listed(again.map(({ label }) => excerpt(label)))}: each counts as a result.`,
        ]
      : []),
    ...(rows.some(({ label }) => label.includes("\ufffd"))
      ? ["Some letters could not be read. Save the table as UTF-8 to keep them."]
      : []),
  ];
}

/** Turns a roll table into rules with one mark for each row, or throws a `BardoError` that says why it cannot. */
export function importTable(text: string, { file = "table", roll, tunable = false }: ImportOptions = {}): Imported {
  const table = readTable(text.replace(/^\ufeff/, ""), file, roll);
  const title = table.title || tidy(file.replace(/^.*[\\/]|\.\w+$/g, "")) || "table";
  const notes = [...table.notes, ...notesOnLabels(table)];
  const rows = table.rows.map((row) => ({ ...row, label: row.label.trim() || `Roll of ${showSpans(row.spans)}` }));
  const { rules, marks, settings } = writeRules({ ...table, title, notes, rows }, tunable);
  if (rules.length > LIMITS.fileCharacters)
    refuse(
      `The rules for ${file} would be longer than the limit of ${grouped(LIMITS.fileCharacters)} characters.`,
      undefined,
      "Shorten the rows' text.",
    );
  // Rules that would not load are never handed out.
  systemOfText(rules, "imported rules");
  return {
    rules,
    notes,
    title,
    roll: table.roll.dice,
    rows: rows.map(({ spans, label }, index) => ({ range: showSpans(merged(spans)), mark: marks[index]!, label })),
    settings,
  };
}
