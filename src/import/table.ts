import type { Place } from "../language/diagnostic.js";
import { grouped } from "../text/numbers.js";

export const IMPORT_LIMITS = {
  typedCharacters: 1_000_000,
  /** JSON and HTML are mostly ids, paths and styles. */
  markupCharacters: 8_000_000,
  lines: 20_000,
  lineCharacters: 10_000,
  rows: 2_000,
  tables: 1_000,
} as const;

export const TOO_MANY_ROWS = `This table has more than the limit of ${grouped(IMPORT_LIMITS.rows)} rows.`;

/** Both ends count. An open end is infinite. */
export type Span = [from: number, to: number];

export interface Row {
  spans: Span[];
  /** In a two-way table, the totals of the second roll. */
  by?: Span[];
  label: string;
  /** JSON has none. */
  place?: Place | undefined;
  /** It may be a title, a page number or wrapped text. */
  isDoubtful?: boolean;
}

/** A line that is not a row, as plain text. */
export interface Heading {
  text: string;
  place: Place;
  /** It is the cell above the ranges. */
  isOverRanges?: boolean;
  /** It is the cell above another column. */
  isColumn?: boolean;
  /** A heading's level, from 1. */
  level?: number;
  /** Other text stands between it and the rows, so it may be about something else. */
  isDistant?: boolean;
}

/** One way to read a typed table. */
export interface Reading {
  headings: Heading[];
  rows: Row[];
  notes: string[];
  /** The roll, if the rows give shares of it in place of ranges. */
  dice?: string | undefined;
  /** Those shares are percentages. */
  isPercent?: boolean;
  /** If a second die has a column of its own: the cell over it, and its rows within each row. */
  within?: { heading: Heading; rows: Row[][] };
  /** The ranges along the top, if it may be a two-way table, and each row's label in each column. */
  across?: { spans: Span[][]; labels: string[][]; place: Place };
}

export interface Roll {
  /** In the rules language. */
  dice: string;
  /** The totals that it can give, rising. */
  values: number[];
  chances: number[];
  /** What is added or taken away by name, as in `2d6 + CON`. `values` include them. */
  modifiers: Modifier[];
}

export interface Modifier {
  sign: "+" | "-";
  label: string;
  /** It is multiplied by the one, and divided by the other. */
  times: number;
  over: number;
  value: number;
}

/** The roll that the user names. `by` is the second roll of a two-way table. */
export interface Given extends Roll {
  by?: Roll;
}

export interface RollTable {
  title: string | undefined;
  roll: Roll;
  /** The second roll of a two-way table. */
  by?: Roll;
  rows: Row[];
  notes: string[];
  /** Some totals have no row, and are rolled again. */
  rollsAgain?: boolean;
  /** Some totals have several rows, which all apply. */
  overlaps?: boolean;
}

/** A table in a file, which may yet turn out to have a fault. */
export interface Candidate {
  heading: string | undefined;
  line: number;
  read: () => RollTable;
}

/** The faces of the dice that people own. */
export const USUAL_FACES = [4, 6, 8, 10, 12, 20, 100];

/** `d66` and `d666` would be read as digits. */
export const dieOf = (faces: number): string => (faces === 66 || faces === 666 ? `d(${faces})` : `d${faces}`);

export const lineAt = (file: string, line: number, source: string): Place => ({
  file,
  line,
  column: source.length - source.trimStart().length + 1,
  length: source.trim().length,
  source,
});

export const excerpt = (text: string): string => `"${text.replace(/^(.{40}).+/su, "$1…")}"`;

export const listed = (items: readonly (string | number)[]): string =>
  items.slice(0, 8).join(", ") + (items.length > 8 ? ` and ${grouped(items.length - 8)} more` : "");

const onLines = (lines: readonly number[]): string => `${lines.length > 1 ? "lines" : "line"} ${listed(lines)}`;

/** What became of the lines that are not rows. */
export const asideNotes = (wrapped: number[], skipped: number[]): string[] => [
  ...(wrapped.length > 0 ? [`The text on ${onLines(wrapped)} is read as part of the row above.`] : []),
  ...(skipped.length > 0 ? [`The text on ${onLines(skipped)} is not a row, and is left out.`] : []),
];
