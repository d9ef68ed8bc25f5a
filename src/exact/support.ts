import { MOST } from "../language/limits.js";
import { RangeAnalysis, type Standing } from "../program/passes/analyse.js";
import { type Path, RangeEnv } from "../program/passes/range-env.js";
import { FATE, type Step, type StepOf, type Variable } from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import { bodiesOf, eachStep } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import type { Budget } from "./budget.js";
import { COSTS } from "./costs.js";
import { Graph } from "./graph.js";
import { contextFor, Propagator, type SolverContext } from "./propagator.js";
import type { SlicedProgram } from "./sliced-program.js";
import { DOUBLES } from "./weights.js";

// Every way that a soul can stand, however rare. The solver lists the likely ways one by one. Where it cuts a loop short,
// the ranges of the paths still in it are run on from there. So `d6!` is 1 to 5, 7 to 11 and so on to 185, or else
// somewhere above 186, and cannot be 6.

/** Souls whose variables lie in these ranges. */
export interface Possibility {
  ranges: RangeEnv;
  isAlive: boolean;
}

/** Ranges that hold no more states than this are listed state by state, which keeps them from blurring. */
const MOST_LISTED = 64;
/** Under `ever`, the states past these are followed by their ranges. */
const MOST_STATES = 2_000;

/** What is left of `steps` for a soul at the start of a turn of `loop`. Nothing if the loop is not in them. */
function restFrom(loop: Step, steps: Step[]): Step[] | undefined {
  for (const [index, step] of steps.entries()) {
    if (step === loop) return steps.slice(index);
    const inner = bodiesOf(step).reduce((found: Step[] | undefined, body) => found ?? restFrom(loop, body), undefined);
    if (!inner) continue;
    const rest = step.do === "block" ? [{ ...step, body: inner }] : step.do === "loop" ? [...inner, step] : inner;
    return [...rest, ...steps.slice(index + 1)];
  }
  return undefined;
}

const rangesOf = (env: RangeEnv, variables: Variable[]) => variables.map((variable) => env.get(variable) ?? [0, 0]);
const sizeOf = (env: RangeEnv, variables: Variable[]) =>
  rangesOf(env, variables).reduce((size, [low, high]) => size * (high - low + 1), 1);

/** Each combination of values that the variables can have. */
function statesIn(env: RangeEnv, variables: Variable[]): Int32Array[] {
  let states = [new Int32Array(variables.length)];
  rangesOf(env, variables).forEach(([low, high], item) => {
    states = states.flatMap((state) => upTo(high - low + 1).map((above) => state.with(item, low + above)));
  });
  return states;
}

const possibilitiesOf = ({ alive, ended }: Standing): Possibility[] => [
  ...(alive ? [{ ranges: alive, isAlive: true }] : []),
  ...(ended ? [{ ranges: ended, isAlive: false }] : []),
];

export class Support {
  private readonly context: SolverContext<number>;
  private readonly setup: Propagator<number>;
  private readonly life: Propagator<number>;
  private readonly states: Tuples;
  private readonly outcomes: Tuples;
  private readonly listed: Possibility[] = [];
  private readonly successors: Possibility[][] = [];

  /** The program must have its dice expanded, so that only loops are cut. */
  constructor(
    private readonly sliced: Pick<SlicedProgram, "program" | "carried">,
    watched: Variable[],
    private readonly budget: Budget,
  ) {
    const { setup, life, after, variables } = sliced.program;
    const results = [...new Set([FATE, ...watched, ...sliced.carried])];
    this.context = contextFor(DOUBLES, budget);
    this.setup = new Propagator(new Graph(setup, [], variables, results), this.context);
    this.life = new Propagator(new Graph(life, after, variables, results), this.context);
    this.states = new Tuples(sliced.carried.length);
    this.outcomes = new Tuples(results.length);
  }

  /** For no lives, one life, two lives and so on: how the souls that rolled that life can stand after it. */
  *byLife(): Generator<Possibility[]> {
    for (let now = this.propagate(this.setup, [], [], []); ;) {
      yield now;
      const { states, rest } = this.living(now);
      const blurred = this.analysed((analysis) =>
        analysis.live(this.sliced.program.life, this.sliced.program.after, rest),
      );
      now = [...new Set(states.flatMap((state) => this.successorsOf(state))), ...blurred];
    }
  }

  /** How a soul can stand after any number of lives. */
  ever(): Possibility[] {
    const all = new Set(this.propagate(this.setup, [], [], []));
    let beyond: Path;
    for (const possibility of all) {
      const { states, rest } = this.living([possibility], this.states.size < MOST_STATES ? MOST_LISTED : 0);
      beyond = RangeEnv.join(beyond, rest);
      for (const state of states) for (const next of this.successorsOf(state)) all.add(next);
    }
    return [...all, ...this.analysed((analysis) => analysis.lifetime(this.sliced.program, beyond, MOST))];
  }

