import { RollError } from "../program/evaluate.js";
import { FATE, periodOf, type Variable } from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import type { Period } from "../text/words.js";
import { OverBudget } from "./budget.js";
import { CELLS, COSTS } from "./costs.js";
import { type Culprit, culpritsAmong, culpritsIn } from "./culprits.js";
import { Graph } from "./graph.js";
import { type Propagation, Propagator, type SolverContext } from "./propagator.js";
import type { SlicedProgram } from "./sliced-program.js";
import { NO_SYMMETRY, variablesIn } from "./symmetry.js";

/** Where one life leads. */
export interface Edges<W> {
  outcomes: Int32Array;
  chances: W[];
  /** `sums[k][edge]` is the edge's chance times what it adds, on average, to summed variable k. */
  sums: W[][];
  /** `gains[k][edge]` is just what it adds. Empty in a chain that merges gains. */
  gains: number[][];
  cut: number;
}

type Moves<W> = Propagation<W> & Pick<Edges<W>, "gains">;

export const ENDED = -1;

/**
 * A Markov chain, built as it is explored. A life takes a state to an outcome; an outcome has an observation (its
 * watched variables) and, unless the soul has ended, a next state. Summed variables are in neither: they ride on the edges.
 */
export class Chain<W> {
  /** The variables of an observation. */
  readonly watched: Variable[];
  readonly observations: Tuples;
  readonly stateOf: number[] = [];
  readonly observationOf: number[] = [];
  /** The variables of a state. */
  readonly carried: Variable[];
  private readonly drivers: Variable[];
  private readonly running: Variable[];
  private readonly kept: Variable[];
  private readonly states: Tuples;
  private readonly outcomes: Tuples;
  private readonly driverValues: Tuples;
  private readonly movesByDriver: Moves<W>[] = [];
  private readonly edges: (Edges<W> | undefined)[] = [];
  private readonly setup: Propagator<W>;
  private readonly life: Propagator<W>;
  private readonly frame: Int32Array;
  private readonly unwatched: Variable[];
  /** For each state, a life that a soul can start in it. */
  private readonly lifeOf: number[] = [];
  private readonly period: Period;
  private first: Edges<W> | undefined;

  /** With `mergesGains`, paths that differ only in what they add to the summed variables are one edge. */
  constructor(
    readonly sliced: SlicedProgram,
    watched: Variable[],
    readonly summed: Variable[],
    readonly context: SolverContext<W>,
    mergesGains = false,
  ) {
    const { program, isOnce } = sliced;
    const symmetry = sliced.symmetry ?? NO_SYMMETRY;
    const moved = variablesIn(symmetry);
    const unique = (...lists: Variable[][]) => [...new Set(lists.flat())].toSorted((a, b) => a - b);
    this.watched = unique([FATE], watched);
    this.carried = sliced.carried.filter((variable) => !summed.includes(variable));
    this.running = this.carried.filter((variable) => sliced.running.includes(variable) && !moved.has(variable));
    this.drivers = this.carried.filter((variable) => !this.running.includes(variable));
    this.unwatched = this.carried.filter((variable) => !watched.includes(variable));
    this.kept = unique(this.watched, this.carried);
    const results = unique(this.kept, summed);
    this.observations = new Tuples(this.watched.length);
    this.states = new Tuples(this.carried.length);
    this.outcomes = new Tuples(this.kept.length);
    this.driverValues = new Tuples(this.drivers.length);
    this.setup = new Propagator(new Graph(program.setup, [], program.variables, results, [], symmetry), context);
    const afterLife = isOnce ? unique(this.watched, summed) : results;
    this.life = new Propagator(
      new Graph(program.life, program.after, program.variables, afterLife, mergesGains ? summed : [], symmetry),
      context,
    );
    this.period = periodOf(program.variables);
    this.frame = new Int32Array(program.variables.length);
  }

  get size(): number {
    return this.states.size;
  }

  /** Setting a soul up. */
  start(): Edges<W> {
    const moves = () => this.movesOf(this.setup, [], []);
    return (this.first ??= RollError.during(0, this.period, () =>
      this.edgesFrom(
        this.setup,
        moves(),
        this.running.map(() => 0),
        0,
      )!,
    ));
  }

  valuesOf(state: number): Int32Array {
    return this.states.get(state);
  }

