import type { Symbols } from "../lower/symbols.js";
import { RollError } from "../program/evaluate.js";
import { Interpreter } from "../program/interpret.js";
import type { Step } from "../program/program.js";
import { readsOf, rollsDice, writesOf } from "../program/walk.js";
import { type Process, restore, type Stop } from "./process.js";

/** What `usually` picks in the states of a process. */
export class UsualPlay {
  /** For each stop: its `usually`, if that rolls no dice and reads only what the stop's states hold. */
  private readonly known: (Step[] | undefined)[];
  private readonly interpreter: Interpreter;

  constructor(
    private readonly process: Process,
    { decisions }: Symbols,
  ) {
    const { whole, caps } = process.objective;
    this.interpreter = new Interpreter(whole, { roll: () => 0 });
    this.known = process.stops.map(({ point, keys }: Stop) => {
      const steps = point?.decision && decisions.get(point.decision.id)!.usually;
      if (!steps || rollsDice(steps)) return undefined;
      const held = new Set([...writesOf(steps), ...keys.filter((variable) => !caps.has(variable))]);
      return [...readsOf(steps)].every((variable) => held.has(variable)) ? steps : undefined;
    });
  }

  isKnownAt(state: number): boolean {
    return this.known[this.process.stopOf[state]!] !== undefined;
  }

  /** The usual move, if it is known. */
  moveAt(state: number): number | undefined {
    const { process, interpreter } = this;
    const steps = this.known[process.stopOf[state]!];
    if (!steps) return undefined;
    restore(process, state, interpreter.frame);
    try {
      interpreter.run(steps);
    } catch (error) {
      // Usual play may never come here, so what it would do need not make sense.
      if (error instanceof RollError) return undefined;
      throw error;
    }
    const option = interpreter.frame[process.stops[process.stopOf[state]!]!.point!.decision!.variable];
    return process.options.indexOf(option!, process.moves.begin[state]);
  }
}
