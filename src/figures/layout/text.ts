// Text is laid out without a browser, so its width is estimated, by DejaVu Sans: the widest font that a reader is
// likely to have.

export const FONT_SIZE = 12;
export const LINE = 15;
/** Bold type is about `bold` times as wide. */
export const TITLE = { size: 17, line: 22, bold: 1.14 };
/** Below this width, a chart is laid out for a phone. */
export const NARROW = 500;

const EMS: [RegExp, number][] = [
  [/[\p{M}\p{Cf}]/u, 0],
  [/[ iljIJ.,:;'|/]/, 0.32],
  [/[ftr()[\]!-]/, 0.41],
  [/[csz]/, 0.55],
  [/[\da-ln-vxy]/, 0.635],
  [/[mwMW%@…жшщюыфмæœ]/, 0.99],
  [/[A-Z]/, 0.75],
  [/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Extended_Pictographic}ЖШЩЮÆŒ—]/u, 1.2],
  [/\p{Ll}/u, 0.68],
];
const known = new Map<string, number>();

export function textWidth(text: string, size = FONT_SIZE): number {
  let ems = 0;
  for (const letter of text) {
    if (!known.has(letter)) known.set(letter, EMS.find(([pattern]) => pattern.test(letter))?.[1] ?? 0.85);
    ems += known.get(letter)!;
  }
  return Math.ceil(ems * size);
}

export const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);

/** As much of the start of `text` as fits, and at least one letter. */
function fitting(text: string, width: number, size: number): string {
  let start = "";
  for (const letter of text) {
    if (start && textWidth(start + letter, size) > width) break;
    start += letter;
  }
  return start;
}

/** Lines no wider than `width`. What does not fit in `most` of them gives way to an ellipsis. */
export function wrap(text: string, width: number, most = Infinity, size = FONT_SIZE): string[] {
  const lines: string[] = [];
  let rest = text.replace(/[\s\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ").trim();
  if (width === Infinity) return rest ? [rest] : [];
  while (rest) {
    const start = fitting(rest, width, size);
    if (start === rest) return [...lines, rest];
    if (lines.length === most - 1) return [...lines, `${fitting(rest, width - size, size).trimEnd()}…`];
    const space = rest.lastIndexOf(" ", start.length);
    lines.push(space > 0 ? rest.slice(0, space) : start);
    rest = rest.slice(lines.at(-1)!.length).trimStart();
  }
  return lines;
}
