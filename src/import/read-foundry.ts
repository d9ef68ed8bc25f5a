import { refuse } from "../language/diagnostic.js";
import { MOST } from "../language/limits.js";
import { linesOf } from "../language/outline.js";
import { chanceOfRows, gapsOf, noteUnrolled, overlapsOf } from "./coverage.js";
import { fromFoundryFormula } from "./foundry-formula.js";
import { noteModifiers, withDefault } from "./modifier.js";
import { withoutHtml } from "./plain.js";
import { merged, showSpan } from "./ranges.js";
import { rollOf } from "./roll.js";
import {
  type Candidate,
  excerpt,
  IMPORT_LIMITS,
  listed,
  type Roll,
  type RollTable,
  type Row,
  TOO_MANY_ROWS,
} from "./table.js";
import { byWeight } from "./weights.js";

/** Foundry gives up after 10,000 rolls; below this chance of a row, that would show in the odds. */
const LEAST_CHANCE = 0.002;
const EXPORT_HINT = "In Foundry, right-click the table and choose Export Data.";

type Fields = Record<string, unknown>;

const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;

/** Hand-edited files may have numbers in quotes. */
function wholeOf(value: unknown): number | undefined {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof number === "number" && Number.isInteger(number) && Math.abs(number) <= MOST ? number : undefined;
}

/** A link with no text ends in a name, or in an id of 16 characters that tells a reader nothing. */
function nameOfLink(target: string): string {
  const [last, kind] = target.split("#")[0]!.split(".").toReversed();
  if (!/^[a-z\d]{16}$/i.test(last!)) return last!;
  return kind === "RollTable"
    ? "another table"
    : `a linked ${/^(?:Item|Actor|Scene)$/.test(kind ?? "") ? kind!.toLowerCase() : "entry"}`;
}

/** Without HTML, links such as `@UUID[...]{Ghoul}`, or the brackets of `[[/r 1d6]]`. */
const textOf = (value: unknown): string =>
  typeof value === "string" || typeof value === "number"
    ? withoutHtml(String(value))
        .replace(/(?:@\w{1,30}\[[^[\]]{0,300}\]|\[\[[^[\]]{0,300}\]\])\{([^{}]{0,300})\}/g, "$1")
        .replace(/\[\[(?:\/\w{1,20} )?([^[\]]{0,300})\]\]/g, "$1")
        .replace(/@\w{1,30}\[([^[\]]{0,300})\]/g, (_, target: string) => nameOfLink(target))
    : "";

function parseJson(text: string, file: string, linesAbove = 0): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position =
      /position (\d+)/.exec(message)?.[1] ?? (/end of/i.test(message) ? text.trimEnd().length : undefined);
    const before = linesOf(text.slice(0, Number(position)));
    const [line, column] = [before.length, before.at(-1)!.length + 1];
    const place =
      position === undefined
        ? undefined
        : { file, line: linesAbove + line, column, length: 1, source: linesOf(text)[line - 1]! };
    return refuse(`${file} is not valid JSON: ${message}.`, place, EXPORT_HINT);
  }
}

/** A `.db` has a document on each line. A later line replaces or deletes an earlier one with the same id. */
function documentsIn(text: string, file: string): { json: unknown; line: number }[] {
  const lines = linesOf(text)
    .map((source, at) => ({ source, line: at + 1 }))
    .filter(({ source }) => source.trim());
  if (lines.length < 2 || !/^\{.*\}\s*$/.test(lines[0]!.source))
    return [parseJson(text, file)].flat().map((json) => ({ json, line: lines[0]?.line ?? 1 }));
  const latest = new Map<unknown, { json: unknown; line: number }>();
  for (const { source, line } of lines) {
    const json = parseJson(source, file, line - 1);
    latest.set((isFields(json) && json._id) || line, { json, line });
  }
  return [...latest.values()];
}

export function tablesInFoundry(text: string, file: string, given: Roll | undefined): Candidate[] {
  const tables = documentsIn(text, file).flatMap(({ json, line }): Candidate[] =>
    isFields(json) && Array.isArray(json.results)
      ? [{ heading: textOf(json.name) || undefined, line, read: () => readTable(json, file, given) }]
      : [],
  );
  if (tables.length === 0)
    refuse(`${file} is not a Foundry VTT roll table: it has no list of \`results\`.`, undefined, EXPORT_HINT);
  return tables;
}

