import { Budget, OverBudget } from "../exact/budget.js";
import { componentsOf } from "../exact/components.js";
import { BUDGETS } from "../exact/costs.js";
import { culpritsIn, sayCulprits } from "../exact/culprits.js";
import { Graph, type MergePoint, type Node, rowFor, type Schedule } from "../exact/graph.js";
import { contextFor } from "../exact/propagator.js";
import { thresholdsOf } from "../exact/thresholds.js";
import { DOUBLES } from "../exact/weights.js";
import { refuse } from "../language/diagnostic.js";
import { LIMITS } from "../language/limits.js";
import { evaluate, evaluator, RollError } from "../program/evaluate.js";
import { FATE, LIVES, type StepOf, type Variable } from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import { type Objective, payoffOf } from "./objective.js";
import { DONE, type Process, START, type Stop } from "./process.js";

function grown<List extends Int32Array | Float64Array | Uint8Array>(list: List): List {
  const longer = new (list.constructor as new (length: number) => List)(4 * list.length);
  longer.set(list);
  return longer;
}

/** A stop, with what it takes to add its states and their moves. */
interface Explored extends Stop {
  index: number;
  /** For each of its `states`, the number in the whole process. */
  numbers: Int32Array;
  addMoves: (state: number) => void;
}

/** Lists every state that some way of playing can reach. */
class Explorer {
  readonly stops: Explored[] = [];
  private readonly loopAt = new Map<MergePoint, StepOf<"loop">>();
  private readonly budget = new Budget(BUDGETS.play);
  private readonly dice = contextFor(DOUBLES, this.budget).dice;
  private readonly frame: Int32Array;
  private readonly payoff: (frame: Int32Array) => number;
  private readonly sums: Int32Array;
  private readonly slopes: Float64Array;
  private readonly lifeStart: Explored;
  private readonly setupEnd: MergePoint;
  /** What the latest `follow` added to the aim. */
  private gain = 0;
  private isCut = false;
  private readonly gains = { least: 0, most: 0 };

  private size = START + 1;
  private stopOf = new Int32Array(64);
  private rowOf = new Int32Array(64);
  private isChance = new Uint8Array(64);
  private amounts = new Float64Array(64);
  private begin = new Int32Array(64);
  private end = new Int32Array(64);
  private moves = 0;
  private to = new Int32Array(64);
  private weights = new Float64Array(64);
  private options = new Int32Array(64);

  constructor(private readonly objective: Objective) {
    const { program, carried, watched, sums, horizon } = objective;
    const summed = [...sums.keys()];
    const results = [...new Set([FATE, ...carried, ...watched, ...summed])];
    const setup = new Graph(program.setup, [], program.variables, results, summed);
    const life = new Graph(program.life, program.after, program.variables, results, summed);
    this.frame = new Int32Array(Math.max(setup.variables.length, life.variables.length));
    this.payoff = payoffOf(objective);
    this.sums = Int32Array.from(summed);
    this.slopes = Float64Array.from(sums.values());
    this.setupEnd = setup.exit;

    const begin = this.addStop(undefined, [], undefined);
    begin.states.add([], []);
    begin.addMoves = () => this.addMove(this.follow(setup.entry), this.gain);
    // A soul that never ends is worth what it stands at, so that is part of its state.
    this.lifeStart = this.addStop(
      undefined,
      horizon === "ever" ? [...new Set([...carried, ...watched])] : carried,
      undefined,
    );
    this.lifeStart.addMoves = (state) => {
      if (horizon === "ever") this.amounts[state] = this.payoff(this.frame);
      this.addMove(this.follow(life.entry), this.gain);
    };
    this.addStops(setup.schedule, undefined);
    this.addStops(life.schedule, undefined);
    // A strategy is looked up by true values, so a die that a player could see is not lumped into bands.
    const seen = this.stops.flatMap(({ point, keys }) => (point?.decision ? keys : []));
    const bandsOf = thresholdsOf([...setup.steps, ...life.steps, ...program.after], [...results, ...seen]);
    for (const stop of this.stops) {
      const { point } = stop;
      if (point)
        stop.addMoves = point.roll
          ? this.rolling(point, stop, bandsOf(point.roll.variable))
          : this.deciding(point, stop);
    }
  }

