import type { Place } from "../language/diagnostic.js";

// A file as its reader sees it, whatever its markup.

/** A line of a spreadsheet or of a table, as plain text. */
export interface CellLine {
  cells: string[];
  place: Place;
  hasBadQuote?: boolean;
  /** It has more cells than the table has columns. */
  isTooWide?: boolean;
  /** The columns that are part of the cell to their left. */
  merged?: number[];
}

export interface TextLine {
  /** Plain, and without its bullet or `#`. Empty for a blank line. */
  text: string;
  place: Place;
  isBullet: boolean;
  /** A heading's level, from 1. Other lines have 0. */
  level: number;
  /** The innermost list that it is in: the lines of one list share a number. */
  list?: number | undefined;
  /** A whole table of Markdown or HTML stands here, and the line has no text. */
  grid?: CellLine[];
}

export interface Page {
  /** From front matter, or HTML's `title`. */
  title: string | undefined;
  lines: TextLine[];
  /** It is HTML, or has front matter. */
  isWebPage: boolean;
}

export const MOST_COLUMNS = 50;

export const blankAt = (place: Place): TextLine => ({ text: "", place, isBullet: false, level: 0 });
