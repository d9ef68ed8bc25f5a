import { LIMITS } from "../language/limits.js";
import { evaluate, RollError } from "../program/evaluate.js";
import { RangeEnv } from "../program/passes/range-env.js";
import { FATE, type StepOf, type Variable } from "../program/program.js";
import { valuesOf } from "../program/walk.js";
import { type Budget, OverBudget } from "./budget.js";
import { CELLS, COSTS } from "./costs.js";
import { DiceOdds, type Roll, type Solve } from "./dice-odds.js";
import { Graph, type Loop, type MergePoint, type Node, rowFor, type Schedule } from "./graph.js";
import { NEGLIGIBLE, type Odds } from "./odds.js";
import { normalise } from "./symmetry.js";
import { addAt, sumOf, type Weights } from "./weights.js";

/** What every part of one solve shares. */
export interface SolverContext<W> {
  weights: Weights<W>;
  budget: Budget;
  dice: DiceOdds<W>;
  /** If given, a fault ends the soul with the fate that this gives, in place of being thrown. */
  fateOfFault?: ((error: RollError) => number) | undefined;
}

export function contextFor<W>(
  weights: Weights<W>,
  budget: Budget,
  fateOfFault?: SolverContext<W>["fateOfFault"],
): SolverContext<W> {
  const solve: Solve<W> = (steps, variables, result) => {
    const { rows, chances, cut } = new Propagator(new Graph(steps, [], variables, [result]), {
      weights,
      budget,
      dice,
    }).propagate([], []);
    const order = chances.map((_, row) => row).toSorted((a, b) => rows[a]! - rows[b]!);
    return { values: order.map((row) => rows[row]!), chances: order.map((row) => chances[row]!), cut };
  };
  const dice = new DiceOdds(weights, budget, solve);
  return { weights, budget, dice, fateOfFault };
}

/** The results end to end, their chances, and the chance that was cut. */
export interface Propagation<W> {
  rows: Int32Array;
  chances: W[];
  /** For each variable that the graph sums, and each row: the chance times what was added on the way. */
  sums: W[][];
  cut: number;
}

/**
 * Pushes one starting state through a graph, along every path at once, as forward dataflow over a probabilistic program
 * (Claret, Rajamani, Nori, Gordon and Borgström, "Bayesian inference using data flow analysis"). Paths wait at merge points,
 * where those that agree on every variable still needed become one. In `a = d6`, `b = max(a, d6)`, `c = b + d6`, the 36 paths
 * through two dice are 6 again before the third.
 */
export class Propagator<W> {
  /** The merge point at which most paths have waited, to say what makes a solve big. */
  busiest: { live: Variable[]; paths: number } = { live: [], paths: 0 };
  /** Told of the paths that are still in a loop when it is cut short. */
  onCut: ((loop: StepOf<"loop">, ranges: RangeEnv) => void) | undefined;
  private readonly frame: Int32Array;
  /** The sums that the path being followed set out with. */
  private readonly carried: W[];
  private readonly odds = new Map<MergePoint, (frame: Int32Array) => Odds<W>>();
  private cut = 0;
  private turns = 0;

  constructor(
    readonly graph: Graph,
    private readonly context: SolverContext<W>,
  ) {
    this.frame = new Int32Array(graph.variables.length);
    this.carried = graph.summed.map(() => context.weights.zero);
  }

  propagate(variables: Variable[], values: ArrayLike<number>): Propagation<W> {
    const { entry, exit, schedule } = this.graph;
    this.frame.fill(0);
    variables.forEach((variable, index) => (this.frame[variable] = values[index]!));
    this.cut = this.turns = 0;
    this.carried.fill(this.context.weights.zero);
    this.follow(entry, this.context.weights.one);
    this.visit(schedule);
    const propagation = {
      rows: exit.waiting.data.slice(0, exit.waiting.size * exit.live.length),
      chances: exit.chances as W[],
      sums: exit.sums as W[][],
      cut: this.cut,
    };
    this.context.budget.hold(propagation.rows.length * CELLS.value + propagation.chances.length);
    this.empty(exit);
    return propagation;
  }

  private empty(point: MergePoint): void {
    point.waiting.clear();
    point.chances = [];
    if (point.sums.length > 0) point.sums = point.sums.map(() => []);
  }

  private visit(schedule: Schedule): void {
    this.context.budget.spend(schedule.length);
    for (const stop of schedule) {
      if (stop.kind === "loop") this.runLoop(stop);
      else if (stop.waiting.size > 0) this.release(stop);
    }
  }

  private runLoop({ head, body, step, isCounted }: Loop): void {
    const { weights, budget } = this.context;
    for (let turn = 0; head.waiting.size > 0; turn++) {
      budget.spend(COSTS.loopTurn);
      const mass = isCounted ? 1 : weights.toNumber(sumOf(weights, head.chances as W[]));
      if (mass < NEGLIGIBLE) {
        this.cut += Math.max(Number.MIN_VALUE, mass);
        this.onCut?.(
          step,
          RangeEnv.of(head.live, (item) => head.waiting.rangeOf(item)),
        );
      } else if (turn > LIMITS.loopTurns || ++this.turns > LIMITS.nestedTurns)
        this.fault(new RollError(step.fault, []), sumOf(weights, head.chances as W[]));
      else {
        this.release(head);
        this.visit(body);
        continue;
      }
      this.empty(head);
    }
  }

