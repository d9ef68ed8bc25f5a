import { LIMITS } from "../language/limits.js";
import type { Period } from "../text/words.js";
import { caseFor, evaluate, RollError } from "./evaluate.js";
import { lookUp } from "./lookup.js";
import { FATE, LIVES, type Note, periodOf, type Program, type Step, type StepOf } from "./program.js";

/** Supplies the dice, and hears the notes and counts. */
export interface Host {
  /** One fair die. */
  roll(faces: number): number;
  note?(note: Note, values: number[]): void;
  count?(counter: number, values: number[], step: Step): void;
  /** For a profile: a list of steps is begun; a loop is over, after beginning so many turns. */
  enter?(steps: Step[]): void;
  looped?(loop: Step, turns: number): void;
}

const ONWARD = -1;
const ENDED = -2;

/** The plain interpreter: one soul, one step at a time. The program must have been through `expandDice`. */
export class Interpreter {
  readonly frame: Int32Array;
  private readonly period: Period;
  private turns = 0;

  constructor(
    private readonly program: Program,
    private readonly host: Host,
  ) {
    this.period = periodOf(program.variables);
    this.frame = new Int32Array(program.variables.length);
  }

  get alive(): boolean {
    return this.frame[FATE] === 0;
  }

  newSoul(): void {
    this.frame.fill(0);
    this.turns = 0;
    RollError.during(0, this.period, () => this.run(this.program.setup));
  }

  live(): void {
    this.frame[LIVES]!++;
    this.turns = 0;
    RollError.during(this.frame[LIVES]!, this.period, () => {
      this.run(this.program.life);
      this.run(this.program.after);
    });
  }

  /** Gives `ONWARD`, `ENDED`, or the label of the block being left. */
  run(steps: Step[]): number {
    this.host.enter?.(steps);
    for (const step of steps) {
      const exit = this.step(step);
      if (exit !== ONWARD) return exit;
    }
    return ONWARD;
  }

  private step(step: Step): number {
    const { frame, host } = this;
    switch (step.do) {
      case "set":
        frame[step.variable] = evaluate(step.value, frame);
        return ONWARD;
      case "roll": {
        const [count, faces] = [evaluate(step.count, frame), evaluate(step.faces, frame)];
        let sum = 0;
        for (let die = 0; die < count; die++) sum += host.roll(faces);
        frame[step.variable] = sum;
        return ONWARD;
      }
      case "lookup":
        frame[step.variable] = lookUp(
          step.table,
          step.keys.map((key) => evaluate(key, frame)),
        );
        return ONWARD;
      case "dice":
      case "draw":
      case "deal":
      case "share":
      case "choose":
        throw new Error(`A ${step.do} step reached the interpreter.`);
      case "if":
        return this.run(evaluate(step.test, frame) ? step.yes : step.no);
      case "switch":
        return this.run(caseFor(step, evaluate(step.subject, frame)));
      case "loop":
        return this.loop(step);
      case "block": {
        const exit = this.run(step.body);
        return exit === step.label ? ONWARD : exit;
      }
      case "leave":
        return step.label;
      case "end":
        frame[FATE] = step.fate;
        return ENDED;
      case "fail":
        throw new RollError(step.fault, this.values(step));
      case "count":
        if (evaluate(step.when, frame)) host.count?.(step.counter, this.values(step), step);
        return ONWARD;
      case "note":
        host.note?.(step.note, this.values(step));
        return ONWARD;
    }
  }

  private values({ values }: StepOf<"fail" | "count" | "note">): number[] {
    return values.map((value) => evaluate(value, this.frame));
  }

  private loop(loop: StepOf<"loop">): number {
    const { times, body, fault } = loop;
    const count = times ? evaluate(times, this.frame) : Infinity;
    let exit = ONWARD;
    let turn = 0;
    for (; turn < count && exit === ONWARD; turn++) {
      if (turn > LIMITS.loopTurns || ++this.turns > LIMITS.nestedTurns) throw new RollError(fault, []);
      exit = this.run(body);
    }
    this.host.looped?.(loop, turn);
    return exit;
  }
}
