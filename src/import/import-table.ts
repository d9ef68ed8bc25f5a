import { BardoError, refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { grouped } from "../text/numbers.js";
import { tidy } from "../text/tidy.js";
import { attemptTable, candidatesIn, describe, type FoundTable, pickTable } from "./find-tables.js";
import { showSpans } from "./ranges.js";
import { systemOfText } from "./roll.js";
import { type Candidate, excerpt, listed, type RollTable } from "./table.js";
import { writeRules, type WrittenRow } from "./write-rules.js";

export interface ImportOptions {
  /** Names the table in messages, and titles it if it has no title. */
  file?: string | undefined;
  /** The dice to roll, in place of those that the table names or suggests. */
  roll?: string | undefined;
  /** Makes the bounds between rows settings. */
  tunable?: boolean | undefined;
  /** One table of several, by its number or its heading. */
  table?: string | number | undefined;
  /** Takes every table, each as a `def`. */
  all?: boolean | undefined;
}

export interface Imported {
  /** The text of a `.rules` file. */
  rules: string;
  /** What was assumed. */
  notes: string[];
  title: string;
  /** With `all`, the rolls of the tables, between commas. */
  roll: string;
  /** Top to bottom, and table by table. */
  rows: WrittenRow[];
  /** With `all`, each table's `def`. */
  defs: string[];
  /** The names of the bounds, if they are tunable. */
  settings: string[];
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

function finished(table: RollTable, fallback: string): RollTable & { title: string } {
  const rows = table.rows.map((row) => ({ ...row, label: row.label.trim() || `Roll of ${showSpans(row.spans)}` }));
  return { ...table, title: table.title || fallback, notes: [...table.notes, ...notesOnLabels(table)], rows };
}

/** The tables that can be read, and a note on each that cannot. */
function readAll(candidates: Candidate[]): { tables: RollTable[]; leftOut: string[] } {
  const read = candidates.map(attemptTable);
  const tables = read.filter((table): table is RollTable => !(table instanceof BardoError));
  if (tables.length === 0) throw read[0];
  const leftOut = read.flatMap((error, at) =>
    error instanceof BardoError
      ? [`Table ${at + 1}, on line ${candidates[at]!.line}, is left out. ${error.diagnostics[0]!.message}`]
      : [],
  );
  return { tables, leftOut };
}

/** The roll tables in a file, in order. Throws a `BardoError` if it has none. */
export const findTables = (
  text: string,
  { file = "table", roll }: Pick<ImportOptions, "file" | "roll"> = {},
): FoundTable[] => candidatesIn(text, file, roll).map(describe);

/** Turns a roll table into rules with one mark for each row, or throws a `BardoError` that says why it cannot. */
export function importTable(text: string, options: ImportOptions = {}): Imported {
  const { file = "table", roll, tunable = false, table, all = false } = options;
  if (all && table !== undefined) refuse("Ask for one table or for all of them, not both.");
  const candidates = candidatesIn(text, file, roll);
  const fileTitle = tidy(file.replace(/^.*[\\/]|\.\w+$/g, "")) || "table";
  const read = all ? readAll(candidates) : { tables: [pickTable(candidates, table, file).read()], leftOut: [] };
  const tables = read.tables.map((one, at) => finished(one, all ? `Table ${at + 1}` : fileTitle));
  const title = all ? fileTitle : tables[0]!.title;
  const { rules, parts } = writeRules(title, read.leftOut, tables, { tunable, asDefs: all });
  if (rules.length > LIMITS.fileCharacters)
    refuse(
      `The rules for ${file} would be longer than the limit of ${grouped(LIMITS.fileCharacters)} characters.`,
      undefined,
      all ? "Import fewer tables at a time." : "Shorten the rows' text.",
    );
  const rows = parts.flatMap((part) => part.rows);
  const settings = parts.flatMap((part) => part.settings);
  if (rows.length + settings.length + 2 * tables.length > LIMITS.names)
    refuse(
      `These tables have ${grouped(rows.length)} rows, and rules can hold ${grouped(LIMITS.names)} names.`,
      undefined,
      "Import fewer tables at a time.",
    );
  // Rules that would not load are never handed out.
  systemOfText(rules, "imported rules");
  const notes = tables.flatMap((one) => one.notes.map((note) => (all ? `${one.title}: ${note}` : note)));
  return {
    rules,
    notes: [...notes, ...read.leftOut],
    title,
    roll: [...new Set(parts.map((part) => part.roll))].join(", "),
    rows,
    defs: parts.flatMap(({ name }) => name ?? []),
    settings,
  };
}
