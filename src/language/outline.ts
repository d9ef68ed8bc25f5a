import { grouped } from "../text/numbers.js";
import { Cursor } from "./cursor.js";
import { type Problems, refuse } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import type { Source } from "./syntax.js";

/** A line, with the lines indented under it. */
export interface Line {
  cursor: Cursor;
  under: Line[];
}

export const linesOf = (text: string): string[] => text.replace(/^\ufeff/, "").split(/\r\n|[\n\r\u2028\u2029]/);

export function outline({ file, text }: Source, problems: Problems): Line[] {
  if (text.length > LIMITS.fileCharacters)
    refuse(`${file} is longer than the limit of ${grouped(LIMITS.fileCharacters)} characters.`);
  const top: Line[] = [];
  const open: { indent: string; lines: Line[] }[] = [];
  linesOf(text).forEach((source, index) => {
    const cursor = new Cursor(source, file, index + 1);
    if (cursor.done) return;
    const indent = source
      .slice(0, cursor.at)
      .replace(/[\u200b\u2060\ufeff]/g, "")
      .replace(/[^\t]/g, " ");
    const current = open.at(-1);
    if (!current) open.push({ indent, lines: top });
    else if (indent !== current.indent && indent.startsWith(current.indent)) {
      if (open.length > LIMITS.nesting) refuse(`Blocks nest more than ${LIMITS.nesting} deep here.`, cursor.next());
      open.push({ indent, lines: current.lines.at(-1)!.under });
    } else {
      const level = open.findIndex((block) => block.indent === indent);
      if (level >= 0) open.length = level + 1;
      else if (current.indent.startsWith(indent))
        problems.add(
          "This line does not line up with any block above it.",
          cursor.next(),
          "Indent it like its neighbours.",
        );
      else problems.add("This block mixes tabs and spaces.", cursor.next(), "Indent its lines with one or the other.");
    }
    open.at(-1)!.lines.push({ cursor, under: [] });
  });
  return top;
}

/** Ends a line that opens no block. */
export function finishLine({ cursor, under }: Line, hint?: string): void {
  cursor.finish(hint);
  if (under[0])
    refuse(
      "This line is indented, but the line above opens no block.",
      under[0].cursor.next(),
      "Line it up with the line above.",
    );
}

/** Reads a `:`, and gives the rest of the line or else the indented lines. */
export function blockOf(line: Line, what: string): Line[] {
  const { cursor, under } = line;
  cursor.need(/:/y, "`:`", cursor.done ? "End the line with `:`." : undefined);
  if (!cursor.done) return [line];
  if (under.length === 0)
    refuse(`Expected ${what} after this \`:\`.`, cursor.since(cursor.end - 1), "Indent the lines that belong to it.");
  return under;
}
