import { Problems } from "../language/diagnostic.js";
import { byStart, merged, showSpan, showSpans } from "./ranges.js";
import { listed, type Roll, type Row, type Span } from "./table.js";

export interface Stretch {
  span: Span;
  row: Row;
}

/** Every row's spans, rising. */
export const stretchesOf = (rows: readonly Row[]): Stretch[] =>
  rows.flatMap((row) => merged(row.spans).map((span) => ({ span, row }))).sort((a, b) => byStart(a.span, b.span));

/** How many of the rising `values` are under `limit`, by bisection. */
function countUnder(values: readonly number[], limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

const indexesIn = ({ values }: Roll, [from, to]: Span): Span => [countUnder(values, from), countUnder(values, to + 1)];

export const valuesIn = (roll: Roll, span: Span): number[] => roll.values.slice(...indexesIn(roll, span));

export const canRoll = (roll: Roll, { spans }: Row): boolean =>
  spans.map((span) => indexesIn(roll, span)).some(([first, end]) => first < end);

const coveredBy = (rows: readonly Row[]): Span[] => merged(rows.flatMap((row) => row.spans));

export const chanceOfRows = (roll: Roll, rows: readonly Row[]): number =>
  coveredBy(rows)
    .flatMap((span) => roll.chances.slice(...indexesIn(roll, span)))
    .reduce((sum, chance) => sum + chance, 0);

/** The totals that no row covers. */
export function gapsOf(roll: Roll, rows: readonly Row[]): Span[] {
  const gaps: Span[] = [];
  let next = 0;
  for (const span of [...coveredBy(rows), [Infinity, Infinity] satisfies Span]) {
    const [first, end] = indexesIn(roll, span);
    if (first > next) gaps.push([roll.values[next]!, roll.values[first - 1]!]);
    next = end;
  }
  return gaps;
}

export function overlapsOf(rows: readonly Row[]): { shared: Span; pair: [Row, Row] }[] {
  const overlaps: { shared: Span; pair: [Row, Row] }[] = [];
  let furthest: Stretch | undefined;
  for (const stretch of stretchesOf(rows)) {
    const [from, to] = stretch.span;
    if (furthest && from <= furthest.span[1])
      overlaps.push({ shared: [from, Math.min(to, furthest.span[1])], pair: [furthest.row, stretch.row] });
    if (!furthest || to > furthest.span[1]) furthest = stretch;
  }
  return overlaps;
}

/** What is wrong with a typed table's rows, whatever the roll. */
export function checkRows(rows: readonly Row[]): void {
  const problems = new Problems();
  for (const { spans, place } of rows)
    for (const [from, to] of spans.filter((span) => span[0] > span[1]))
      problems.add(`This range runs backwards, from ${from} to ${to}.`, place, "Put the lower number first.");
  problems.raise();
  for (const { shared, pair } of overlapsOf(rows)) {
    const [earlier, later] = pair.toSorted((a, b) => a.place!.line - b.place!.line);
    problems.add(
      `This row overlaps the row on line ${earlier!.place!.line}: both cover ${showSpan(shared)}.`,
      later!.place,
      "Give each total one row. If this line goes on from the one above, join them; if it is in another table, import that by itself.",
    );
  }
  problems.raise();
}

export function checkGaps(roll: Roll, rows: readonly Row[]): void {
  const gaps = gapsOf(roll, rows);
  if (gaps.length === 0) return;
  const stretches = stretchesOf(rows);
  const beside = stretches.find(({ span }) => span[0] > gaps[0]![1]) ?? stretches.at(-1)!;
  const problems = new Problems();
  problems.add(
    `There is a gap: no row covers ${listed(gaps.map(showSpan))}, which ${roll.dice} can give${roll.modifiers[0] ? ` with "${roll.modifiers[0].label}" taken as 0` : ""}.`,
    beside.row.place,
    "Add a row or widen one, or name another roll with `--roll`.",
    "name-roll",
  );
  problems.raise();
}

export function noteUnrolled(roll: Roll, rows: readonly Row[]): string[] {
  const unrolled = rows.filter((row) => !canRoll(roll, row)).map(({ spans }) => showSpans(spans));
  return unrolled.length > 0
    ? [
        `${roll.dice} cannot give ${listed(unrolled)}; such rows are kept, and ${roll.modifiers[0] ? "need the modifier to" : "never"} come up.`,
      ]
    : [];
}