  /** The state that differs from this one in one variable. */
  stateWith(state: number, variable: Variable, value: number): number {
    this.states.copyTo(state, this.frame, this.carried);
    this.frame[variable] = value;
    return this.stateHere(this.lifeOf[state]!);
  }

  private stateHere(life: number): number {
    const state = this.states.add(this.frame, this.carried);
    if (state === this.edges.length) {
      this.edges.push(undefined);
      this.lifeOf.push(life);
    }
    return state;
  }

  isExplored(state: number): boolean {
    return this.edges[state] !== undefined;
  }

  next(state: number): Edges<W> {
    return (this.edges[state] ??= RollError.during(this.lifeOf[state]!, this.period, () => this.explore(state)));
  }

  private explore(state: number): Edges<W> {
    const { frame, life } = this;
    this.states.copyTo(state, frame, this.carried);
    // States that differ only in running totals share one propagation, worked out with those at 0.
    const driver = this.driverValues.add(frame, this.drivers);
    const totals = this.running.map((variable) => frame[variable]!);
    const moves = (this.movesByDriver[driver] ??= this.movesOf(life, this.drivers, this.driverValues.get(driver)));
    const edges = this.edgesFrom(life, moves, totals, this.lifeOf[state]!);
    if (edges) return edges;
    // A total overflowed. From its true value, the life raises the error itself.
    life.propagate(this.carried, this.states.get(state));
    throw new OverBudget();
  }

  private movesOf(propagator: Propagator<W>, variables: Variable[], values: ArrayLike<number>): Moves<W> {
    const propagation = propagator.propagate(variables, values);
    const { summed, exit } = propagator.graph;
    if (summed.length > 0) return { ...propagation, gains: [] };
    const { weights } = this.context;
    const gains = this.summed.map((variable) => {
      const item = exit.live.indexOf(variable);
      return propagation.chances.map((_, row) => propagation.rows[row * exit.live.length + item]!);
    });
    const sums = gains.map((gain) =>
      propagation.chances.map((chance, row) => weights.times(chance, weights.of(gain[row]!))),
    );
    return { ...propagation, gains, sums };
  }

  /** Nothing if a running total overflows. */
  private edgesFrom(
    { graph }: Propagator<W>,
    { rows, ...moves }: Moves<W>,
    totals: number[],
    life: number,
  ): Edges<W> | undefined {
    const { frame, running } = this;
    const { budget } = this.context;
    const results = graph.exit.live;
    const { length } = moves.chances;
    budget.spend(COSTS.state + length * (COSTS.edge + COSTS.edgeVariable * results.length));
    budget.hold(CELLS.state + length * CELLS.value);
    const outcomes = new Int32Array(length);
    for (let row = 0; row < length; row++) {
      for (let item = 0; item < results.length; item++) frame[results[item]!] = rows[row * results.length + item]!;
      for (let item = 0; item < running.length; item++) {
        const total = frame[running[item]!]! + totals[item]!;
        if ((total | 0) !== total) return undefined;
        frame[running[item]!] = total;
      }
      outcomes[row] = this.outcomeHere(life);
    }
    return { outcomes, chances: moves.chances, sums: moves.sums, gains: moves.gains, cut: moves.cut };
  }

  private outcomeHere(life: number): number {
    const { frame } = this;
    const hasEnded = frame[FATE] !== 0;
    if (hasEnded || (this.sliced.isOnce && life > 0)) for (const variable of this.unwatched) frame[variable] = 0;
    const outcome = this.outcomes.add(frame, this.kept);
    if (outcome === this.stateOf.length) {
      this.context.budget.spend(COSTS.newOutcome);
      this.context.budget.hold(CELLS.outcome + CELLS.outcomeVariable * this.kept.length);
      this.stateOf.push(hasEnded ? ENDED : this.stateHere(life + 1));
      this.observationOf.push(this.observations.add(frame, this.watched));
    }
    return outcome;
  }

  /** The names that make the chain big, the most to blame first. */
  culprits(): Culprit[] {
    const { variables } = this.sliced.program;
    const busiest = this.setup.busiest.paths > this.life.busiest.paths ? this.setup.busiest : this.life.busiest;
    if (busiest.paths > this.outcomes.size) return culpritsAmong(variables, busiest.live, this.carried);
    return culpritsIn(variables, this.kept, this.outcomes);
  }
}
