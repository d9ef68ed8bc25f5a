import type { Place } from "../language/diagnostic.js";
import type { Settings } from "../language/settings.js";
import { type Name, namedOf, type Rules, type StatementOf } from "../language/syntax.js";
import type { Peers, Program, Step, Value, Variable } from "../program/program.js";
import { upTo } from "../text/lists.js";

/** What a value is. `unknown` stands in after an error, so that errors do not cascade, and for a record not yet made. */
export type Kind =
  | { is: "number" }
  | { is: "truth" }
  /** By their places in `Symbols.choices`. */
  | { is: "choice"; among: number[] }
  | { is: "pool" }
  | { is: "unknown" };

export const NUMBER: Kind = { is: "number" };
export const TRUTH: Kind = { is: "truth" };

export const POOL: Kind = { is: "pool" };

/** What is known of a pool before any die is rolled: every face that it can show, falling, and the most dice. */
export interface Shape {
  faces: readonly number[] | undefined;
  most: number;
}

/** The variables that keep a pool: a count for each face, or else its dice from the highest down. */
export interface PoolVariables {
  shape: Shape;
  size: Variable;
  items: Variable[];
}

/** A number that is as likely to be any of 1 to `length`, or goes through them all. `list-order.ts` follows its uses. */
export interface EvenIndex {
  length: number;
  /** Mentions that have not been used to pick an item. */
  loose: number;
  lists: Set<Slot>;
}

/** Where a state, deck, mark, record or local is kept. */
export interface Slot {
  declared: Name;
  variable: Variable;
  kind: Kind;
  /** For a list: its items are the variables from `variable` on. */
  length?: number | undefined;
  /** For a record: 1 once it is made in this life. */
  made?: Variable | undefined;
  /** For the counter of a loop that is written out. */
  fixed?: Value;
  /** For a local that holds a pool. */
  pool?: PoolVariables;
  /** For a local. */
  index?: EvenIndex | undefined;
  /** For a deck: its kinds of card, falling, and how many it is declared with. Those left are the variables from `variable` on, and `size` is their sum. */
  deck?: { cards: number[]; counts: number[]; size: Variable };
  /** For a member's mark or record: its sum over the lives in this adventure, and what was made outside any life. */
  inLives?: Variable;
  outsideLives?: Variable;
}

/** The index of a soul that `recruit` is setting up, or of the seat that a question picks at random. */
export const NO_SEAT = -1;

/** One place in a party. Its marks and records are those of the adventure. */
export interface Seat {
  index: number;
  slots: Map<string, Slot>;
  alive: Variable;
  fate: Variable;
  lives: Variable;
  /** For each fate: how many souls in the seat met it in this adventure. */
  endings: Variable[];
  /** All its variables, in the same order for every seat. */
  columns: Variable[];
}

export interface Party {
  seats: Seat[];
  /** Whether the rules treat every seat alike, leaving aside that `recruit` fills the first. */
  isAlike: boolean;
  recruits: boolean;
  /** The variables of seats that the rules may read once the soul has ended. */
  readWhenEnded: ReadonlySet<Variable>;
}

/** Each seat's `alive`, if a seat keeps its first member for good. */
export const livingOf = (party: Party | undefined): Variable[] =>
  party && !party.recruits ? party.seats.map(({ alive }) => alive) : [];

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
  /** By key: the states, decks, marks, records and probes, but for those of a party's members. */
  readonly slots: ReadonlyMap<string, Readonly<Slot>>;
  /** The name of each choice. A value that is a choice is its place here. */
  readonly choices: readonly string[];
  readonly probes: ReadonlyMap<string, Probe>;
  /** By the id of each `choose` step. */
  readonly decisions: ReadonlyMap<number, DecisionSite>;
  /** The keys of the settings, tables and `def`s that the state or the rebirth needs. */
  readonly used: ReadonlySet<string>;
  readonly party: Party | undefined;
  /** The items of lists that the rules treat alike. */
  readonly peers: Peers[];
}

/** The variables of a state: one, or one for each item. */
export const variablesOf = ({ variable, length = 1 }: Slot): Variable[] => upTo(length).map((item) => variable + item);

/** Where a name is kept. For a member's name, that is in the first seat. */
export const slotNamed = ({ slots, party }: Pick<Symbols, "slots" | "party">, key: string): Readonly<Slot> =>
  slots.get(key) ?? party!.seats[0]!.slots.get(key)!;

/** Where it is kept in every seat, or else its one place. */
export const slotsNamed = ({ slots, party }: Symbols, key: string): Readonly<Slot>[] =>
  slots.has(key) ? [slots.get(key)!] : party!.seats.map((seat) => seat.slots.get(key)!);

/** The symbols for a program whose strategy may tell any items or seats apart. */
export const withoutSymmetry = ({ party, ...symbols }: Symbols): Symbols => ({
  ...symbols,
  party: party && { ...party, isAlike: false },
  peers: [],
});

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

/** The names of the states and records that are true or false, if there are any. */
export function truthsOf(symbols: Symbols): { truths?: string[] } {
  const truths = [...namedOf(symbols.rules, "state"), ...namedOf(symbols.rules, "record")]
    .filter(({ name }) => slotNamed(symbols, name.key).kind.is === "truth")
    .map(({ name }) => name.text);
  return truths.length > 0 ? { truths } : {};
}

export const probeKey = ({ file, line, column }: Place): string => `${file}:${line}:${column}`;
