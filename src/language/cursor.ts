import { type Place, refuse } from "./diagnostic.js";
import { LIMITS } from "./limits.js";
import type { Name } from "./syntax.js";
import { DICE, keyOf, QUOTED, RESERVED, WORD } from "./words.js";

const SPACE = /[\s\u200b\u2060]*(?:#[^]*)?/y;
export const MINUS = /[-−–—‐‑‒]/y;

/** Reads one line. There are no tokens, because `x`, `d` and `!` depend on what they touch. */
export class Cursor {
  at = 0;
  /** The end of what was last taken, before any space. */
  end = 0;
  private nesting = 0;
  private operators = 0;

  constructor(
    readonly source: string,
    readonly file: string,
    readonly line = 1,
  ) {}

  /** Moves past spaces and comments, and gives the position. */
  start(): number {
    SPACE.lastIndex = this.at;
    SPACE.test(this.source);
    return (this.at = SPACE.lastIndex);
  }

  get done(): boolean {
    return this.start() === this.source.length;
  }

  /** What `pattern` matches directly after the last thing taken, with no space between. */
  touching(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.end;
    return pattern.exec(this.source)?.[0];
  }

  takeTouching(pattern: RegExp): string | undefined {
    const text = this.touching(pattern);
    if (text !== undefined) this.moveTo(this.end + text.length);
    return text;
  }

  sees(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.start();
    return pattern.exec(this.source)?.[0];
  }

  take(pattern: RegExp): string | undefined {
    const text = this.sees(pattern);
    if (text !== undefined) this.moveTo(this.at + text.length);
    return text;
  }

  moveTo(position: number): void {
    this.at = this.end = position;
  }

  seesWord(): string | undefined {
    return this.sees(WORD)?.toLowerCase();
  }

  takeWord(word: string): boolean {
    return this.seesWord() === word && this.take(WORD) !== undefined;
  }

  need(pattern: RegExp, what: string, hint?: string): string {
    return this.take(pattern) ?? this.expected(what, hint);
  }

  needWord(word: string, hint?: string): void {
    if (!this.takeWord(word)) this.expected(`\`${word}\``, hint);
  }

  name(what: string): Name {
    const from = this.start();
    const text = this.need(WORD, what);
    return { text, key: keyOf(text), place: this.since(from) };
  }

  /** A name that is being declared. */
  newName(what: string): Name {
    const dice = this.sees(DICE);
    const name = this.name(`a name for the ${what}`);
    if (dice)
      refuse(`\`${name.text}\` reads as dice, so it cannot name a ${what}.`, name.place, "Choose another name.");
    if (RESERVED.has(name.key))
      refuse(
        `\`${name.text}\` is a word of the language, so it cannot name a ${what}.`,
        name.place,
        "Choose another name.",
      );
    return name;
  }

  label(): string | undefined {
    const text = this.take(QUOTED);
    if (text !== undefined) return text.slice(1, -1).replace(/\\(["“”\\])/g, "$1");
    if (this.sees(/["“”„]/y))
      refuse("This quote is never closed.", this.next(), 'End the text with " on the same line.');
    return undefined;
  }

  since(from: number): Place {
    return { file: this.file, line: this.line, column: from + 1, length: this.end - from, source: this.source };
  }

  /** The place of whatever comes next. */
  next(): Place {
    const length = this.sees(/[\p{L}\p{M}\p{N}_]+|[^]/uy)?.length ?? 0;
    return { ...this.since(length > 0 ? this.at : this.end), length };
  }

  expected(what: string, hint?: string): never {
    const place = this.next();
    const found =
      place.length > 0 ? `found \`${this.source.slice(this.at, this.at + place.length)}\`` : "the line ends";
    return refuse(`Expected ${what}, but ${found}.`, place, hint ?? this.commonSlip());
  }

  finish(hint?: string): void {
    if (!this.done) this.expected("the end of the line", this.commonSlip() ?? hint);
  }

  nested<T>(read: () => T): T {
    if (++this.nesting > LIMITS.nesting) refuse(`Brackets nest more than ${LIMITS.nesting} deep here.`, this.next());
    const result = read();
    this.nesting--;
    return result;
  }

  countOperator(): void {
    if (++this.operators > LIMITS.depth)
      refuse(`This line has more than ${LIMITS.depth} operators.`, this.next(), "Split it up with `let`.");
  }

  private commonSlip(): string | undefined {
    return SLIPS.find(([pattern]) => this.sees(pattern))?.[1];
  }
}

const SLIPS: [RegExp, string][] = [
  [/&/y, "Write `and`."],
  [/\|/y, "Write `or`."],
  [/%/y, "Percentages are plain numbers here, as in `d% <= 30`. For a remainder, write `mod`."],
  [/['‘’]/y, 'Put text in double quotes: "like this".'],
  [/\/\//y, "Comments start with `#`."],
  [/then\b/iy, "Write `:` in place of `then`."],
  [/;/y, "Put each statement on its own line."],
  [/d[\d%({]/iy, "A count touches its dice, as in `3d6` or `(level)d6`."],
  [/(?:k[hl]?|d[hl]|r[or]|cs)(?![a-z])|!/iy, "A modifier touches its dice, as in `4d6kh3` or `2d6!`."],
];
