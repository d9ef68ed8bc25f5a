import { LEAST, LIMITS, MOST } from "../../language/limits.js";
import { diceRange } from "../dice.js";
import { mostShowing } from "../expand.js";
import { END_LABEL, FATE, LIVES, type Program, type Range, type Step, type StepOf } from "../program.js";
import { writesOf } from "../walk.js";
import { type Increment, incrementsOf } from "./increments.js";
import { type Path, RangeEnv } from "./range-env.js";
import { ANY, hull, overlap } from "./ranges.js";
import { ValueRanges } from "./value-ranges.js";

// Abstract interpretation over intervals (Cousot and Cousot, 1977): the program is run on ranges in place of numbers,
// down both sides of each branch. A loop is followed until the ranges at its head stop growing. So that this is soon,
// a range that keeps growing jumps to where the loop's last turn could take it. With `n = 0` and then `n += d6` in each
// of 10 lives, `n` starts a life as 0, then 0..6, then 0..12, and then at once as 0..54.

/** Stands for a loop's id, where the turns are lives. */
export const LIFETIME = -1;
/** Turns followed one by one, then rounds of jumping ahead, before a variable is taken to be anything. */
const PLAIN_TURNS = 3;
const ROUNDS = 10;
/** Past this many steps visited, loops are no longer followed. */
const PATIENCE = 400_000;

/** The ranges hold only for souls of which these are true. */
export interface Premises {
  /** The most turns of a loop without a count, by its id. By default, the language's limit. */
  turnsOf?: ((loop: number) => number | undefined) | undefined;
  /** Rolls that are taken to fall within a range. */
  rolls?: Map<Step, Range>;
}

/** What holds as a loop is entered, and at the start of any of its turns. */
export interface LoopRanges {
  entry: RangeEnv;
  head: RangeEnv;
}

/** How souls stand once some steps are run. */
export interface Standing {
  alive: Path;
  ended: Path;
}

/** One run of the analysis, and all that it saw. */
export class RangeAnalysis {
  readonly values = new ValueRanges();
  readonly reached = new Set<Step>();
  /** By id: for each loop, and for `LIFETIME`. */
  readonly loops = new Map<number, LoopRanges>();
  visits = 0;
  private readonly exits = new Map<number, Path>();

  constructor(private readonly premises: Premises = {}) {}

  /** Up to `lives` more lives, of souls that stand as `start` says. */
  lifetime({ life, after }: Program, start: Path, lives: number): Standing {
    let ended: Path;
    const alive = this.repeat(LIFETIME, start, lives, [...life, ...after], (env) => {
      const standing = this.live(life, after, env);
      ended = RangeEnv.join(ended, standing.ended);
      return standing.alive;
    });
    return { alive, ended };
  }

  /** Runs `steps`, and then `after` both for the souls that they ended and for the rest. */
  live(steps: Step[], after: Step[], start: Path): Standing {
    const alive = this.run(steps, start);
    return { ended: this.run(after, this.takeExit(END_LABEL)), alive: this.run(after, alive) };
  }

  /** What holds for the souls that come to the end of `steps`. */
  run(steps: Step[], start: Path): Path {
    let env = start;
    for (const step of steps) {
      if (!env) break;
      this.visits++;
      this.reached.add(step);
      env = this.step(step, env);
    }
    return env;
  }

  /** How each variable can move in one pass through `steps`, which must have been run. */
  incrementsIn(steps: Step[]): Map<number, Increment> {
    return incrementsOf(steps, this.values, (loop) =>
      this.mostTurns(loop, loop.times && this.values.overall(loop.times)),
    );
  }

  private mostTurns({ id }: StepOf<"loop">, times: Range | undefined): number {
    return Math.max(0, Math.min(times?.[1] ?? this.premises.turnsOf?.(id) ?? Infinity, LIMITS.loopTurns + 1));
  }

  private takeExit(label: number): Path {
    const env = this.exits.get(label);
    this.exits.delete(label);
    return env;
  }

  private exit(label: number, env: RangeEnv): undefined {
    this.exits.set(label, RangeEnv.join(this.exits.get(label), env));
  }

