import type { Place } from "../language/diagnostic.js";
import type { Die, Modifier } from "../language/syntax.js";
import { type Period, type Terms, termsOf } from "../text/words.js";

// The one intermediate form, which every engine runs. Values are pure; dice and control flow are steps.
//
// Every pass keeps these invariants, and `verify` checks them:
//
// 1. Each variable is listed in `variables`. On every path it is assigned before it is read, counting what the setup and
//    earlier lives assigned. `LIVES` and `FATE` are assigned by the engine.
// 2. A step object stands in one place only, since passes key their findings by it. A value object may stand in several,
//    and then has one range for all of them.
// 3. A `leave` is inside the `block` with its label, and no block is inside another with the same label.
// 4. An `end` or a `choose` is only in `life`, and a `choose` has an open option. Dice are never in `after`.
// 5. A switch's ranges are not empty, and do not overlap.
// 6. A constant is a 32-bit whole number.
// 7. A `fail` has at most `MOST_FAULT_VALUES` values.
//
// Arithmetic that could overflow or divide by zero has a `fault`. Passes never change their input. `Facts` is what a pass has found out about each value: see `Bounded`.

export interface Program<Facts = unknown> {
  variables: readonly VariableInfo[];
  /** Run once for each soul. */
  setup: Step<Facts>[];
  /** Run once a life, until an `end`. */
  life: Step<Facts>[];
  /** Run after each life, also the fatal one. */
  after: Step<Facts>[];
}

export type Variable = number;
/** The engine sets these two: the life being rolled, and the soul's fate (0 while alive). */
export const LIVES: Variable = 0;
export const FATE: Variable = 1;

/** `local` is a `let`, a loop's counter or a `def`'s argument. A `total` is kept for a question. */
export type Origin = "engine" | "state" | "deck" | "mark" | "record" | "local" | "total" | "temporary";

export interface VariableInfo {
  /** As the rules spell it. Several variables may share a name. */
  name: string;
  origin: Origin;
  /** In a party: the seat that it belongs to, counting from 0. */
  seat?: number;
  /** For the number of one kind of card in a deck: the deck's first variable, and the card. */
  stock?: { deck: Variable; card: number };
  /** For `LIVES`: what messages call that which it counts. */
  period?: Period;
}

export const ENGINE_VARIABLES: readonly VariableInfo[] = [
  { name: "lives", origin: "engine" },
  { name: "fate", origin: "engine" },
];

/** Where labels are listed, this stands for `end`. */
export const END_LABEL = -1;

/** For a party, the engine's soul is the whole party, and `LIVES` counts its adventures. */
export const engineVariables = ({ life, trial, isParty }: Terms): VariableInfo[] =>
  ENGINE_VARIABLES.with(LIVES, {
    name: isParty ? "adventures" : "lives",
    origin: "engine",
    period: { life, trial, isParty },
  });
export const periodOf = (variables: readonly VariableInfo[]): Period => variables[LIVES]!.period ?? termsOf({});

/** Adds a variable to the list, and gives its number. */
export const addVariable = (variables: VariableInfo[], name = "t", origin: Origin = "temporary"): Variable =>
  variables.push({ name, origin }) - 1;

export type Range = readonly [low: number, high: number];

/** What `bound` finds: each value's range. It also drops each `fault` that cannot happen. */
export interface Bounded {
  range: Range;
}

/** An error while rolling. `{0}`, `{1}`... in the message stand for the values involved. */
export interface Fault {
  place: Place;
  table?: Place | undefined;
  message: string;
  hint?: string | undefined;
  /** Names to show in place of the values, when those are choices. */
  choices?: readonly string[] | undefined;
  /** The index of a value that is a number even so. */
  numberAt?: number;
  /** The states that it depends on. Each one's value is the one at `index` among the values involved. */
  states?: { name: string; index: number; choices: readonly string[] | undefined }[];
  /** An overflow that is too many lives away to be worth looking for in values that nothing else needs. */
  isRemote?: boolean;
}

/** A fault shows up to two values of its own, and this many states. */
export const MOST_FAULT_STATES = 3;
export const MOST_FAULT_VALUES = 2 + MOST_FAULT_STATES;

export type Arithmetic = "add" | "sub" | "mul" | "div" | "mod" | "distance";
export type Op = Arithmetic | "min" | "max" | "eq" | "ne" | "lt" | "le" | "and" | "or";

export type Value<Facts = unknown> = Facts &
  (
    | { op: "const"; value: number }
    | { op: "read"; variable: Variable }
    | { op: Op; a: Value<Facts>; b: Value<Facts>; fault: Fault | undefined }
    | { op: "pick"; test: Value<Facts>; a: Value<Facts>; b: Value<Facts> }
  );

export interface Case<Facts = unknown> {
  ranges: Range[];
  body: Step<Facts>[];
}