function resultsOf(table: Fields, file: string): Fields[] {
  const results = table.results as unknown[];
  if (results.length === 0) refuse(`The table in ${file} has no results.`);
  if (results.length > IMPORT_LIMITS.rows) refuse(TOO_MANY_ROWS);
  if (results.every((one) => typeof one === "string"))
    refuse(
      `The table in ${file} lists only the ids of its results, which are kept in other files.`,
      undefined,
      EXPORT_HINT,
    );
  if (!results.every(isFields))
    refuse(
      `Result ${results.findIndex((one) => !isFields(one)) + 1} in ${file} has no range or text.`,
      undefined,
      EXPORT_HINT,
    );
  return results;
}

/** An older result names only its compendium, which may hold tables or anything else. */
function notesOnLinks(results: Fields[]): string[] {
  const targets = results.map((one) => JSON.stringify([one.documentUuid, one.documentCollection, one.collection]));
  const texts = results.map((one) => JSON.stringify([one.text, one.description]));
  if ([...targets, ...texts].some((target) => /RollTable/.test(target)))
    return ["A result that leads to another table is one row here; that table is not rolled."];
  return results.some(({ type }) => type === 2 || type === "pack")
    ? [
        "A result that leads to a compendium is one row here. If it is a table there, Foundry rolls that too, and these rules do not.",
      ]
    : [];
}

/** Reads a RollTable of Foundry VTT, with the odds that Foundry itself would give. */
function readTable(table: Fields, file: string, given: Roll | undefined): RollTable {
  const results = resultsOf(table, file);
  const labels = results.map(({ name, text, description }) =>
    [...new Set([textOf(name), textOf(text) || textOf(description)])].filter(Boolean).join(": "),
  );
  const bad = (index: number, fault: string): never =>
    refuse(`Result ${index + 1} in ${file}, ${excerpt(labels[index]!)}, ${fault}.`);
  const ranged = ({ range }: Fields, index: number): Row => {
    const [from, to] = Array.isArray(range) && range.length === 2 ? range.map(wholeOf) : [];
    if (from === undefined || to === undefined) return bad(index, "needs a `range` of two whole numbers");
    if (from > to) bad(index, `has a range that runs backwards, from ${from} to ${to}`);
    return { spans: [[from, to]], label: labels[index]! };
  };
  const weighted = (result: Fields, index: number) => {
    const weight = wholeOf(result.weight ?? 1) ?? -1;
    return { label: labels[index]!, weight: weight < 0 ? bad(index, "needs a whole `weight` of 0 or more") : weight };
  };

  const formula = table.formula ?? "";
  if (typeof formula !== "string") refuse(`The \`formula\` in ${file} is not text, such as "1d20".`);
  const { rows, notes, dice } =
    formula.trim() || given
      ? { rows: results.map(ranged), notes: [], dice: given?.dice ?? fromFoundryFormula(formula) }
      : byWeight(results.map(weighted));
  const roll = given ? withDefault(given, rows) : rollOf(dice);
  if (!given && formula.trim()) notes.push(`The roll is ${dice}, from the table's formula.`);
  if (chanceOfRows(roll, rows) < LEAST_CHANCE)
    refuse(
      `${dice} never or hardly ever lands on a row of ${file}.`,
      undefined,
      "Name another roll with `--roll`.",
      "name-roll",
    );

  const gaps = gapsOf(roll, rows).map(showSpan);
  const shared = merged(overlapsOf(rows).map((overlap) => overlap.shared)).map(showSpan);
  if (gaps.length > 0) notes.push(`There is no row for ${listed(gaps)}. Foundry rolls again, and so do these rules.`);
  if (shared.length > 0) notes.push(`Several rows cover ${listed(shared)}. As in Foundry, they all apply.`);
  notes.push(...noteModifiers(roll), ...noteUnrolled(roll, rows), ...notesOnLinks(results));
  if (table.replacement === false || results.some(({ drawn }) => drawn === true))
    notes.push("Foundry skips rows that were already drawn. These rules roll on the whole table every time.");
  return { title: textOf(table.name), roll, rows, notes, rollsAgain: gaps.length > 0, overlaps: shared.length > 0 };
}
