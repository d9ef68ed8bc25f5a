import { distance } from "fastest-levenshtein";
import { printable } from "../text/escape.js";

/** A stretch of one line. `line` and `column` start at 1; `source` is the whole line. */
export interface Place {
  file: string;
  line: number;
  column: number;
  length: number;
  source: string;
}

export interface Diagnostic {
  message: string;
  place?: Place | undefined;
  /** For a gap in a `table`, which `place` looks up: where that table is declared. */
  table?: Place | undefined;
  /** Lines to choose from, shown under the message. */
  list?: string[];
  hint?: string | undefined;
  /** Set if the hint names an option of the command line, so that another interface can give its own. */
  remedy?: Remedy;
}

export type Remedy =
  | "simulate"
  | "smaller-aim"
  | "no-fractions"
  | "name-setting"
  | "name-roll"
  | "pick-table"
  | "not-cumulative"
  | "not-tunable"
  | "open-as-rules";

const MOST_SHOWN = 20;

/** Bad input: a fault in the rules, a question or an option. */
export class BardoError extends Error {
  override name = "BardoError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    const hidden = diagnostics.length - MOST_SHOWN;
    const shown = diagnostics.slice(0, MOST_SHOWN).map((diagnostic) => showDiagnostic(diagnostic));
    super([...shown, ...(hidden > 0 ? [`...and ${hidden} more.`] : [])].join("\n\n"));
    this.diagnostics = diagnostics;
  }
}

/** Throws one error in the input. */
export function refuse(message: string, place?: Place, hint?: string, remedy?: Remedy): never {
  throw new BardoError([{ message, place, hint, ...(remedy && { remedy }) }]);
}

/** Gathers diagnostics, so that a designer sees several at a time. */
export class Problems {
  private readonly found = new Map<string, Diagnostic>();

  /** It raises them as soon as it has `most`. */
  constructor(private readonly most = 200) {}

  get isEmpty(): boolean {
    return this.found.size === 0;
  }

  add(message: string, place?: Place, hint?: string, remedy?: Remedy): void {
    this.note({ message, place, hint, ...(remedy && { remedy }) });
  }

  private note(diagnostic: Diagnostic): void {
    const { place, message } = diagnostic;
    this.found.set(`${place?.file}:${place?.line}:${place?.column}:${message}`, diagnostic);
    if (this.found.size >= this.most) this.raise();
  }

  /** Gives a function that forgets whatever has been noted since. */
  checkpoint(): () => void {
    const { size } = this.found;
    return () => [...this.found.keys()].slice(size).forEach((key) => this.found.delete(key));
  }

  /** Runs `work`; if it refuses, notes why and carries on. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof BardoError)) throw error;
      for (const diagnostic of error.diagnostics) this.note(diagnostic);
      return undefined;
    }
  }

  raise(): void {
    if (this.found.size === 0) return;
    throw new BardoError([...this.found.values()].sort((a, b) => (a.place?.line ?? 0) - (b.place?.line ?? 0)));
  }
}

export const textAt = ({ source, column, length }: Place): string => source.slice(column - 1, column - 1 + length);

export function showDiagnostic({ message, place, table, list = [], hint }: Diagnostic, level = "error"): string {
  const where = place ? `${place.file}:${place.line}:${place.column}: ` : "";
  const lines = [printable(`${where}${level}: ${message}`)];
  if (place) {
    const from = Math.max(0, place.column - 81);
    const shown = printable(place.source.slice(from, from + 160));
    const before = place.column - 1 - from;
    const underline = "^".repeat(Math.max(1, Math.min(place.length, shown.length - before)));
    const gutter = " ".repeat(String(place.line).length);
    lines.push(` ${place.line} | ${shown}`, ` ${gutter} | ${" ".repeat(before)}${underline}`);
  }
  lines.push(
    ...[...list, ...(hint ? [hint] : []), ...(table ? [`The table is at ${table.file}:${table.line}.`] : [])].map(
      (line) => `  ${printable(line)}`,
    ),
  );
  return lines.join("\n");
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(word.length - 1, Math.max(2, word.length / 3));
  for (const candidate of candidates) {
    const apart = distance(word.toLowerCase(), candidate.toLowerCase());
    if (apart < bestDistance || (apart === bestDistance && best === undefined))
      [best, bestDistance] = [candidate, apart];
  }
  return best === undefined ? undefined : `Did you mean \`${best}\`?`;
}

/** A near match if there is one, else the whole list. */
export function suggestOneOf(word: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return "These rules have none.";
  return didYouMean(word, candidates) ?? `Choose from: ${candidates.slice(0, 30).join(", ")}.`;
}
