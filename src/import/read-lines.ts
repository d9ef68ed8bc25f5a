import { refuse } from "../language/diagnostic.js";
import { namesRoll } from "./roll-text.js";
import { isDate, refuseRange } from "./ranges.js";
import { judgeStarts } from "./strays.js";
import { asideNotes, type Reading, type Row } from "./table.js";
import { type NumberedLine, refuseGarbled } from "./text-lines.js";
import type { TextLine } from "./page.js";
import { byTypedWeight } from "./weights.js";

const PERCENT_FIRST = /^(?<weight>\d{1,3}(?:[.,]\d\d?)? ?%)[ :–—-]+(?<label>.*)/;
const PERCENT_LAST = /^(?<label>.{1,500}?)(?::| [–—-])? \(?(?<weight>\d{1,3}(?:[.,]\d\d?)? ?%)\)?$/;
/** The start of a row that cannot be read, which must not pass for wrapped text. */
const NEARLY_A_ROW = /^(?:\d+\/\d+ \p{Lu}|\d+\p{Lu}\p{Ll}|(?:[Ee]lse|[Oo]therwise):)/u;

const NAMED_TOTAL = /^(?:nat(?:ural)?\.? \d+|snake eyes|doubles)\b(?=.* \p{L}+$)(?!.*\btable\b)/iu;

/** Reads text pasted from a post or a PDF, where a row may run over several lines. */
export function readLines(lines: readonly NumberedLine[]): Reading {
  const verdicts = judgeStarts(lines);
  const isRow = (line: NumberedLine) => verdicts.get(line) === "row" || verdicts.get(line) === "doubtful";
  const [first, last] = [lines.findIndex(isRow), lines.findLastIndex(isRow)];
  const headings = lines.slice(0, Math.max(0, first)).filter(({ text }) => text);
  const unread = headings.at(-1);
  if (unread && NAMED_TOTAL.test(unread.text)) refuseRange(NAMED_TOTAL.exec(unread.text)![0], unread.place);
  const repeated = new Set(headings.map(({ text }) => text));
  const rows: Row[] = [];
  const [wrapped, skipped]: [number[], number[]] = [[], []];
  let isOver = false;
  lines.forEach((line, index) => {
    const { text, place, start } = line;
    if (!start || isDate(text) || /^(?:[?\ufffd]|â€.) \d/.test(start.label)) refuseGarbled(line);
    const verdict = verdicts.get(line);
    const row = rows.at(-1);
    if (isRow(line)) rows.push({ spans: start!.spans, label: start!.label, place, isDoubtful: verdict === "doubtful" });
    else if (verdict === "aside") skipped.push(place.line);
    else if (!row || repeated.has(text)) return;
    else if (!text) isOver ||= index > last && row.label !== "";
    else if (isOver || line.level > 0) skipped.push(place.line);
    else {
      if (row.label && NEARLY_A_ROW.test(text) && !namesRoll(text)) refuseRange(text.split(" ")[0]!, place);
      if (row.label) wrapped.push(place.line);
      row.label = `${row.label} ${text}`.trim();
    }
  });
  return { headings, rows, notes: asideNotes(wrapped, skipped) };
}

const percentIn = ({ text }: TextLine) => (PERCENT_FIRST.exec(text) ?? PERCENT_LAST.exec(text))?.groups;

/** A numbered row may end in a percentage too, and then its range decides. */
export const isPercentLine = (line: NumberedLine): boolean => !line.start && percentIn(line) !== undefined;

/** Reads lines such as "10% Dead" and "Dead: 10%". */
export function readPercents(all: readonly TextLine[]): Reading {
  const lines = all.filter(({ text }) => text);
  const first = lines.findIndex(percentIn);
  const typed = lines.slice(first).map((line) => {
    const { weight, label } = percentIn(line) ?? refuse("This row has no percentage, and the others do.", line.place);
    return { text: weight!, label: label!, place: line.place };
  });
  return { ...byTypedWeight(typed), headings: lines.slice(0, Math.max(0, first)) };
}