  /** Whether a life that starts in one of these states surely leads to another of them. No other state may have been met yet. */
  isClosed(states: Int32Array[]): boolean {
    const items = this.sliced.carried.map((_, item) => item);
    const ids = states.map((values) => this.states.add(values, items));
    return ids.every((id) => {
      const next = this.successorsOf(id);
      return (
        next.every(({ isAlive }) => isAlive) && !this.living(next, ids.length).rest && this.states.size === ids.length
      );
    });
  }

  private analysed(run: (analysis: RangeAnalysis) => Standing): Possibility[] {
    const analysis = new RangeAnalysis();
    const standing = run(analysis);
    this.budget.spend(COSTS.rangeStep * analysis.visits);
    return possibilitiesOf(standing);
  }

  /** The living among these: as states where they can be listed, and the rest by their ranges. */
  private living(possibilities: Possibility[], mostListed = MOST_LISTED): { states: number[]; rest: Path } {
    const { carried } = this.sliced;
    const states = new Set<number>();
    const items = carried.map((_, item) => item);
    let rest: Path;
    for (const { ranges } of possibilities.filter(({ isAlive }) => isAlive)) {
      const size = sizeOf(ranges, carried);
      const listed = size <= mostListed ? statesIn(ranges, carried) : [];
      this.budget.spend(COSTS.possibility + COSTS.listedState * listed.length * (1 + carried.length));
      for (const state of listed) states.add(this.states.add(state, items));
      if (size > mostListed) rest = RangeEnv.join(rest, ranges);
    }
    return { states: [...states], rest };
  }

  private successorsOf(state: number): Possibility[] {
    const { carried, program } = this.sliced;
    return (this.successors[state] ??= this.propagate(this.life, program.after, carried, this.states.get(state)));
  }

  /** The ways out that are likely enough to be listed, and the ranges at the head of each loop that was cut short. */
  private follow(propagator: Propagator<number>, variables: Variable[], values: ArrayLike<number>) {
    const { exit } = propagator.graph;
    const cuts = new Map<StepOf<"loop">, RangeEnv>();
    propagator.onCut = (loop, ranges) => cuts.set(loop, RangeEnv.join(cuts.get(loop), ranges)!);
    const { rows, chances } = propagator.propagate(variables, values);
    const items = exit.live.map((_, item) => item);
    const listed = chances.map((_, row) => {
      const tuple = rows.subarray(row * items.length, (row + 1) * items.length);
      this.budget.spend(COSTS.possibilityVariable * (1 + items.length));
      return (this.listed[this.outcomes.add(tuple, items)] ??= {
        ranges: RangeEnv.of(exit.live, (item) => [tuple[item]!, tuple[item]!]),
        isAlive: tuple[exit.live.indexOf(FATE)] === 0,
      });
    });
    return { listed, cuts };
  }

  private propagate(
    propagator: Propagator<number>,
    after: Step[],
    variables: Variable[],
    values: ArrayLike<number>,
  ): Possibility[] {
    const { graph } = propagator;
    const { listed, cuts } = this.follow(propagator, variables, values);
    const continued = [...cuts].flatMap(([loop, cut]) => {
      const ranges = cut.with(FATE, [0, 0]);
      const rest = restFrom(loop, graph.steps)!;
      return (
        this.listedFrom(ranges, loop, rest, after, graph) ??
        this.analysed((analysis) => analysis.live(rest, after, ranges))
      );
    });
    return [...listed, ...continued];
  }

  /** The ways out of a loop that stays among a few states, as a walk between two walls does. Nothing for any other loop. */
  private listedFrom(cut: RangeEnv, loop: StepOf<"loop">, rest: Step[], after: Step[], { variables, exit }: Graph) {
    const loops: Step[] = [];
    eachStep(rest, (step) => step.do === "loop" && loops.push(step));
    if (loops.length > 1) return undefined;
    const analysis = new RangeAnalysis();
    analysis.run(rest, cut);
    this.budget.spend(COSTS.rangeStep * analysis.visits);
    const { head } = analysis.loops.get(loop.id)!;
    const live = [...variables.keys()].filter((variable) => cut.get(variable));
    if (sizeOf(head, live) > MOST_LISTED) return undefined;

    // Every turn starts in one of these states, so each way out is one turn from one of them, and that is never cut.
    const propagator = new Propagator(new Graph(rest, after, variables, exit.live), this.context);
    return statesIn(head, live).flatMap((state) => this.follow(propagator, live, state).listed);
  }
}
