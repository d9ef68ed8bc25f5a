import type { Place } from "../language/diagnostic.js";
import type { Settings } from "../language/settings.js";
import type { Name, Rules, StatementOf } from "../language/syntax.js";
import type { Program, Step, Value, Variable } from "../program/program.js";

/** What a value is. `unknown` stands in after an error, so that errors do not cascade, and for a record not yet made. */
export type Kind =
  | { is: "number" }
  | { is: "truth" }
  /** By their places in `Symbols.choices`. */
  | { is: "choice"; among: number[] }
  | { is: "unknown" };

export const NUMBER: Kind = { is: "number" };
export const TRUTH: Kind = { is: "truth" };

/** Where a state, mark, record or local is kept. */
export interface Slot {
  declared: Name;
  variable: Variable;
  kind: Kind;
  /** For a list: its items are the variables from `variable` on. */
  length?: number | undefined;
  /** For a record: 1 once it is made in this life. */
  made?: Variable;
  /** For the counter of a loop that is written out. */
  fixed?: Value;
}

/** A row, a branch, an `end` or a `usually` that is not open, with a hidden mark that is made when a soul reaches it. */
export interface Probe {
  kind: "row" | "branch" | "end" | "stand-in";
  place: Place;
  /** It cannot be typed, and its key finds its slot. */
  name: Name;
  /** For an `end`: the key of its fate. */
  fate?: string | undefined;
}

/** One place where a `choose` is written out. */
export interface DecisionSite {
  statement: StatementOf<"choose">;
  kind: Kind;
  /** They set the `choose` step's variable to what `usually` comes to, once that is made an open option. */
  usually: Step[];
  /** The names that `usually` could read here, as they are typed. */
  scope: { text: string; value: Value; kind: Kind }[];
}

/** What the names of the rules came to in a program. */
export interface Symbols {
  readonly rules: Rules;
  readonly settings: Settings;
  /** By key: the states, marks, records and probes. */
  readonly slots: ReadonlyMap<string, Readonly<Slot>>;
  /** The name of each choice. A value that is a choice is its place here. */
  readonly choices: readonly string[];
  readonly probes: ReadonlyMap<string, Probe>;
  /** By the id of each `choose` step. */
  readonly decisions: ReadonlyMap<number, DecisionSite>;
  /** The keys of the settings, tables and `def`s that the state or the rebirth needs. */
  readonly used: ReadonlySet<string>;
}

/** Rules under some settings, as a program. Nothing changes either part once it is made. */
export interface Lowered {
  readonly program: Program;
  readonly symbols: Symbols;
}

/** A value as the rules would write it: a choice goes by its name. */
export const shownValue = ({ choices }: Symbols, kind: Kind, value: number): number | string =>
  kind.is === "choice" ? choices[value]! : value;

/** The same for an option, which may also be true or false. */
export const shownOption = (symbols: Symbols, kind: Kind, value: number): number | string | boolean =>
  kind.is === "truth" ? value !== 0 : shownValue(symbols, kind, value);