  private oddsAt(point: MergePoint, roll: Roll): (frame: Int32Array) => Odds<W> {
    if (!this.odds.has(point)) this.odds.set(point, this.context.dice.forFrames(roll, point.thresholds));
    return this.odds.get(point)!;
  }

  private release(point: MergePoint): void {
    const { frame } = this;
    const { weights, budget } = this.context;
    const { live, roll } = point;
    if (point.decision) throw new Error("A choose step reached the solver.");
    // Only a loop's head is waited at again while it is being released.
    const { data, size } = point.waiting;
    const rows = point.isHead ? data.slice(0, size * live.length) : data;
    const chances = point.chances as W[];
    const next = point.next!;
    const sums = point.sums as W[][];
    const { summed } = this.graph;
    this.empty(point);
    const restore = (row: number, share = weights.one) => {
      for (let item = 0; item < live.length; item++) frame[live[item]!] = rows[row * live.length + item]!;
      for (let item = 0; item < summed.length; item++) {
        frame[summed[item]!] = 0;
        this.carried[item] = weights.times(sums[item]![row]!, share);
      }
    };
    const oddsFor = roll && this.oddsAt(point, roll);
    for (let row = 0; row < chances.length; row++) {
      const chance = chances[row]!;
      restore(row);
      if (!oddsFor) {
        this.follow(next, chance);
        continue;
      }
      let odds: Odds<W>;
      try {
        odds = oddsFor(frame);
      } catch (error) {
        this.fault(error, chance);
        continue;
      }
      // With fixed dice the whole cost is known now, and a hopeless solve can stop at once.
      const isTooMany = row === 0 && budget.spent + chances.length * odds.values.length * COSTS.path > budget.limit;
      if (isTooMany && valuesOf(roll).every(({ op }) => op === "const")) {
        this.busiest = { live, paths: chances.length * odds.values.length };
        throw new OverBudget();
      }
      if (odds.cut > 0) this.cut += Math.max(Number.MIN_VALUE, odds.cut * weights.toNumber(chance));
      for (let outcome = 0; outcome < odds.values.length; outcome++) {
        const value = odds.values[outcome]!;
        const path = weights.times(chance, odds.chances[outcome]!);
        if (odds.cut > 0 && weights.toNumber(path) < NEGLIGIBLE / 1e4) {
          this.cut += Math.max(Number.MIN_VALUE, weights.toNumber(path));
          continue;
        }
        restore(row, odds.chances[outcome]!);
        frame[roll.variable] = value;
        this.follow(next, weights.rolled ? weights.rolled(path, roll, value) : path);
      }
    }
  }

  private fault(error: unknown, chance: W): void {
    const { fateOfFault, budget } = this.context;
    if (!(error instanceof RollError) || !fateOfFault) throw error;
    budget.spend(COSTS.fault);
    this.frame[FATE] = fateOfFault(error);
    this.wait(this.graph.exit, chance);
  }

  private wait(point: MergePoint, chance: W): void {
    const { waiting, live } = point;
    const { weights } = this.context;
    const { summed } = this.graph;
    if (point.symmetry) normalise(this.frame, point.symmetry);
    const row = waiting.add(this.frame, live);
    addAt(weights, point.chances as W[], row, chance);
    for (let item = 0; item < summed.length; item++) {
      const added = weights.times(chance, weights.of(this.frame[summed[item]!]!));
      addAt(weights, point.sums[item] as W[], row, weights.add(this.carried[item]!, added));
    }
    if (waiting.size > this.busiest.paths) this.busiest = { live, paths: waiting.size };
    this.context.budget.spend(
      COSTS.merge +
        COSTS.mergeVariable * (live.length + summed.length) +
        (waiting.size > COSTS.pathsInCache ? COSTS.cacheMiss : 0),
    );
    if (waiting.size * (live.length + CELLS.waitingPath) > CELLS.mostAtMergePoint) throw new OverBudget();
  }

  /** Runs the frame on to the next merge point. */
  private follow(first: Node, chance: W): void {
    const { frame } = this;
    let node = first;
    let work = 0;
    try {
      for (; node.kind !== "merge"; work++) {
        if (node.kind === "set") {
          frame[node.variable] = node.value(frame);
          node = node.next;
        } else if (node.kind === "if") node = node.test(frame) ? node.yes : node.no;
        else if (node.kind === "switch") node = rowFor(node, node.subject(frame));
        else
          throw new RollError(
            node.step.fault,
            node.step.values.map((value) => evaluate(value, frame)),
          );
      }
    } catch (error) {
      return this.fault(error, chance);
    }
    this.context.budget.spend(work * COSTS.step);
    this.wait(node, chance);
  }
}
