import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { LEAST, MOST } from "../language/limits.js";
import type { Expression, Row } from "../language/syntax.js";
import { binary, combine, constant, fail, numberIn, pick, switchOn, ZERO } from "../program/build.js";
import type { Case, Range, Value } from "../program/program.js";
import { either } from "./kinds.js";
import type { Lowering, Typed } from "./lowering.js";

export interface RowSpan {
  row: number;
  from: Value;
  to: Value;
  place: Place;
}

export interface RowLookup<Body> {
  /** What the messages call the table. */
  title: string;
  place: Place;
  /** Where a `table` is declared. */
  table?: Place;
  subject: Typed;
  rows: Row<Body>[];
  lowerBound: (bound: Expression) => Typed;
  lowerBody: (body: Body) => void;
}

/** The rows of a table or an `on`: no overlaps, and no value skipped. */
export function lowerRows<Body>(lowering: Lowering, lookup: RowLookup<Body>): void {
  const { title, place, rows } = lookup;
  const { kind } = lookup.subject;
  const spans = rows.flatMap(
    (_, row) => lowering.problems.attempt(() => spansOf(lowering, lookup, rows[row]!.spans, row)) ?? [],
  );
  const subject = lowering.share(lookup.subject.value);
  const bodies = rows.map((row) => {
    const [steps] = lowering.capture(() => {
      lowering.tell({ kind: "row", place: row.place, name: title, isChoice: kind.is === "choice" }, subject());
      lowering.probe("row", row.place);
      lookup.lowerBody(row.body);
    });
    return steps;
  });

  const [fallback, second] = rows.filter((row) => row.spans === "else");
  if (second) lowering.problems.add("There is already an `else` row.", second.place, "Remove one.");
  const choices = kind.is === "choice" ? lowering.choices : undefined;
  const gap = {
    place,
    table: lookup.table,
    choices,
    message: `No row of \`${title}\` covers {0}.`,
    hint: "Add a row for it, or an `else:` row.",
  };
  const otherwise = fallback ? bodies[rows.indexOf(fallback)]! : [fail(gap, subject())];

  const fixed = spans.filter(isFixed).filter((span) => rangeOf(span)[0] <= rangeOf(span)[1]);
  refuseOverlaps(lowering, fixed, choices);
  const cases = bodies.map((body): Case => ({ ranges: [], body }));
  if (spans.every(isFixed)) {
    for (const span of fixed) cases[span.row]!.ranges.push(rangeOf(span));
    lowering.emitAll(
      switchOn(
        subject(),
        cases.filter(({ ranges }) => ranges.length > 0),
        otherwise,
      ),
    );
    return;
  }

  // Bounds that read state are only known while rolling.
  failOnOverlaps(lowering, spans);
  const hits = spans.map(({ row, from, to }) =>
    pick(binary("and", binary("le", from, subject()), binary("le", subject(), to)), constant(row + 1), ZERO),
  );
  cases.forEach(({ ranges }, row) => ranges.push([row + 1, row + 1]));
  lowering.emitAll(
    switchOn(
      combine("max", hits),
      cases.filter((_, row) => rows[row] !== fallback),
      otherwise,
    ),
  );
}

export const isFixed = ({ from, to }: RowSpan) => from.op === "const" && to.op === "const";
export const rangeOf = ({ from, to }: RowSpan): Range => [numberIn(from)!, numberIn(to)!];

export function spansOf<Body>(
  lowering: Lowering,
  { subject, lowerBound }: RowLookup<Body>,
  written: Row<Body>["spans"],
  row: number,
): RowSpan[] {
  if (written === "else") return [];
  return written.flatMap((span) => {
    let isUnknown = false;
    const bound = (expression: Expression) => {
      const typed = lowerBound(expression);
      isUnknown ||= typed.kind.is === "unknown";
      either(subject.kind, typed.kind, expression.place);
      if (typed.kind.is === "choice" && span.from !== span.to)
        refuse("Choices have no order, so they make no range.", span.place, "List them with commas.");
      return lowering.pin(typed.value);
    };
    const from = span.from ? bound(span.from) : constant(LEAST);
    const to = span.to === span.from ? from : span.to ? bound(span.to) : constant(MOST);
    return isUnknown ? [] : [{ row, from, to, place: span.place }];
  });
}

function overlap(earlier: RowSpan, later: RowSpan, value: string) {
  const message = `\`${textAt(later.place)}\` overlaps \`${textAt(earlier.place)}\` (line ${earlier.place.line}): both cover ${value}.`;
  return { message, place: later.place, hint: "Each value may have only one row." };
}

function refuseOverlaps(lowering: Lowering, fixed: RowSpan[], choices: readonly string[] | undefined): void {
  let furthest: RowSpan | undefined;
  for (const span of fixed.toSorted((a, b) => rangeOf(a)[0] - rangeOf(b)[0])) {
    const [from, to] = rangeOf(span);
    if (furthest && furthest.row !== span.row && from <= rangeOf(furthest)[1]) {
      const shared = from === LEAST ? Math.min(to, rangeOf(furthest)[1]) : from;
      const [earlier, later] = furthest.row < span.row ? [furthest, span] : [span, furthest];
      const { message, place, hint } = overlap(earlier, later, choices?.[shared] ?? String(shared));
      lowering.problems.add(message, place, hint);
    }
    if (!furthest || to > rangeOf(furthest)[1]) furthest = span;
  }
}

function failOnOverlaps(lowering: Lowering, spans: RowSpan[]): void {
  spans.forEach((later, index) => {
    for (const earlier of spans.slice(0, index)) {
      if (earlier.row === later.row || (isFixed(earlier) && isFixed(later))) continue;
      const start = () => binary("max", earlier.from, later.from);
      const test = binary("le", start(), binary("min", earlier.to, later.to));
      lowering.guarded(later.place, () => lowering.failIf(test, overlap(earlier, later, "{0}"), start()), 8);
    }
  });
}
