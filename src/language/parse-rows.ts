import { type Cursor, MINUS } from "./cursor.js";
import { type Problems, refuse, textAt } from "./diagnostic.js";
import { blockOf, type Line } from "./outline.js";
import { parseAmount, parseCommaList, parseWord } from "./parse-expression.js";
import type { Expression, Row, Span } from "./syntax.js";

const EXAMPLES = "A row starts like `4:`, `2-5:`, `7+:`, `3 or less:` or `else:`.";

/** The rows of a `table`, a `deck` or an `on`, from the header's `:`. */
export function parseRows<Body>(header: Line, problems: Problems, parseBody: (line: Line) => Body): Row<Body>[] {
  const lines = blockOf(header, "rows");
  if (lines[0] === header) header.cursor.expected("the end of the line", "Put each row on its own line, indented.");
  return lines.flatMap((line) => {
    const row = problems.attempt((): Row<Body> => {
      const { cursor } = line;
      const from = cursor.start();
      const side = () => (cursor.takeWord("else") ? "else" : parseCommaList(cursor, parseSpan));
      const spans = side();
      const by = cursor.takeWord("by") ? side() : undefined;
      const place = cursor.since(from);
      if (!cursor.sees(/:/y)) cursor.expected("`:` after the row's range", EXAMPLES);
      return { spans, by, place, body: parseBody(line) };
    });
    return row ? [row] : [];
  });
}

function parseSpan(cursor: Cursor): Span {
  const start = cursor.start();
  const from = parseBound(cursor);
  const span = (bounds: Omit<Span, "place">): Span => ({ ...bounds, place: cursor.since(start) });
  if (cursor.take(/\.\.|…/y)) return span({ from, to: parseBound(cursor) });
  if (cursor.take(/\+|or\s+more/iy)) return span({ from });
  if (cursor.take(/or\s+less/iy)) return span({ to: from });
  if (!cursor.take(MINUS)) return span({ from, to: from });

  if (cursor.sees(/[:,]|by\s+[^\s:]/iy))
    cursor.expected("the end of the range", `For an open range, write \`${textAt(from.place)} or less\`.`);
  const to = parseBound(cursor);
  if (from.kind !== "number" || to.kind !== "number")
    refuse(
      "A range with a setting in it is written with `..`.",
      cursor.since(start),
      "For example, `1..safe` or `(safe + 1)..20`.",
    );
  if (from.value > to.value)
    refuse(
      `This range runs backwards, from ${from.value} to ${to.value}.`,
      cursor.since(start),
      "Put the lower number first; `00` is 100.",
    );
  return span({ from, to });
}

function parseBound(cursor: Cursor): Expression {
  const from = cursor.start();
  const zeros = cursor.take(/000?(?!\d)/y);
  if (zeros) return { kind: "number", value: 10 ** zeros.length, place: cursor.since(from) };
  const negative = cursor.take(MINUS);
  if (!negative) cursor.take(/\+(?=\d)/y);
  if (!cursor.sees(/[\d(\p{L}_]/uy)) cursor.expected("a row's range", EXAMPLES);
  const value = cursor.sees(/[\d(]/y) ? parseAmount(cursor) : parseWord(cursor);
  if (!negative) return value;
  const place = cursor.since(from);
  return value.kind === "number" ? { kind: "number", value: 0 - value.value, place } : { kind: "negate", value, place };
}
