import type { DecisionSite, Kind, Symbols } from "../../lower/symbols.js";
import { read } from "../../program/build.js";
import { type Evaluator, evaluator } from "../../program/evaluate.js";
import { holdsZero } from "../../program/passes/ranges.js";
import type { Value } from "../../program/program.js";
import { replaceReads, somePart } from "../../program/walk.js";
import type { Process, Stop } from "../process.js";
import type { Solution } from "../solution.js";

/** What a rule of thumb can say to do. `allBut` takes what a feature has above `level`, and `upTo` what it lacks of it. */
export type Action =
  | { take: "usual" | "most" | "least" }
  | { take: "option"; value: number }
  | { take: "allBut" | "upTo"; feature: number; level: number };

export interface Feature {
  text: string;
  kind: Kind;
}

/** One decision in a process, with the states of all the places where it is written out. */
export class Decision {
  readonly states: number[] = [];
  /** The names in scope whose values every one of its states holds. */
  readonly features: Feature[];
  readonly site: DecisionSite;
  /** For each of its stops, each feature as a function of the stop's keys. */
  private readonly sources = new Map<Stop, Evaluator[]>();

  constructor(
    private readonly process: Process,
    stops: Stop[],
    symbols: Symbols,
  ) {
    const siteOf = (stop: Stop) => symbols.decisions.get(stop.point!.decision!.id)!;
    const sourceOf = (stop: Stop, text: string) => {
      const value: Value | undefined = siteOf(stop).scope.find((name) => name.text === text)?.value;
      const isUnknown = (part: Value) => {
        if (part.op !== "read") return false;
        const item = stop.keys.indexOf(part.variable);
        if (item < 0) return true;
        // A record that is 0 may not have been made yet, and to read it then is an error.
        const isRecord = process.objective.whole.variables[part.variable]!.origin === "record";
        return isRecord && holdsZero(stop.states.rangeOf(item));
      };
      if (!value || somePart(value, isUnknown)) return undefined;
      return evaluator(replaceReads(value, (variable) => read(stop.keys.indexOf(variable))));
    };
    this.site = siteOf(stops[0]!);
    this.features = this.site.scope.filter(({ text }) => stops.every((stop) => sourceOf(stop, text)));
    for (const stop of stops)
      this.sources.set(
        stop,
        this.features.map(({ text }) => sourceOf(stop, text)!),
      );
    const isOwn = process.stops.map((stop) => this.sources.has(stop));
    for (let state = 0; state < process.size; state++) if (isOwn[process.stopOf[state]!]) this.states.push(state);
  }

  featuresAt(state: number): number[] {
    const stop = this.process.stops[this.process.stopOf[state]!]!;
    const keys = stop.states.get(this.process.rowOf[state]!);
    return this.sources.get(stop)!.map((source) => source(keys));
  }

  /** The move that an action comes to, with a stand-in if it is not open. */
  moveFor(action: Action, state: number, features: number[], { usual }: Solution): number {
    const { options, moves } = this.process;
    const first = moves.begin[state]!;
    if (action.take === "usual") return usual.moveAt(state) ?? first;
    const wanted = wantedBy(action, features);
    let nearest = first;
    for (let move = first; move < moves.end[state]!; move++) {
      if (options[move] === wanted) return move;
      if (Math.abs(options[move]! - wanted) < Math.abs(options[nearest]! - wanted)) nearest = move;
    }
    return this.site.kind.is === "choice" ? first : nearest;
  }
}

function wantedBy(action: Action, features: number[]): number {
  if (action.take === "option") return action.value;
  if (action.take === "allBut") return features[action.feature]! - action.level;
  if (action.take === "upTo") return action.level - features[action.feature]!;
  return action.take === "most" ? 2 ** 32 : -(2 ** 32);
}

/** The decisions that some way of playing comes to, by their keys. */
export function decisionsIn(process: Process, symbols: Symbols): Map<string, Decision> {
  const stops = new Map<string, Stop[]>();
  for (const stop of process.stops) {
    if (!stop.point?.decision || stop.states.size === 0) continue;
    const { key } = symbols.decisions.get(stop.point.decision.id)!.statement.name;
    stops.set(key, [...(stops.get(key) ?? []), stop]);
  }
  return new Map([...stops].map(([key, some]) => [key, new Decision(process, some, symbols)]));
}
