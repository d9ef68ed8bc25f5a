import { BardoError, refuse } from "../language/diagnostic.js";
import { linesOf } from "../language/outline.js";
import { grouped } from "../text/numbers.js";
import { givenRoll } from "./modifier.js";
import { tablesOnPage } from "./page-tables.js";
import { tablesInFoundry } from "./read-foundry.js";
import { isHtml, readPage } from "./read-page.js";
import { sayModifiers } from "./roll-text.js";
import { type Candidate, IMPORT_LIMITS, type RollTable } from "./table.js";

// The tables in a file, and the one that is meant.

/** A terminal's colour codes. */
const COLOUR = /\p{Cc}(?<![\t\n\r])\[[\d;]{0,20}m/gu;
const MOST_LISTED = 200;

/** A roll table in a file. */
export interface FoundTable {
  /** From 1, as `table` takes it. */
  number: number;
  heading: string | undefined;
  line: number;
  /** Nothing if it cannot be imported. */
  roll: string | undefined;
  rows: number | undefined;
  /** Why it cannot be imported. */
  fault: string | undefined;
}

/** JSON copied from a chat or a post may come in a code fence. Its lines keep their numbers. */
const unfenced = (text: string) => text.replace(/^ {0,3}```\w* *$/gm, "");

/** With words above it, it is still JSON, and has to be refused as such; but a page may quote some. */
const looksLikeJson = (text: string) =>
  /^(?:```\w*\s*)?(?:\{\s*(?:["'}/]|\w+\s*:|$)|\[\s*(?:[{"\]]|\[\s*[{"\d]))/.test(text.trimStart()) ||
  (/"results"\s*:\s*\[/.test(text) && !/^\||<table/im.test(text));

export function candidatesIn(source: string, file: string, dice: string | undefined): Candidate[] {
  const text = source.replace(/^\ufeff/, "");
  if (text.includes("\0"))
    refuse(
      `${file} is not plain text: line ${linesOf(text.slice(0, text.indexOf("\0"))).length} has a zero byte.`,
      undefined,
      "Save the table as CSV or text, in UTF-8, or paste it into a text file.",
    );
  const isJson = looksLikeJson(text);
  const limit = isJson || isHtml(text) ? IMPORT_LIMITS.markupCharacters : IMPORT_LIMITS.typedCharacters;
  if (text.length > limit) refuse(`${file} is longer than the limit of ${grouped(limit)} characters.`);
  if (!text.trim()) refuse(`${file} is empty.`);
  const given = dice === undefined ? undefined : givenRoll(dice);
  const found = isJson
    ? tablesInFoundry(unfenced(text), file, given)
    : tablesOnPage(readPage(text.replace(COLOUR, ""), file), file, given);
  if (found.length > IMPORT_LIMITS.tables)
    refuse(`${file} has more than the limit of ${grouped(IMPORT_LIMITS.tables)} tables.`);
  return found;
}

export function attemptTable({ read }: Candidate): RollTable | BardoError {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof BardoError)) throw error;
    return error;
  }
}

function sayRoll({ roll: { dice, modifiers }, by }: RollTable): string {
  return `${dice}${sayModifiers(modifiers)}${by ? ` by ${by.dice}` : ""}`;
}

export function describe(candidate: Candidate, at: number): FoundTable {
  const table = attemptTable(candidate);
  const own = { number: at + 1, heading: candidate.heading, line: candidate.line };
  return table instanceof BardoError
    ? { ...own, roll: undefined, rows: undefined, fault: table.diagnostics[0]!.message }
    : { ...own, roll: sayRoll(table), rows: table.rows.length, fault: undefined };
}

function refuseChoice(message: string, all: Candidate[], some = all): never {
  const list = some.slice(0, MOST_LISTED).map((candidate) => {
    const { number, heading = "No heading", roll = "has a fault", line } = describe(candidate, all.indexOf(candidate));
    return `${String(number).padStart(String(all.length).length)}. ${heading} (${roll}, line ${line})`;
  });
  if (some.length > MOST_LISTED) list.push(`...and ${grouped(some.length - MOST_LISTED)} more.`);
  const hint = "Pick one with `--table`, by its number or its heading, or take each with `--all`.";
  throw new BardoError([{ message, list, hint, remedy: "pick-table" }]);
}

/** The table with this number or heading, or the only one. */
export function pickTable(all: Candidate[], wanted: string | number | undefined, file: string): Candidate {
  if (wanted === undefined)
    return all.length === 1 ? all[0]! : refuseChoice(`${file} holds ${all.length} roll tables:`, all);
  const name = String(wanted).trim().toLowerCase();
  if (/^\d+$/.test(name)) return all[Number(name) - 1] ?? refuseChoice(`${file} has no table ${name}. It has:`, all);
  const named = all.filter(({ heading }) => heading?.toLowerCase() === name);
  const near = named.length > 0 ? named : all.filter(({ heading }) => name && heading?.toLowerCase().includes(name));
  if (near.length === 0) refuseChoice(`No table in ${file} is headed "${wanted}". It has:`, all);
  return near.length === 1 ? near[0]! : refuseChoice(`Several tables in ${file} are headed "${wanted}":`, all, near);
}
