import { FATE, LIVES, type Variable } from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import { RollError } from "../program/evaluate.js";
import { OverBudget } from "./budget.js";
import type { Focus } from "./focus.js";
import { Graph } from "./graph.js";
import { type Bench, type Spread, Spreader } from "./spreader.js";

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

type Moves<W> = Spread<W> & Pick<Edges<W>, "gains">;

export const ENDED = -1;

/**
 * A Markov chain, built as it is explored. A life takes a state to an outcome; an outcome has a sight (its
 * watched variables) and, unless the soul has ended, a next state. Summed variables are in neither: they ride on the edges.
 */
export class Chain<W> {
  /** The variables of a sight. */
  readonly watched: Variable[];
  readonly sights: Tuples;
  readonly stateOf: number[] = [];
  readonly sightOf: number[] = [];
  /** The variables of a state. */
  readonly carried: Variable[];
  private readonly drivers: Variable[];
  private readonly running: Variable[];
  private readonly kept: Variable[];
  private readonly states: Tuples;
  private readonly outcomes: Tuples;
  private readonly driverValues: Tuples;
  private readonly spreads: Moves<W>[] = [];
  private readonly edges: (Edges<W> | undefined)[] = [];
  private readonly setup: Spreader<W>;
  private readonly life: Spreader<W>;
  private readonly frame: Int32Array;
  private readonly unwatched: Variable[];
  /** For each state, a life that a soul can start in it. */
  private readonly lifeOf: number[] = [];
  private first: Edges<W> | undefined;

  /** With `mergesGains`, paths that differ only in what they add to the summed variables are one edge. */
  constructor(
    readonly focus: Focus,
    watched: Variable[],
    readonly summed: Variable[],
    readonly bench: Bench<W>,
    mergesGains = false,
  ) {
    const { program } = focus;
    const unique = (...lists: Variable[][]) => [...new Set(lists.flat())].toSorted((a, b) => a - b);
    this.watched = unique([FATE], watched);
    this.carried = focus.carried.filter((variable) => !summed.includes(variable));
    this.running = this.carried.filter((variable) => focus.running.includes(variable));
    this.drivers = this.carried.filter((variable) => !focus.running.includes(variable));
    this.unwatched = this.carried.filter((variable) => !watched.includes(variable));
    this.kept = unique(this.watched, this.carried);
    const results = unique(this.kept, summed);
    this.sights = new Tuples(this.watched.length);
    this.states = new Tuples(this.carried.length);
    this.outcomes = new Tuples(this.kept.length);
    this.driverValues = new Tuples(this.drivers.length);
    this.setup = new Spreader(new Graph(program.setup, [], program.variables, results), bench);
    this.life = new Spreader(
      new Graph(program.life, program.after, program.variables, results, mergesGains ? summed : []),
      bench,
    );
    this.frame = new Int32Array(program.variables.length);
  }

  get size(): number {
    return this.states.size;
  }

  /** Setting a soul up. */
  start(): Edges<W> {
    const spread = () => this.movesOf(this.setup, [], []);
    return (this.first ??= RollError.during(0, () =>
      this.edgesFrom(
        this.setup,
        spread(),
        this.running.map(() => 0),
        0,
      )!,
    ));
  }

  valuesOf(state: number): Int32Array {
    return this.states.get(state);
  }

  isExplored(state: number): boolean {
    return this.edges[state] !== undefined;
  }

  next(state: number): Edges<W> {
    return (this.edges[state] ??= RollError.during(this.lifeOf[state]!, () => this.explore(state)));
  }

  private explore(state: number): Edges<W> {
    const { frame, life } = this;
    this.states.copyTo(state, frame, this.carried);
    // States that differ only in running totals share one spread, worked out with those at 0.
    const driver = this.driverValues.add(frame, this.drivers);
    const totals = this.running.map((variable) => frame[variable]!);
    const moves = (this.spreads[driver] ??= this.movesOf(life, this.drivers, this.driverValues.get(driver)));
    const edges = this.edgesFrom(life, moves, totals, this.lifeOf[state]!);
    if (edges) return edges;
    // A total overflowed. From its true value, the life raises the error itself.
    life.spread(this.carried, this.states.get(state));
    throw new OverBudget();
  }

  private movesOf(spreader: Spreader<W>, variables: Variable[], values: ArrayLike<number>): Moves<W> {
    const spread = spreader.spread(variables, values);
    const { summed, exit } = spreader.graph;
    if (summed.length > 0) return { ...spread, gains: [] };
    const { weights } = this.bench;
    const gains = this.summed.map((variable) => {
      const item = exit.live.indexOf(variable);
      return spread.chances.map((_, row) => spread.rows[row * exit.live.length + item]!);
    });
    const sums = gains.map((gain) =>
      spread.chances.map((chance, row) => weights.times(chance, weights.of(gain[row]!))),
    );
    return { ...spread, gains, sums };
  }

  /** Nothing if a running total overflows. */
  private edgesFrom(
    { graph }: Spreader<W>,
    { rows, ...moves }: Moves<W>,
    totals: number[],
    life: number,
  ): Edges<W> | undefined {
    const { frame, running } = this;
    const { budget } = this.bench;
    const results = graph.exit.live;
    const { length } = moves.chances;
    budget.spend(30 + length * (1 + results.length / 2));
    budget.hold(30 + length / 2);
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
    if (hasEnded) for (const variable of this.unwatched) frame[variable] = 0;
    const outcome = this.outcomes.add(frame, this.kept);
    if (outcome === this.stateOf.length) {
      this.bench.budget.spend(40);
      this.bench.budget.hold(10 + 3 * this.kept.length);
      this.stateOf.push(hasEnded ? ENDED : this.states.add(frame, this.carried));
      this.sightOf.push(this.sights.add(frame, this.watched));
      if (this.edges.length < this.states.size) {
        this.edges.push(undefined);
        this.lifeOf.push(life + 1);
      }
    }
    return outcome;
  }

  /** The variables that make the chain big, the most to blame first, with the values seen of each. */
  culprits(): { name: string; values?: number }[] {
    const { variables } = this.focus.program;
    const busiest = [this.setup.busiest, this.life.busiest].reduce((a, b) => (a.paths > b.paths ? a : b));
    if (busiest.paths > this.outcomes.size) {
      const named = busiest.live
        .filter((variable) => variable !== FATE && variable !== LIVES)
        .toSorted((a, b) => Number(this.carried.includes(b)) - Number(this.carried.includes(a)))
        .map((variable) => variables[variable]!.replace(/_\d+$/, ""));
      return [...new Set(named)].filter((name) => name !== "t").map((name) => ({ name }));
    }
    const { data, size, width } = this.outcomes;
    const distinct = (item: number) =>
      new Set(Array.from({ length: Math.min(size, 200_000) }, (_, id) => data[id * width + item])).size;
    return this.kept
      .map((variable, item) => ({ name: variables[variable]!, values: variable === FATE ? 0 : distinct(item) }))
      .filter(({ values }) => values > 1)
      .toSorted((a, b) => b.values - a.values);
  }
}
