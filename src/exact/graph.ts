import { type Evaluator, evaluator } from "../program/evaluate.js";
import { lookUp } from "../program/lookup.js";
import { withCountdown } from "../program/passes/countdown.js";
import { type Live, liveSet, membersOf, Slicer } from "../program/passes/slice.js";
import {
  FATE,
  periodOf,
  type Range,
  type Step,
  type StepOf,
  type Symmetry,
  type Value,
  type Variable,
  type VariableInfo,
} from "../program/program.js";
import { Tuples } from "../program/tuples.js";
import { readsOf, rewrite, somePart, writesOf } from "../program/walk.js";
import type { Roll } from "./dice-odds.js";
import { foldDeals } from "./fold.js";
import { amongFinished, NO_SYMMETRY, restricted } from "./symmetry.js";
import { thresholdsOf } from "./thresholds.js";

// Steps as a graph. Between merge points nothing is left to chance; at each, paths that agree on every live variable merge.

export type Node =
  | { kind: "set"; variable: Variable; value: Evaluator; next: Node }
  | { kind: "if"; test: Evaluator; yes: Node; no: Node }
  | { kind: "switch"; subject: Evaluator; rows: { range: Range; next: Node }[]; otherwise: Node }
  | { kind: "fail"; step: StepOf<"fail"> }
  | MergePoint;

export interface MergePoint {
  kind: "merge";
  live: Variable[];
  waiting: Tuples;
  /** One for each waiting tuple. */
  chances: unknown[];
  /** For each variable that is summed along the paths, one for each waiting tuple. */
  sums: unknown[][];
  roll: Roll | undefined;
  decision: StepOf<"choose"> | undefined;
  /** Where the outcome of the roll may change, if its exact value does not matter. */
  thresholds: number[] | undefined;
  /** What makes paths that differ the same here, if anything does. */
  symmetry: Symmetry | undefined;
  next: Node | undefined;
  /** Whether a loop's turns start here. */
  isHead: boolean;
  /** For whoever walks the graph to number it by. */
  number: number;
}

export interface Loop {
  kind: "loop";
  head: MergePoint;
  body: Schedule;
  step: StepOf<"loop">;
  isCounted: boolean;
}

/** Merge points in an order in which every path meets them. */
export type Schedule = (MergePoint | Loop)[];

/** A switch with this many rows is worth a merge before it. */
const LONG_SWITCH = 5;
/** After these, paths are likely to agree. */
const MANY_TO_ONE = new Set<Value["op"]>(["min", "max", "div", "mod", "pick", "eq", "ne", "lt", "le"]);

export class Graph {
  readonly variables: VariableInfo[];
  readonly entry: Node;
  readonly exit: MergePoint;
  readonly schedule: Schedule = [];
  /** The steps as they were linked, which hold each loop's own. */
  readonly steps: Step[];
  private readonly slicer = new Slicer();
  /** The ids of the loops that had a count. */
  private readonly counted = new Set<number>();
  private readonly labels = new Map<number, Node>();
  private readonly thresholds: (variable: Variable) => number[] | undefined;
  private ended: Node;
  /** The variables in the steps that are linked already, and so come later. */
  private readonly mentioned = new Set<Variable>();

  /**
   * Runs `steps`, then `after` (also for a soul that ends), and keeps the `results`. Those of them that are `summed` are
   * only ever added to. Paths merge whatever they have added to those, and carry the sum.
   */
  constructor(
    steps: Step[],
    after: Step[],
    variables: readonly VariableInfo[],
    results: Variable[],
    readonly summed: Variable[] = [],
    private readonly symmetry = NO_SYMMETRY,
  ) {
    this.variables = [...variables];
    this.ended = this.exit = this.mergePoint(liveSet(results));
    this.exit.symmetry = this.symmetryOver(this.exit.live, symmetry);
    const closing = this.slicer.slice(after, liveSet(results));
    const main = this.slicer.slice(
      rewrite(foldDeals(steps, this.variables), (step) => this.withCounter(step)),
      closing.live,
      closing.live,
    );
    this.steps = main.steps;
    this.thresholds = thresholdsOf([...main.steps, ...closing.steps], results);
    this.ended = this.link(closing.steps, this.exit, this.schedule);
    // Totals are kept alike for all peers.
    this.mentioned.clear();
    this.entry = this.link(main.steps, this.ended, this.schedule);
    this.schedule.reverse();
  }

  private mergePoint(live: Live, next?: Node, roll?: Roll): MergePoint {
    const variables = membersOf(live & ~liveSet(this.summed));
    return {
      kind: "merge",
      live: variables,
      waiting: new Tuples(variables.length),
      chances: [],
      sums: this.summed.map(() => []),
      roll,
      decision: undefined,
      thresholds: undefined,
      symmetry: this.symmetrySoFar(variables),
      number: 0,
      isHead: false,
      next,
    };
  }