  explore(): Process {
    // One life is finished before the next is begun, so that states which lead to one another lie together in memory.
    const lifeStarts = [START];
    let next = START + 1;
    for (const start of lifeStarts) {
      this.addMovesOf(start);
      for (; next < this.size; next++)
        if (this.stopOf[next] === this.lifeStart.index) lifeStarts.push(next);
        else this.addMovesOf(next);
    }
    const { size, objective, stops, stopOf, rowOf, isChance, amounts, weights, options, to, gains } = this;
    const moves = { begin: this.begin.subarray(0, size), end: this.end.subarray(0, size), to };
    return {
      objective,
      size,
      stops,
      stopOf,
      rowOf,
      isChance,
      amounts,
      moves,
      weights,
      options,
      gains,
      isCut: this.isCut,
      components: componentsOf(moves),
    };
  }

  private addMovesOf(state: number): void {
    const stop = this.stops[this.stopOf[state]!]!;
    this.begin[state] = this.moves;
    this.restore(stop, state);
    stop.addMoves(state);
    this.end[state] = this.moves;
  }

  private addStop(point: MergePoint | undefined, keys: Variable[], loop: Stop["loop"]): Explored {
    const index = this.stops.length;
    const stop = {
      point,
      keys,
      loop,
      index,
      states: new Tuples(keys.length),
      numbers: new Int32Array(16),
      addMoves: () => {},
    };
    this.stops.push(stop);
    return stop;
  }

  private addStops(schedule: Schedule, loop: Stop["loop"]): void {
    for (const point of schedule) {
      if (point.kind === "loop") {
        this.loopAt.set(point.head, point.step);
        this.addStops(point.body, point.step);
      } else if (point.roll || point.decision) {
        const keys = point.live.filter((variable) => variable !== FATE);
        point.number = this.addStop(point, keys, loop).index;
      }
    }
  }

  private restore({ states, keys }: Stop, state: number): void {
    states.copyTo(this.rowOf[state]!, this.frame, keys);
    this.frame[FATE] = 0;
  }

  private deciding({ decision, next }: MergePoint, stop: Stop): Explored["addMoves"] {
    const { frame } = this;
    const { variable } = decision!;
    const options = decision!.options.map(({ low, high, isOpen }) => ({
      low: evaluator(low),
      high: evaluator(high),
      isOpen: evaluator(isOpen),
    }));
    return (state) => {
      for (const { low, high, isOpen } of options) {
        if (!isOpen(frame)) continue;
        for (let option = low(frame), last = high(frame); option <= last; option++) {
          frame[variable] = option;
          this.addMove(this.follow(next!), this.gain, option);
          this.restore(stop, state);
        }
      }
    };
  }

  private rolling({ roll, next }: MergePoint, stop: Stop, bands: number[] | undefined): Explored["addMoves"] {
    const { frame } = this;
    const { variable } = roll!;
    const oddsFor = this.dice.forFrames(roll!, bands);
    return (state) => {
      const odds = oddsFor(frame);
      const { values, chances } = odds;
      this.isCut ||= odds.cut > 0;
      let mean = 0;
      let scale = 0;
      for (let outcome = 0; outcome < values.length; outcome++) {
        if (outcome > 0) this.restore(stop, state);
        frame[variable] = values[outcome]!;
        const to = this.follow(next!);
        const chance = chances[outcome]!;
        mean += chance * this.gain;
        scale += chance * Math.abs(this.gain);
        if (outcome > 0 && this.to[this.moves - 1] === to) this.weights[this.moves - 1]! += chance;
        else this.addMove(to, chance);
      }
      this.isChance[state] = 1;
      // A fair bet must come to exactly nothing, or rounding would pass for a drift.
      this.amounts[state] = Math.abs(mean) > 1e-13 * scale ? mean : 0;
    };
  }

