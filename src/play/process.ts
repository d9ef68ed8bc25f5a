import type { Components, Edges } from "../exact/components.js";
import type { MergePoint } from "../exact/graph.js";
import type { StepOf, Variable } from "../program/program.js";
import type { Tuples } from "../program/tuples.js";
import type { Objective } from "./objective.js";

// A Markov decision process. A state is a place in the program and the variables that are live there.

/** Where a soul is once it has ended or reached the horizon. It is worth nothing more. */
export const DONE = 0;
/** Before the soul is set up. */
export const START = 1;

/** A place where dice are rolled or a decision is made. Without a `point`, it is the start of a life. */
export interface Stop {
  point: MergePoint | undefined;
  /** The variables that tell its states apart. */
  keys: Variable[];
  states: Tuples;
  /** The innermost loop that it is in. */
  loop: StepOf<"loop"> | undefined;
}

export interface Rows extends Edges {
  begin: Int32Array;
  end: Int32Array;
  to: Int32Array;
}

export interface Process {
  objective: Objective;
  size: number;
  stops: Stop[];
  /** For each state: its place among `stops`, and its number among that stop's `states`. */
  stopOf: Int32Array;
  rowOf: Int32Array;
  /** For each state: 1 if dice pick its move, and 0 if a player does or there is only one. */
  isChance: Uint8Array;
  /** For a state of chance: what its move adds to the aim, on average. At the start of a life, under `ever`: the aim as it stands, but for the sums. */
  amounts: Float64Array;
  moves: Rows;
  /** For each move: its chance, or else what it adds to the aim. */
  weights: Float64Array;
  /** For each move of a decision: the option. */
  options: Int32Array;
  /** The least and the most that any one move adds, counting 0. */
  gains: { least: number; most: number };
  /** Whether the rarest results of some dice were left out. */
  isCut: boolean;
  components: Components;
}

export const isStartOfLife = ({ stops, stopOf }: Process, state: number): boolean =>
  state > START && stops[stopOf[state]!]!.point === undefined;

/** The `choose` that is made in this state, if one is. */
export const decisionAt = ({ stops, stopOf }: Process, state: number): StepOf<"choose"> | undefined =>
  stops[stopOf[state]!]!.point?.decision;

/** Writes a state's variables into a frame. */
export function restore({ stops, stopOf, rowOf }: Process, state: number, frame: Int32Array): void {
  const { states, keys } = stops[stopOf[state]!]!;
  states.copyTo(rowOf[state]!, frame, keys);
}
