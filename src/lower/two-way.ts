import { type Place, refuse, textAt } from "../language/diagnostic.js";
import { LEAST, LIMITS, MOST } from "../language/limits.js";
import type { Row } from "../language/syntax.js";
import { binary, combine, constant, fail, read, set, switchOn, when, ZERO } from "../program/build.js";
import { covers } from "../program/evaluate.js";
import type { Case, Fault, Range, Step, Value, Variable } from "../program/program.js";
import { grouped } from "../text/numbers.js";
import { Lowering, type Typed } from "./lowering.js";
import { isFixed, rangeOf, type RowLookup, type RowSpan, spansOf } from "./rows.js";

// A two-way table first finds the number of its row, and then runs that row.

/** One range by another. A cell counts only where none with fewer `else` sides does. */
interface Cell {
  row: number;
  sides: [RowSpan, RowSpan];
  elses: number;
}

export const isTwoWay = (rows: Row<unknown>[]): boolean => rows.some(({ by }) => by);

function cellsOf<Body>(lowering: Lowering, lookup: RowLookup<Body>, by: Typed, row: number): Cell[] {
  const { spans, by: second = spans === "else" ? spans : undefined, place } = lookup.rows[row]!;
  if (!second)
    refuse(
      "A row of a two-way table needs both sides.",
      place,
      `For every second value, write \`${textAt(place)} by else:\`.`,
    );
  const side = (written: Row<Body>["spans"], subject: Typed) =>
    written === "else"
      ? [{ row, from: constant(LEAST), to: constant(MOST), place }]
      : spansOf(lowering, { ...lookup, subject }, written, row);
  const elses = Number(spans === "else") + Number(second === "else");
  const seconds = side(second, by);
  const firsts = side(spans, lookup.subject);
  const pairs = () => firsts.flatMap((a) => seconds.map((b): Cell => ({ row, sides: [a, b], elses })));
  return lowering.guarded(place, pairs, firsts.length * seconds.length) ?? [];
}

/** The stretches of one side within which the same cells apply, each with those cells. */
function stretchesOf(cells: Cell[], side: 0 | 1): { range: Range; cells: Cell[] }[] {
  const ranges = cells.map(({ sides }) => rangeOf(sides[side]));
  const edges = [...new Set(ranges.flatMap(([low, high]) => [low, high + 1]))].toSorted((a, b) => a - b);
  return edges.slice(1).flatMap((next, at) => {
    const inside = cells.filter((_, cell) => covers([ranges[cell]!], edges[at]!));
    return inside.length > 0 ? [{ range: [edges[at]!, next - 1] as const, cells: inside }] : [];
  });
}

interface Grid {
  found: Variable;
  subjects: (() => Value)[];
  places: Place[];
  /** For a message: the two values that these ranges start with. */
  say: (ranges: Range[]) => string;
}

/** With fixed bounds: a switch on each side in turn. */
function findFixed(lowering: Lowering, cells: Cell[], { found, subjects, places, say }: Grid): Step[] {
  const none = () => [set(found, ZERO)];
  const rowFor = (inside: Cell[], ranges: Range[]) => {
    const [best, ...rest] = inside.toSorted((a, b) => a.elses - b.elses);
    const rival = rest.find(({ elses, row }) => elses === best!.elses && row !== best!.row);
    if (rival) {
      const [earlier, later] = [places[best!.row]!, places[rival.row]!];
      const message = `\`${textAt(later)}\` overlaps \`${textAt(earlier)}\` (line ${earlier.line}): both cover ${say(ranges)}.`;
      refuse(message, later, "Each pair of values may have only one row.");
    }
    return [set(found, constant(best!.row + 1))];
  };
  const cases = stretchesOf(cells, 0).map((first): Case => {
    const stretches = stretchesOf(first.cells, 1);
    lowering.guarded(places[0]!, () => {}, stretches.length);
    const inner = stretches.map(({ range, cells: inside }) => ({
      ranges: [range],
      body: rowFor(inside, [first.range, range]),
    }));
    return { ranges: [first.range], body: switchOn(subjects[1]!(), inner, none()) };
  });
  return switchOn(subjects[0]!(), cases, none());
}

/** With bounds that read state: each cell is tested while rolling. */
function findWhileRolling(cells: Cell[], { found, subjects }: Grid, overlap: Fault): Step[] {
  const tests = cells
    .toSorted((a, b) => a.elses - b.elses)
    .flatMap(({ row, sides, elses }) => {
      const isInside = sides.map(({ from, to }, side) =>
        binary("and", binary("le", from, subjects[side]!()), binary("le", subjects[side]!(), to)),
      );
      const rivals = [
        ...new Set(cells.filter((cell) => cell.elses === elses && cell.row < row).map((cell) => cell.row + 1)),
      ];
      const clash = {
        ranges: rivals.map((rival) => [rival, rival] as const),
        body: [fail(overlap, ...subjects.map((one) => one()))],
      };
      const take = { ranges: [[0, 0] as const], body: [set(found, constant(row + 1))] };
      return when(combine("and", isInside), switchOn(read(found), rivals.length > 0 ? [take, clash] : [take], []));
    });
  return [set(found, ZERO), ...tests];
}

/** The rows of `on A by B`, or of a table with such rows. */
export function lowerTwoWay<Body>(lowering: Lowering, lookup: RowLookup<Body>, by: Typed): void {
  const { title, place, rows } = lookup;
  if (rows.length > LIMITS.twoWayRows)
    refuse(`A two-way table may have up to ${grouped(LIMITS.twoWayRows)} rows.`, rows[LIMITS.twoWayRows]!.place);
  const cells = rows.flatMap((_, row) => lowering.problems.attempt(() => cellsOf(lowering, lookup, by, row)) ?? []);
  const subjects = [lookup.subject, by].map(({ value }) => lowering.share(value));
  const values = () => subjects.map((subject) => subject());
  const areChoices = [lookup.subject, by].map(({ kind }) => kind.is === "choice");
  const shown = areChoices.includes(true) && { choices: lowering.choices, numberAt: areChoices.indexOf(false) };
  const fault = (message: string, hint: string): Fault => ({ place, table: lookup.table, message, hint, ...shown });
  const sayOne = ([low, high]: Range, side: number) => {
    if (low === LEAST && high === MOST) return "anything";
    const value = low === LEAST ? high : low;
    return (areChoices[side] && lowering.choices[value]) || String(value);
  };
  const say = (ranges: Range[]) => ranges.map(sayOne).join(" by ");
  const grid = { found: lowering.fresh("row"), subjects, places: rows.map((row) => row.place), say };

  const overlap = fault(`Two rows of \`${title}\` cover {0} by {1}.`, "Each pair of values may have only one row.");
  const find = () =>
    cells.every(({ sides }) => sides.every(isFixed))
      ? findFixed(lowering, cells, grid)
      : findWhileRolling(cells, grid, overlap);
  lowering.emitAll(lowering.problems.attempt(find) ?? []);
  const cases = rows.map((row, at): Case => {
    const [body] = lowering.capture(() => {
      lowering.tell({ kind: "cell", place: row.place, name: title, areChoices }, ...values());
      lowering.probe("row", row.place);
      lookup.lowerBody(row.body);
    });
    return { ranges: [[at + 1, at + 1]], body };
  });
  const gap = fault(`No row of \`${title}\` covers {0} by {1}.`, "Add a row for them, or an `else:` row.");
  lowering.emitAll(switchOn(read(grid.found), cases, [fail(gap, ...values())]));
}
