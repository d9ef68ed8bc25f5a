import type { TextLine } from "./page.js";
import { DASH, isDate, leadingRange, refuseDate, refuseRange, wholeRange } from "./ranges.js";
import type { Span } from "./table.js";

/** What comes between a range and its text. */
const MARKER = new RegExp(String.raw`^\*?(?: ?(?:\.(?!\d)|[:：)\]、=→|]|${DASH}(?!\d))+>? ?|(?<bare> |$))`);
const DASHED = new RegExp(String.raw`^\d+${DASH}(?!\d)`);
const SPACED_DASH = new RegExp(String.raw`^(\d+) ${DASH} (?=\d+(?!\d| ${DASH}))`);
/** A post's date, alone on its line. */
const DATELINE = /^(?:\d\d?\.? \p{L}+,? \d{4}|[\d/.-]{8,10})$/u;

/** Two numbers with something between them that makes no range, such as a dash that a save has spoilt. */
const GARBLED = /^\d+(?:[^\p{L}\p{N}\s,.:%/'’]{1,3}| ?(?:[?\ufffd]{1,3}|â€.|[ÐÑ]) ?)\d+(?!\d|d\d)/u;

export interface Start {
  spans: Span[];
  label: string;
  /** Only a space follows the range. */
  isBare: boolean;
}

export interface NumberedLine extends TextLine {
  start?: Start | undefined;
}

function startOf(text: string): Start | undefined {
  const range = DATELINE.test(text) && isDate(text) ? undefined : leadingRange(text.replace(/^[([](?=\d)/, ""));
  const marker = range && MARKER.exec(range.rest);
  if (!range || !marker || /^\d\d?\.? \p{L}+,? \d{4}$/u.test(text)) return undefined;
  return { spans: range.spans, label: range.rest.slice(marker[0].length), isBare: marker.groups!.bare !== undefined };
}

/** "On a 2-5, you are maimed". */
const LEAD_IN =
  /^(?:on|if you roll|rolling|(?:on )?(?:an? )?(?:roll|result|total) of|roll) (?:an? )?(?=[\d<>≤≥])(?!\d*d\d)/i;

/** Finds the range that starts each line, by what the other lines do. With `dashIsMarker`, `1 - 3 rats` is row 1. */
export function numbered(lines: readonly TextLine[], dashIsMarker = false): NumberedLine[] {
  // Only one row can be `3-`, for "or less".
  const isDashed = lines.filter(({ text }) => DASHED.test(text)).length > 1;
  const isSigned = lines.some(({ text }) => /^\+?0\b/.test(text));
  const haveLeadIns = lines.filter(({ text }) => LEAD_IN.test(text)).length > 1;
  // A list within a row is part of that row.
  const first = lines.find(({ text }) => startOf(text));
  const isInner = ({ isBullet, list, place }: TextLine) =>
    first !== undefined &&
    list !== undefined &&
    list !== first.list &&
    (isBullet !== first.isBullet ? isBullet : place.column > first.place.column + 1);
  return lines.map((line) => {
    if (isInner(line)) return line;
    let { text } = line;
    if (haveLeadIns && LEAD_IN.test(text))
      text = text.replace(LEAD_IN, "").replace(/^([^,:]+?), (?!\d|or |and )/, "$1: ");
    if (isDashed) text = text.replace(new RegExp(String.raw`^(\d+)${DASH}(?= |$)`), "$1.");
    if (dashIsMarker) text = text.replace(SPACED_DASH, "$1: ");
    return { ...line, start: text.startsWith("+") && !isSigned ? undefined : startOf(text) };
  });
}

export const hasDashMarkers = (lines: readonly TextLine[]): boolean =>
  lines.some(({ text }) => SPACED_DASH.test(text)) &&
  lines.some(({ text }) => new RegExp(String.raw`^\d+(?:${DASH}\d+)? ${DASH} \D`).test(text));

/** For "Dead (1-3)" and "Dead: 1-3". */
export function numberedAtEnd(lines: readonly TextLine[]): NumberedLine[] {
  return lines.map((line) => {
    const at = line.text.search(/ [([]?\d[\d ,+–—-]{0,30}[)\]]?$/);
    const spans = at > 0 ? wholeRange(line.text.slice(at + 1)) : undefined;
    const label = line.text.slice(0, at).replace(/(?: ?[:–—-]|\.{2,80})$/, "");
    return { ...line, start: spans && { spans, label, isBare: false } };
  });
}

/** A line that was meant as a row must not pass for a title or a wrapped line. */
export function refuseGarbled({ text, place }: TextLine): void {
  if (DATELINE.test(text) && isDate(text)) return;
  if (isDate(text)) refuseDate(text.split(/[ ,;]/)[0]!, place);
  const garbled = GARBLED.exec(text)?.[0];
  if (garbled && (!startOf(text) || /^\d+ (?:[?\ufffd]|â€.)/.test(text))) refuseRange(garbled, place);
}
