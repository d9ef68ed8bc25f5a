import { type Place, refuse } from "../language/diagnostic.js";
import type { Span } from "./table.js";

export const DASH = "[-−–—―‐‑‒﹣－]";
const NUMBER = String.raw`(?:[-−–+]?\d{1,9}(?:\.0+)?(?!\d))`;
const THROUGH = String.raw`(?:${DASH}{1,2}?|\.\.\.?|…|[~～〜]|to|through|thru|bis|à)`;
const LESS = String.raw`(?:or|and|&) (?:less|lower|fewer|under|below)\b`;
const MORE = String.raw`(?:or|and|&) (?:more|higher|greater|better|over|above|up)\b`;
const BEFORE = String.raw`<=?|>=?|[≤≥]|up to|under|below|less than|over|above|more than`;
const PART = new RegExp(
  String.raw`(?<sign>${BEFORE}) ?(?<bound>${NUMBER})|(?<from>${NUMBER})(?: ?${THROUGH} ?(?<to>${NUMBER})|(?<more>\+| \+(?= |$)| ?${MORE})|(?<less> ?${LESS}|${DASH}(?=[ :.,)]|$)))?`,
  "iy",
);
const AND = / ?(?:, ?(?:or |and )?|& ?|or |and )/iy;

const MONTH =
  "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|janv|févr?|mars|avr|mai|juin|juil|août|déc|mär|mrz|okt|dez|ene|abr|ago|dic)";
const DATE = new RegExp(
  String.raw`^(?:\d\d?[-/]${MONTH}(?!\p{L})|\d\d?\.? ${MONTH}\.?$|${MONTH}\.?[-/ ]\d\d?$|${MONTH}-\d\d\b|\d\d?([-/.])\d\d?\1\d{4}\b|\d\d?([/.])\d\d?\2\d\d\b|\d{4}([-/.])\d\d?\3\d\d?(?!\d)|\d\d?月\d)`,
  "iu",
);

export const RANGE_EXAMPLES = "A row starts like `4`, `2-5`, `4, 5, 6`, `11+` or `3 or less`.";

const numberOf = (text: string): number => Number(text.replace(/[−–]/, "-")) + 0;

/** Percentile dice show 100 as `00`. */
const topOf = (text: string): number => (/^00+$/.test(text) ? 10 ** text.length : numberOf(text));

function spanOf({ sign, bound, from, to, more, less }: Record<string, string | undefined>): Span {
  if (sign !== undefined) {
    const strict = /[=≤≥]|up to/i.test(sign) ? 0 : 1;
    return /[>≥]|over|above|more/i.test(sign)
      ? [topOf(bound!) + strict, Infinity]
      : [-Infinity, topOf(bound!) - strict];
  }
  if (more) return [topOf(from!), Infinity];
  if (less) return [-Infinity, topOf(from!)];
  if (to === undefined) return [topOf(from!), topOf(from!)];
  const first = numberOf(from!);
  // A d10 shows 10 as `0`, and `1--3` has a long dash.
  if (to === "0" && first > 0 && first < 10) return [first, 10];
  return [first, first >= 0 ? Math.abs(topOf(to)) : topOf(to)];
}

/** Unicode keeps each script's digits in a run from 0 to 9. */
export const withLatinDigits = (text: string): string =>
  text.replace(/(?![\d\u{10000}-\u{10ffff}])\p{Nd}/gu, (digit) => {
    let value = 0;
    while (/\p{Nd}/u.test(String.fromCharCode(digit.charCodeAt(0) - value - 1))) value++;
    return String(value % 10);
  });

/** The range at the start of `text`, whose spaces are single, and what follows it. */
export function leadingRange(text: string): { spans: Span[]; rest: string } | undefined {
  // `4/5` is both, as in Blades in the Dark. `1/2` is a half.
  const plain = withLatinDigits(text).replace(/^([2-8])\/(\d)(?![\d/])/, (both, a, b) =>
    b - a === 1 ? `${a},${b}` : both,
  );
  const spans: Span[] = [];
  let end = 0;
  for (let at = 0; ;) {
    PART.lastIndex = at;
    const part = PART.exec(plain);
    if (!part) break;
    spans.push(spanOf(part.groups!));
    AND.lastIndex = end = PART.lastIndex;
    if (!AND.test(plain)) break;
    at = AND.lastIndex;
  }
  return spans.length > 0 ? { spans, rest: text.slice(end) } : undefined;
}

/** The range that fills a cell. `'1-3` and `="1-3"` are how people keep a spreadsheet from making dates. */
export function wholeRange(cell: string): Span[] | undefined {
  const range = leadingRange(cell.replace(/^(?:['([]|=")/, "").replace(/\b1,000\b/, "1000"));
  return range && /^ ?%?[.:)\]"*†‡⁰¹²³⁴-⁹ ]*$/.test(range.rest) ? range.spans : undefined;
}

export const isDate = (text: string): boolean => DATE.test(text);

export function refuseDate(text: string, place: Place): never {
  return refuse(
    `A spreadsheet seems to have turned the range on line ${place.line} into a date: \`${text.slice(0, 40)}\`.`,
    place,
    "Format that column as text and type the range again, or write it as `2 to 5`.",
  );
}

export function refuseRange(text: string, place: Place): never {
  const lostDash = /\d ?(?:[?\ufffd]+|â€.) ?\d/.test(text);
  return refuse(
    `Cannot read \`${text.slice(0, 40)}\` as a row's range.`,
    place,
    lostDash ? "Its dash seems to have been lost when the file was saved. Type it again as `-`." : RANGE_EXAMPLES,
  );
}

export const isSingle = (spans: Span[]): boolean => spans.length === 1 && spans[0]![0] === spans[0]![1];

export const byStart = (a: Span, b: Span): number => (a[0] === b[0] ? 0 : a[0] - b[0]);

/** The same values, in the fewest spans, rising. */
export function merged(spans: readonly Span[]): Span[] {
  const all: Span[] = [];
  for (const [from, to] of spans.toSorted(byStart)) {
    const last = all.at(-1);
    if (last && from <= last[1] + 1) last[1] = Math.max(last[1], to);
    else all.push([from, to]);
  }
  return all;
}

export const runsOf = (values: readonly number[]): Span[] => merged(values.map((value) => [value, value]));

/** From the lowest value to the highest. */
export const extentOf = (spans: readonly Span[]): Span =>
  spans.reduce((all, [from, to]) => [Math.min(all[0], from), Math.max(all[1], to)], [Infinity, -Infinity]);

/** As a row of the rules language. */
export function showSpan([from, to]: Span): string {
  if (from === -Infinity) return `${to} or less`;
  if (to === Infinity) return `${from}+`;
  return from === to ? String(from) : `${from}${from < 0 ? ".." : "-"}${to}`;
}

export const showSpans = (spans: readonly Span[]): string => spans.map(showSpan).join(", ");