  private symmetryOver(live: Variable[], whole: Symmetry): Symmetry | undefined {
    const kept = new Set(live);
    const symmetry = restricted(whole, (variable) => kept.has(variable));
    return symmetry.peers.length + symmetry.moot.length > 0 ? symmetry : undefined;
  }

  private symmetrySoFar(live: Variable[]): Symmetry | undefined {
    if (this.symmetry === NO_SYMMETRY) return undefined;
    const isState = (variable: Variable) => this.variables[variable]!.origin === "state";
    return this.symmetryOver(
      live,
      amongFinished(this.symmetry, (variable) => !this.mentioned.has(variable), isState),
    );
  }

  /** A party's only `end` is its last step, which asks the same of every seat. */
  private noteMentions(step: Step): void {
    const isPartysEnd = step.do === "if" && step.yes[0]?.do === "end" && periodOf(this.variables).isParty;
    if (this.symmetry === NO_SYMMETRY || isPartysEnd) return;
    for (const variable of [...readsOf([step]), ...writesOf([step])]) this.mentioned.add(variable);
  }

  /** A counted loop's count is part of the state, so it gets a variable. */
  private withCounter(step: Step): Step[] {
    if (step.do !== "loop" || !step.times) return [step];
    this.counted.add(step.id);
    return withCountdown(step, this.variables);
  }

  /** Links backwards, so `schedule` is filled last merge point first. */
  private link(steps: Step[], next: Node, schedule: Schedule): Node {
    return steps.reduceRight((after, step) => this.linkStep(step, after, schedule), next);
  }

  private linkStep(step: Step, next: Node, schedule: Schedule): Node {
    if (step.do !== "block") this.noteMentions(step);
    const stop = (then: Node, roll?: Roll, live = this.slicer.liveBefore.get(step)!) =>
      schedule[schedule.push(this.mergePoint(live, then, roll)) - 1] as MergePoint;
    switch (step.do) {
      case "set": {
        const live = this.slicer.liveAfter.get(step)!;
        const forgets = (this.slicer.liveBefore.get(step)! & ~live) !== 0n;
        const merges = forgets && next.kind !== "merge" && somePart(step.value, ({ op }) => MANY_TO_ONE.has(op));
        return {
          kind: "set",
          variable: step.variable,
          value: evaluator(step.value),
          next: merges ? stop(next, undefined, live) : next,
        };
      }
      case "roll":
      case "dice":
      case "draw":
      case "share":
        return Object.assign(stop(next, step), { thresholds: this.thresholds(step.variable) });
      case "deal":
        throw new Error("A deal step was not folded.");
      case "choose":
        return Object.assign(stop(next), { decision: step });
      case "lookup": {
        const keys = step.keys.map(evaluator);
        const value: Evaluator = (frame) =>
          lookUp(
            step.table,
            keys.map((key) => key(frame)),
          );
        return { kind: "set", variable: step.variable, value, next };
      }
      case "if":
        return {
          kind: "if",
          test: evaluator(step.test),
          yes: this.link(step.yes, next, schedule),
          no: this.link(step.no, next, schedule),
        };
      case "switch": {
        const rows = step.cases.flatMap(({ ranges, body }) => {
          const first = this.link(body, next, schedule);
          return ranges.map((range) => ({ range, next: first }));
        });
        rows.sort((a, b) => a.range[0] - b.range[0]);
        const node: Node = {
          kind: "switch",
          subject: evaluator(step.subject),
          rows,
          otherwise: this.link(step.otherwise, next, schedule),
        };
        return rows.length >= LONG_SWITCH ? stop(node) : node;
      }
      case "loop": {
        const [head, body] = [this.mergePoint(this.slicer.liveBefore.get(step)!), [] as Schedule];
        head.isHead = true;
        head.next = this.link(step.body, head, body);
        schedule.push({
          kind: "loop",
          head,
          body: body.toReversed(),
          step,
          isCounted: this.counted.has(step.id),
        });
        return head;
      }
      case "block":
        this.labels.set(step.label, next);
        return this.link(step.body, next, schedule);
      case "leave":
        return this.labels.get(step.label)!;
      case "end":
        return { kind: "set", variable: FATE, value: () => step.fate, next: this.ended };
      case "fail":
        return { kind: "fail", step };
      case "count":
      case "note":
        return next;
    }
  }
}

/** Where a switch goes for this subject. */
export function rowFor({ rows, otherwise }: Node & { kind: "switch" }, subject: number): Node {
  for (let low = 0, high = rows.length - 1; low <= high;) {
    const middle = (low + high) >> 1;
    const { range, next } = rows[middle]!;
    if (subject < range[0]) high = middle - 1;
    else if (subject > range[1]) low = middle + 1;
    else return next;
  }
  return otherwise;
}