  private addMove(to: number, weight: number, option = 0): void {
    if (this.moves === this.to.length) {
      this.to = grown(this.to);
      this.weights = grown(this.weights);
      this.options = grown(this.options);
    }
    if (this.moves === LIMITS.playMoves) throw new OverBudget();
    this.to[this.moves] = to;
    this.weights[this.moves] = weight;
    this.options[this.moves++] = option;
  }

  /** The number of the frame's state at this stop. */
  private stateAt(stop: Explored): number {
    const known = stop.states.size;
    const row = stop.states.add(this.frame, stop.keys);
    if (row < known) return stop.numbers[row]!;
    if (this.size === LIMITS.playStates || stop.states.data.length > 4 * LIMITS.playMoves) throw new OverBudget();
    if (row === stop.numbers.length) stop.numbers = grown(stop.numbers);
    if (this.size + 1 === this.stopOf.length) {
      this.stopOf = grown(this.stopOf);
      this.rowOf = grown(this.rowOf);
      this.isChance = grown(this.isChance);
      this.amounts = grown(this.amounts);
      this.begin = grown(this.begin);
      this.end = grown(this.end);
    }
    this.stopOf[this.size] = stop.index;
    this.rowOf[this.size] = row;
    return (stop.numbers[row] = this.size++);
  }

  /** Runs the frame on to the next stop, and gives the state there. */
  private follow(first: Node): number {
    const { frame, sums, slopes } = this;
    for (let item = 0; item < sums.length; item++) frame[sums[item]!] = 0;
    let node = first;
    let passes = 0;
    for (;;) {
      if (node.kind === "set") {
        frame[node.variable] = node.value(frame);
        node = node.next;
      } else if (node.kind === "if") node = node.test(frame) ? node.yes : node.no;
      else if (node.kind === "merge") {
        if (node.roll || node.decision || !node.next) break;
        if (++passes > LIMITS.nestedTurns && this.loopAt.has(node))
          throw new RollError(this.loopAt.get(node)!.fault, []);
        node = node.next;
      } else if (node.kind === "switch") node = rowFor(node, node.subject(frame));
      else
        throw new RollError(
          node.step.fault,
          node.step.values.map((value) => evaluate(value, frame)),
        );
    }
    if (passes > 8) this.budget.spend(passes);
    this.gain = 0;
    for (let item = 0; item < sums.length; item++) this.gain += slopes[item]! * frame[sums[item]!]!;
    const state = node.next ? this.stateAt(this.stops[node.number]!) : this.betweenLives(node);
    if (this.gain < this.gains.least) this.gains.least = this.gain;
    if (this.gain > this.gains.most) this.gains.most = this.gain;
    return state;
  }

  private betweenLives(end: MergePoint): number {
    const { frame, objective } = this;
    const { horizon } = objective;
    if (end === this.setupEnd) frame[LIVES] = 0;
    const lives = frame[LIVES]!;
    if (frame[FATE] === 0 && lives !== horizon) {
      frame[LIVES] = Math.min(lives + 1, objective.caps.get(LIVES) ?? Infinity);
      return this.stateAt(this.lifeStart);
    }
    // A soul that ended early has no marks or records in the last life.
    if (lives !== horizon)
      for (const { passing } of objective.queries) for (const variable of passing) frame[variable] = 0;
    this.gain += this.payoff(frame);
    return DONE;
  }
}

/** The decision process of an objective. Refuses if it is too big. */
export function explore(objective: Objective): Process {
  const explorer = new Explorer(objective);
  try {
    return explorer.explore();
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    return refuseAsTooBig(objective, explorer.stops);
  }
}

export function refuseAsTooBig({ program, query, horizon }: Objective, stops: Stop[]): never {
  const { keys, states } = stops.reduce((most, stop) => (stop.states.size > most.states.size ? stop : most));
  const named = keys.map((variable) => (variable in program.variables ? variable : FATE));
  return refuse(
    `\`${query.question.text}\` is too big to solve: ${sayCulprits(culpritsIn(program.variables, named, states))}.`,
    undefined,
    `Cap what grows with \`min\`${horizon === 1 ? "" : `, or ask ${horizon === "ever" ? "`after` some" : "about fewer"} lives`}.`,
    "smaller-aim",
  );
}
