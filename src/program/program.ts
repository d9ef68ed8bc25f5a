import type { Place } from "../language/diagnostic.js";
import type { Die, Modifier } from "../language/syntax.js";

/** The one intermediate form. Values are pure; dice and control flow are steps. */
export interface Program {
  /** A name for each variable, for the printer. */
  variables: string[];
  /** Run once for each soul. */
  setup: Step[];
  /** Run once a life, until an `end`. */
  life: Step[];
  /** Run after each life, also the fatal one. */
  after: Step[];
}

export type Variable = number;
/** The engine sets these two: the life being rolled, and the soul's fate (0 while alive). */
export const LIVES: Variable = 0;
export const FATE: Variable = 1;

export type Range = readonly [low: number, high: number];

/** An error while rolling. `{0}`, `{1}`... in the message stand for the values involved. */
export interface Fault {
  place: Place;
  message: string;
  hint?: string | undefined;
  /** Names to show in place of the values, when those are choices. */
  choices?: string[] | undefined;
  /** The states that it depends on. Each one's value is the one at `index` among the values involved. */
  states?: { name: string; index: number; choices: string[] | undefined }[];
  /** An overflow that is too many lives away to be worth looking for in values that nothing else needs. */
  isRemote?: boolean;
}

/** A fault shows up to two values of its own, and this many states. */
export const MOST_FAULT_STATES = 3;
export const MOST_FAULT_VALUES = 2 + MOST_FAULT_STATES;

export type Arithmetic = "add" | "sub" | "mul" | "div" | "mod" | "distance";
export type Op = Arithmetic | "min" | "max" | "eq" | "ne" | "lt" | "le" | "and" | "or";

/** `range` is filled in by `bound`, which also drops each `fault` that cannot happen. */
export type Value = { range: Range | undefined } & (
  | { op: "const"; value: number }
  | { op: "read"; variable: Variable }
  | { op: Op; a: Value; b: Value; fault: Fault | undefined }
  | { op: "pick"; test: Value; a: Value; b: Value }
);

export interface Case {
  ranges: Range[];
  body: Step[];
}

/** What `trace` says about a step. */
export interface Note {
  kind: "dice" | "set" | "test" | "row" | "branch" | "mark" | "record" | "end";
  place: Place;
  text: string;
  /** Whether the last value is a choice. */
  isChoice?: boolean;
}

export type Step =
  | { do: "set"; variable: Variable; value: Value }
  /** The sum of plain dice: the only source of chance. */
  | { do: "roll"; variable: Variable; count: Value; faces: Value; place: Place }
  /** Any other dice. `spellOut` gives their meaning in simpler steps. */
  | {
      do: "pool";
      variable: Variable;
      count: Value;
      faces: Value;
      die: Die;
      modifiers: Modifier<number>[];
      place: Place;
    }
  | { do: "if"; test: Value; yes: Step[]; no: Step[] }
  /** `isComplete` if the cases are known to cover every subject. */
  | { do: "switch"; subject: Value; cases: Case[]; otherwise: Step[]; isComplete?: boolean }
  /** Without `times`, it turns until something leaves it. `fault` is raised past the limit on turns. */
  | { do: "loop"; times: Value | undefined; body: Step[]; fault: Fault }
  | { do: "block"; label: number; body: Step[] }
  | { do: "leave"; label: number }
  | { do: "end"; fate: number }
  | { do: "fail"; fault: Fault; values: Value[] }
  /** Adds the soul to counter number `counter`, under `values`, if `when` holds. */
  | { do: "count"; counter: number; when: Value; values: Value[] }
  | { do: "note"; note: Note; values: Value[] };
export type StepOf<Kind> = Step & { do: Kind };
