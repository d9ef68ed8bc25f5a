import type { Answer } from "../answer/answer.js";
import { sayFigure, sayInterval, sayNumber } from "../output/numbers.js";
import type { Cell, Table } from "../output/table.js";
import { type Band, byX, type Figure, type Point, pointOf, type Series, xsOf } from "./figure.js";

// A figure's numbers in words and tables.

export const sayX = (x: Point["x"]): string => (typeof x === "number" ? sayNumber(x, 0, 10) : x);

export const sayTick = (value: number, unit: Figure["unit"]): string =>
  unit === "chance" ? `${sayNumber(100 * value, 0, 10)}%` : sayNumber(value, 0, 10);

/** Below this, a chance is given only in the CSV. */
const FAINTEST = { chance: 1e-8, said: "under 0.000001%" };

/** "16.7%", or with its interval "16.7% (16.6% to 16.8%)". */
export function sayPoint(point: Omit<Point, "x">, unit: Figure["unit"], withInterval = false): string {
  const { value, low, high } = point;
  const isChance = unit === "chance";
  if (isChance && value !== null && value > 0 && (high ?? value) < FAINTEST.chance) return FAINTEST.said;
  // A difference of chances may be negative, and its interval may hold zero.
  const isSigned = isChance && value !== null && Math.min(value, low ?? 0) < 0;
  const isWhole = !isChance && [value, low, high].every(Number.isInteger);
  if (isWhole) return sayX(value!) + (withInterval && low !== high ? ` (${sayX(low!)} to ${sayX(high!)})` : "");
  const said = isSigned
    ? `${sayFigure({ value: 100 * value, low: 100 * (low ?? value), high: 100 * (high ?? value) }, false)}%`
    : sayFigure(point, isChance);
  if (!withInterval || value === null || low === undefined || high === undefined || low === high) return said;
  return /^[a-z]/.test(said) ? said : `${said} (${sayInterval({ low, high }, isChance)})`;
}

/** For a label or a sentence: three digits, and no long row of zeros or nines. The table has the rest. */
export function sayBriefly(point: Omit<Point, "x">, unit: Figure["unit"]): string {
  const { value, low, high } = point;
  if (value === null || low !== undefined || high !== undefined) return sayPoint(point, unit);
  if (unit === "number") return sayNumber(value, 0, 3);
  return value < 1 && value > 1 - 1e-7 ? "over 99.99999%" : sayPoint(point, unit);
}

interface Column {
  head: string;
  say: (x: Point["x"]) => string;
  /** Its columns in a spreadsheet. */
  data: { head: string; get: (x: Point["x"]) => number | null | undefined }[];
}

function columnOf<P extends Partial<Point> & Pick<Point, "x">>(
  head: string,
  points: P[],
  say: (point: P) => string,
): Column {
  const at = byX(points);
  const keys = (["value", "low", "high"] as const).filter((key) => points.some((point) => point[key] !== undefined));
  return {
    head,
    say: (x) => (at(x) ? say(at(x)!) : ""),
    data: keys.map((key) => ({ head: key === "value" ? head : `${head}, ${key}`, get: (x) => at(x)?.[key] })),
  };
}

function columnsOf({ label, points, rolled, bands = [] }: Series, unit: Figure["unit"]): Column[] {
  const say = (point: Point) => sayPoint(point, unit, true);
  const sayRange = ({ low, high }: Band["points"][number]) =>
    [low, high].map((value) => sayPoint({ value }, unit)).join(" to ");
  return [
    columnOf(label, points, say),
    ...(rolled ? [columnOf(`${label}, simulated`, rolled, say)] : []),
    ...bands.map((band) => columnOf(band.label, band.points, sayRange)),
  ];
}

const allColumns = ({ series, unit }: Figure) => series.flatMap((one) => columnsOf(one, unit));

/** For people: the digits that are known, with 95% intervals in brackets. */
export function figureTable(figure: Figure): Table {
  const [xs, columns] = [xsOf(figure), allColumns(figure)];
  const table =
    figure.kind === "heat"
      ? {
          head: [`${figure.seriesLabel ?? ""} \\ ${figure.xLabel}`, ...xs.map(sayX)],
          rows: columns.toReversed().map(({ head, say }) => [head, ...xs.map(say)]),
        }
      : {
          head: [figure.xLabel, ...columns.map(({ head }) => head)],
          rows: xs.map((x) => [sayX(x), ...columns.map(({ say }) => say(x))]),
        };
  return { ...table, right: table.head.map((_, column) => column > 0) };
}

/** The same, cut into tables that each fit in about this many letters, with the first column in each. */
export function figureTables(figure: Figure, letters: number): Table[] {
  const { head, rows } = figureTable(figure);
  const longestIn = (cell: Cell) =>
    Math.max(
      ...String(cell)
        .split(/\s+/)
        .map(({ length }) => length),
    );
  const widths = head.map(
    (title, column) => 3 + rows.reduce((most, row) => Math.max(most, longestIn(row[column]!)), longestIn(title)),
  );
  const groups: number[][] = [];
  for (let column = 1; column < head.length; column++) {
    const last = groups.at(-1);
    if (last && [...last, column].reduce((sum, one) => sum + widths[one]!, 0) <= letters) last.push(column);
    else groups.push([0, column]);
  }
  return groups.map((columns) => ({
    head: columns.map((column) => head[column]!),
    rows: rows.map((row) => columns.map((column) => row[column]!)),
    right: columns.map((column) => column > 0),
  }));
}

/** For spreadsheets: twelve digits, chances from 0 to 1, and each bound in its own column. */
export function figureData(figure: Figure): Table {
  const fields = allColumns(figure).flatMap(({ data }) => data);
  const prefix = figure.kind === "heat" && figure.seriesLabel ? `${figure.seriesLabel}: ` : "";
  const cell = (value: number | null | undefined): Cell =>
    typeof value === "number" ? Number(value.toPrecision(12)) : "";
  return {
    head: [figure.xLabel, ...fields.map(({ head }) => prefix + head)],
    rows: xsOf(figure).map((x) => [x, ...fields.map(({ get }) => cell(get(x)))]),
  };
}

/** Gives everything that the figure shows at one `x`, a line each. */
export function readOutsOf(figure: Figure): (x: Point["x"]) => string {
  const columns = allColumns(figure);
  const opening = figure.kind === "bars" || figure.kind === "dots" ? "" : `${figure.xLabel}: `;
  return (x) =>
    [opening + sayX(x), ...columns.flatMap(({ head, say }) => (say(x) ? [`${head}: ${say(x)}`] : []))].join("\n");
}

/** An answer's number, short enough for a sentence. */
export const sayShort = (answer: Answer): string =>
  sayBriefly(pointOf(0, answer), answer.statistic === "chance" ? "chance" : "number");