/** The numbers from `low` to `high` may be picked, if `isOpen` holds. */
export interface Option<Facts = unknown> {
  low: Value<Facts>;
  high: Value<Facts>;
  isOpen: Value<Facts>;
}

/** A kind of die, or its faces in rising order. */
export type Sides = Die | readonly number[];

/** One roll as it is written. `faces` is the number of sides. */
export interface Dice<Facts = unknown> {
  count: Value<Facts>;
  faces: Value<Facts>;
  die: Sides;
  modifiers: Modifier<Value<Facts>>[];
  place: Place;
}

/** Rolls, or else `count` cards of a deck that has enough, with a `stock` for each face. */
export type Dealt<Facts = unknown> = { dice: Dice<Facts>[] } | { count: Value<Facts>; stock: Value<Facts>[] };

/** A decision diagram with a level for each key. `lookup.ts` has its layout. */
export interface LookupTable {
  nodes: Int32Array;
  root: number;
  /** Of its results. */
  range: Range;
}

/** Something that `trace` tells. A note's step holds the values. */
export type Note = { place: Place; seat?: number | undefined } &
  /** `showsFaces` unless the sides that are rolled are not the faces shown, as with fudge dice. */
  (
    | { kind: "dice"; showsFaces: boolean }
    | { kind: "test" | "rebirth" | "picked" | "recruit" }
    /** The values are each face, and how many dice show it. */
    | { kind: "pool"; name: string }
    | { kind: "card"; isChoice: boolean }
    | { kind: "put"; deck: string; isChoice: boolean }
    | { kind: "shuffle"; deck: string }
    /** A row of a two-way table, with a value for each side. */
    | { kind: "cell"; name: string; areChoices: boolean[] }
    /** `name` is the state, `let` or table as it is spelt there. */
    | { kind: "set" | "row"; name: string; isChoice: boolean }
    /** The values are what a strategy knows at the `choose` with this id. */
    | { kind: "situation"; id: number }
    | { kind: "record" | "choose"; key: string; isChoice: boolean }
    | { kind: "mark" | "end"; key: string }
  );

export type Step<Facts = unknown> =
  | { do: "set"; variable: Variable; value: Value<Facts> }
  /** The sum of plain dice: the only source of chance. */
  | { do: "roll"; variable: Variable; count: Value<Facts>; faces: Value<Facts>; place: Place }
  /** The sum of any other dice. `expand.ts` gives the meaning of this and the next two in simpler steps. */
  | ({ do: "dice"; variable: Variable } & Dice<Facts>)
  /** One of the `cards`, each as likely as its `stock` makes it. The stock is not empty, and is not changed. */
  | { do: "draw"; variable: Variable; cards: readonly number[]; stock: Value<Facts>[]; place: Place }
  /** Dice or cards, kept apart: each of the `counts` is how many show the face at its place in `faces`, which fall. */
  | { do: "deal"; counts: Variable[]; faces: readonly number[]; from: Dealt<Facts>; place: Place }
  /** How many of `count` picks among `hits` and `others` are hits. Only the solver makes it, for one face of a `deal`. */
  | {
      do: "share";
      variable: Variable;
      count: Value<Facts>;
      hits: Value<Facts>;
      others: Value<Facts>;
      isReplaced: boolean;
      face: number;
      place: Place;
    }
  /** A player picks one of the open options. `play/` replaces it before any engine runs the program. */
  | { do: "choose"; id: number; variable: Variable; options: Option<Facts>[] }
  /** What the table holds for these keys. */
  | { do: "lookup"; variable: Variable; keys: Value<Facts>[]; table: LookupTable }
  | { do: "if"; test: Value<Facts>; yes: Step<Facts>[]; no: Step<Facts>[] }
  /** `isComplete` if the cases are known to cover every subject. */
  | { do: "switch"; subject: Value<Facts>; cases: Case<Facts>[]; otherwise: Step<Facts>[]; isComplete?: boolean }
  /** Without `times`, it turns until something leaves it. `fault` is raised past the limit on turns. Copies keep the `id`. */
  | { do: "loop"; id: number; times: Value<Facts> | undefined; body: Step<Facts>[]; fault: Fault }
  | { do: "block"; label: number; body: Step<Facts>[] }
  | { do: "leave"; label: number }
  | { do: "end"; fate: number }
  | { do: "fail"; fault: Fault; values: Value<Facts>[] }
  /** Adds the soul to counter number `counter`, under `values`, if `when` holds. */
  | { do: "count"; counter: number; when: Value<Facts>; values: Value<Facts>[] }
  | { do: "note"; note: Note; values: Value<Facts>[] };
export type StepOf<Kind, Facts = unknown> = Step<Facts> & { do: Kind };

/** Tuples of variables that may be put in any order without changing what happens, or what is asked. */
export type Peers = Variable[][];

/** What makes states that differ the same for a question. */
export interface Symmetry {
  peers: Peers[];
  /** Variables that are never read once `alive` is 0. */
  moot: { alive: Variable; variables: Variable[] }[];
}