  private step(step: Step, env: RangeEnv): Path {
    const { values } = this;
    switch (step.do) {
      case "set":
        return env.with(step.variable, values.see(step, values.of(step.value, env)));
      case "roll":
      case "dice": {
        const range = diceRange(step, (value) => values.of(value, env));
        return env.with(step.variable, values.see(step, this.premises.rolls?.get(step) ?? range));
      }
      case "draw": {
        const stock = step.stock.map((value) => values.of(value, env));
        const left = step.cards.filter((_, kind) => stock[kind]![1] > 0);
        return left.length > 0
          ? env.with(step.variable, values.see(step, [Math.min(...left), Math.max(...left)]))
          : undefined;
      }
      case "deal": {
        const most = mostShowing(step, (value) => values.of(value, env));
        values.see(step, [0, Math.max(...most)]);
        return step.counts.reduce((after, variable, face) => after.with(variable, [0, most[face]!]), env);
      }
      case "share":
        return env.with(step.variable, values.see(step, [0, Math.max(0, values.of(step.count, env)[1])]));
      case "choose": {
        for (const { isOpen } of step.options) values.of(isOpen, env);
        const ends = step.options.flatMap(({ low, high }) => [values.of(low, env), values.of(high, env)]);
        const lowest = Math.min(...step.options.map((_, index) => ends[2 * index]![0]));
        const highest = Math.max(...step.options.map((_, index) => ends[2 * index + 1]![1]));
        return env.with(step.variable, values.see(step, [lowest, Math.max(lowest, highest)]));
      }
      case "lookup":
        for (const key of step.keys) values.of(key, env);
        return env.with(step.variable, values.see(step, step.table.range));
      case "if":
        values.of(step.test, env);
        return RangeEnv.join(
          this.run(step.yes, values.assume(step.test, true, env)),
          this.run(step.no, values.assume(step.test, false, env)),
        );
      case "switch":
        return this.switch(step, env);
      case "loop": {
        const times = step.times && values.of(step.times, env);
        const turned = this.repeat(step.id, env, this.mostTurns(step, times), step.body, (head) =>
          this.run(step.body, head),
        );
        // A loop without a count is only ever left.
        if (!times) return undefined;
        return times[0] > 0 ? turned : RangeEnv.join(env, turned);
      }
      case "block":
        return RangeEnv.join(this.run(step.body, env), this.takeExit(step.label));
      case "leave":
        return this.exit(step.label, env);
      case "end":
        return this.exit(END_LABEL, env.with(FATE, [step.fate, step.fate]));
      case "count": {
        values.of(step.when, env);
        const counted = values.assume(step.when, true, env);
        if (counted) for (const value of step.values) values.of(value, counted);
        return env;
      }
      case "fail":
      case "note":
        for (const value of step.values) values.of(value, env);
        return step.do === "note" ? env : undefined;
    }
  }

  private switch({ subject, cases, otherwise }: StepOf<"switch">, env: RangeEnv): Path {
    const range = this.values.of(subject, env);
    let covered = 0;
    let result: Path;
    for (const { ranges, body } of cases) {
      let inside: Range | undefined;
      for (const one of ranges) {
        const part = overlap(one, range);
        if (!part) continue;
        inside = hull(inside, part);
        covered += part[1] - part[0] + 1;
      }
      if (inside) result = RangeEnv.join(result, this.run(body, this.values.narrow(subject, inside, env)));
    }
    return covered > range[1] - range[0] ? result : RangeEnv.join(result, this.run(otherwise, env));
  }

  /** Follows up to `turns` turns of `steps`, and gives what holds after any of them. */
  private repeat(id: number, entry: Path, turns: number, steps: Step[], turn: (head: RangeEnv) => Path): Path {
    if (!entry || turns < 1) return undefined;
    const carried = [...writesOf(steps)].filter((variable) => entry.get(variable));
    let head = this.visits > PATIENCE ? carried.reduce((env, variable) => env.with(variable, ANY), entry) : entry;
    for (let round = 1; ; round++) {
      const tail = turn(head);
      let next = head;
      if (tail && round < turns) {
        const increments = round >= PLAIN_TURNS ? this.incrementsIn(steps) : undefined;
        for (const variable of carried) {
          const before = head.get(variable)!;
          const grown = hull(before, tail.get(variable)!);
          if (grown === before) continue;
          const limit = increments && furthest(entry.get(variable)!, increments.get(variable), turns, round);
          next = next.with(variable, limit ? widen(before, grown, limit) : grown);
        }
      }
      if (isSame(next, head, carried)) {
        const earlier = this.loops.get(id);
        this.loops.set(id, {
          entry: RangeEnv.join(earlier?.entry, entry)!,
          head: RangeEnv.join(earlier?.head, head)!,
        });
        return tail;
      }
      head = next;
    }
  }
}

const isSame = (a: RangeEnv, b: RangeEnv, variables: number[]) =>
  a === b || variables.every((variable) => hull(b.get(variable), a.get(variable)!) === b.get(variable));

/** What a variable can be at the start of the last turn: within that many increments of a value that it was given. */
function furthest(entry: Range, { by = [0, 0], to, cap }: Increment = {}, turns: number, round: number) {
  const [low, high] = hull(to, entry);
  const range: Range = [Math.max(LEAST, low + (turns - 1) * by[0]), Math.min(MOST, high + (turns - 1) * by[1])];
  return { range, cap, isLastResort: round > ROUNDS };
}

/**
 * Each end that has grown jumps to its limit, though what falls tries 0 first, and what rises its cap. If even the limit
 * keeps moving, it jumps to the end of all numbers.
 */
function widen(before: Range, grown: Range, { range, cap, isLastResort }: ReturnType<typeof furthest>): Range {
  const floor = grown[0] >= 0 ? Math.max(0, range[0]) : range[0];
  const low = grown[0] < before[0] ? Math.min(before[0], floor) : before[0];
  const ceiling = cap !== undefined && grown[1] <= cap ? Math.min(cap, range[1]) : range[1];
  const high = grown[1] > before[1] ? Math.max(before[1], ceiling) : before[1];
  return isLastResort ? [low < before[0] ? LEAST : low, high > before[1] ? MOST : high] : [low, high];
}

/** A soul before it is set up. */
export const UNBORN = new RangeEnv().with(LIVES, [0, 0]).with(FATE, [0, 0]);

/** What each value of a program can be within `lives` lives. */
export function analyse(program: Program, lives: number, premises?: Premises): RangeAnalysis {
  const analysis = new RangeAnalysis(premises);
  analysis.lifetime(program, analysis.run(program.setup, UNBORN)?.with(LIVES, [1, lives]), lives);
  return analysis;
}
