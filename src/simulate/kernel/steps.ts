import { LIMITS } from "../../language/limits.js";
import { unreachable } from "../../language/unreachable.js";
import { joinedRanges } from "../../program/passes/ranges.js";
import {
  type Bounded,
  type Case,
  END_LABEL,
  FATE,
  type Fault,
  type Range,
  type Step,
  type StepOf,
  type Value,
  type Variable,
} from "../../program/program.js";
import { escapesOf, someStep, writesOf } from "../../program/walk.js";
import { get, increase } from "./code.js";
import type { Pending } from "./counters.js";
import { rollNow } from "./dice.js";
import { ALL, type Lanes, NONE, type Vector } from "./lanes.js";
import type { ListAccess } from "./list-access.js";
import { asItemRead, asItemWrite, type Indexing } from "./lists.js";
import type { Liveness } from "./liveness.js";
import { asLookup, lookUp } from "./lookup.js";
import { countTurn, emitQueued } from "./queued-steps.js";
import { FLAT_CASES, hintsOf } from "./shape.js";
import type { Raised, Sweep } from "./sweep.js";
import { readTable } from "./table.js";
import { type Context, emitValue } from "./values.js";

export interface Surroundings {
  sweep: Sweep;
  homes: Map<Variable, number>;
  liveness: Liveness;
  lists: ListAccess | undefined;
  count(counts: Pending[]): void;
  /** Within a loop that has a queue: where the turns of the loops in it are counted. */
  turnsAt?: number | undefined;
}

const MOST_RAISED = 4;
const ONE: Value<Bounded> = { op: "const", value: 1, range: [1, 1] };

/** Turns steps into vector code. Every lane runs every step; `mask` says which lanes it counts for. */
export class StepEmitter implements Context {
  readonly lanes: Lanes;
  readonly values = new Map<Variable, Vector>();
  /** The lanes that have left to each label, or ended. */
  readonly left = new Map<number, Vector>([[END_LABEL, NONE]]);
  private readonly beforeEnds = new Map<string, Vector>();
  private readonly raised: Raised[] = [];
  private counts: Pending[] = [];
  private depth = -1;
  /** Within a loop or a branch that may be skipped. */
  private detours = 0;
  private nestedTurns: string | undefined;

  /** The lanes that the function runs for. */
  readonly present: Vector;
  /** While one item of a list is worked on: the variable that stands for it, and its value. */
  private item: { variable: Variable; vector: () => Vector } | undefined;

  constructor(
    readonly around: Surroundings,
    private mask: Vector,
  ) {
    this.lanes = around.sweep.lanes;
    this.present = mask;
  }

  /** An emitter for another function. */
  another(around: Surroundings, present: Vector): StepEmitter {
    return new StepEmitter(around, present);
  }

  /** Faults are tested together, at the latest before a loop could run on the nonsense that follows one. */
  raise(fault: Fault, mask: Vector, values: Vector[]): void {
    if (mask !== NONE) this.raised.push({ fault, mask, values });
    if (this.raised.length >= MOST_RAISED) this.testFaults();
  }

  testFaults(): void {
    if (this.raised.length > 0) this.around.sweep.raise(this.raised.splice(0));
  }

  private listWith(variable: Variable): ListAccess | undefined {
    return this.around.lists?.state.items.has(variable) ? this.around.lists : undefined;
  }

  private itemNumber({ index, first, shift }: Indexing): Vector {
    return this.lanes.subtract(this.value(index), this.lanes.constant(first - shift));
  }

  itemIn(value: Value<Bounded>): Vector | undefined {
    const { lists } = this.around;
    const indexing = lists && asItemRead(value);
    if (!indexing || !lists.holds(indexing)) return undefined;
    // The first and last leaves of a tree take any index beyond them.
    const [low] = indexing.index.range;
    const number = this.itemNumber(indexing);
    return lists.read(indexing, low + indexing.shift < indexing.first ? this.lanes.op("max_s", number, NONE) : number);
  }

  read(variable: Variable): Vector {
    if (variable === this.item?.variable) return this.item.vector();
    const list = this.listWith(variable);
    if (list) return list.read({ first: variable, last: variable }, NONE);
    const vector = this.values.get(variable) ?? NONE;
    return variable === FATE && !vector.isMask ? { ...vector, truth: this.left.get(END_LABEL)! } : vector;
  }

  /** Runs one life and what follows it. Gives the lanes that are still alive. */
  emit(life: Step<Bounded>[], after: Step<Bounded>[]): Vector {
    const { lanes, mask } = this;
    this.depth = 0;
    this.list(life, mask);
    this.list(after, mask);
    this.testFaults();
    this.around.count(this.counts);
    return lanes.and(mask, lanes.not(this.left.get(END_LABEL)!));
  }

  private value(value: Value<Bounded>): Vector {
    return emitValue(this, value, this.mask);
  }

  list(steps: Step<Bounded>[], mask: Vector): void {
    if (steps.length === 0) return;
    const outer = this.mask;
    this.mask = mask;
    this.depth++;
    for (const step of steps) if (this.mask !== NONE) this.step(step);
    this.depth--;
    this.mask = outer;
  }

  without(mask: Vector, escapes: number[]): Vector {
    return escapes.reduce((rest, label) => {
      // Lanes only ever join the ended, so one step from the first mask is enough. Equal masks then have equal code.
      const whole = (label === END_LABEL && this.beforeEnds.get(rest.code)) || rest;
      const result = this.lanes.and(whole, this.lanes.not(this.left.get(label)!));
      if (label === END_LABEL && result.constant === undefined) this.beforeEnds.set(result.code, whole);
      return result;
    }, mask);
  }

  /** In its own list, no idle lane will read a variable again, so it can be overwritten whole. */
  private isAtHome(variable: Variable): boolean {
    return !this.values.has(variable) || this.around.homes.get(variable) === this.depth || this.mask === this.present;
  }

  private write(variable: Variable, given: Vector): void {
    const list = this.listWith(variable);
    if (list) return list.write({ first: variable, last: variable }, NONE, this.mask, given);
    const vector = given.isInPlace ? { code: this.lanes.code.copy(given.code) } : given;
    this.values.set(
      variable,
      this.isAtHome(variable) ? vector : this.lanes.select(this.mask, vector, this.read(variable)),
    );
  }

  private step(step: Step<Bounded>): void {
    const { lanes, mask } = this;
    switch (step.do) {
      case "set":
        return this.set(step);
      case "roll":
        return this.write(step.variable, this.roll(step.count, this.value(step.faces), mask));
      case "lookup":
        return this.write(
          step.variable,
          readTable(
            lanes,
            step.table,
            step.keys.map((key) => this.value(key)),
          ),
        );
      case "if": {
        const test = lanes.mask(this.value(step.test));
        this.list(step.yes, lanes.and(mask, test));
        this.list(step.no, lanes.and(mask, lanes.not(test)));
        break;
      }
      case "switch":
        this.switch(step);
        break;
      case "loop":
        if (hintsOf(step).way === "queued" && this.detours === 0) emitQueued(this, step, mask);
        else this.loop(step);
        break;
      case "block":
        this.left.set(step.label, NONE);
        if (hintsOf(step).way === "queued" && this.detours === 0) emitQueued(this, step, mask);
        else if (hintsOf(step).way) this.skippable(step.body, mask, () => this.list(step.body, mask));
        else this.list(step.body, mask);
        break;
      case "end": {
        const before = this.read(FATE);
        const cases = before === NONE ? new Map<number, Vector>() : before.cases && new Map(before.cases);
        cases?.set(step.fate, lanes.or(cases.get(step.fate) ?? NONE, mask));
        const { code } = lanes.number(lanes.add(before, lanes.select(mask, lanes.constant(step.fate), NONE)));
        this.values.set(FATE, { code, ...(cases && { cases }) });
        return this.leave(END_LABEL);
      }
      case "leave":
        return this.leave(step.label);
      case "fail":
        return this.raise(
          step.fault,
          mask,
          step.values.map((value) => this.value(value)),
        );
      case "count": {
        const counted = lanes.and(mask, lanes.mask(this.value(step.when)));
        const values = step.values.map((value) => emitValue(this, value, counted));
        this.counts.push({
          counter: step.counter,
          mask: counted,
          values,
          ranges: hintsOf(step).windows ?? step.values.map(({ range }) => range),
          hasWindows: hintsOf(step).windows !== undefined,
        });
        return;
      }
      case "dice":
      case "draw":
      case "deal":
      case "share":
      case "choose":
      case "note":
        throw new Error(`A ${step.do} step reached the kernel.`);
      default:
        return unreachable(step);
    }
    this.mask = this.without(mask, escapesOf([step]));
  }

  private leave(label: number): void {
    this.left.set(label, this.lanes.or(this.left.get(label)!, this.mask));
    this.mask = NONE;
  }

  private set({ variable, value }: StepOf<"set", Bounded>): void {
    const { lanes } = this;
    const nudges =
      (value.op === "add" || value.op === "sub") &&
      !value.fault &&
      value.a.op === "read" &&
      value.a.variable === variable;
    if (!nudges || this.isAtHome(variable) || this.listWith(variable)) return this.write(variable, this.value(value));
    const amount = lanes.select(this.mask, this.value(value.b), NONE);
    this.values.set(
      variable,
      value.op === "add" ? lanes.add(this.read(variable), amount) : lanes.subtract(this.read(variable), amount),
    );
  }

  private roll(count: Value<Bounded>, faces: Vector, mask: Vector): Vector {
    const isFixed = count.op === "const" && faces.constant !== undefined && this.detours === 0;
    const ahead = isFixed ? this.around.sweep.rolledAhead(count.value, faces.constant!) : undefined;
    if (ahead) return ahead;
    const dice = this.value(count);
    if (count.op !== "const") this.testFaults();
    return rollNow(this.lanes, this.around.sweep.generator, dice, count.range[1], faces, mask);
  }

  private skippable(steps: Step<Bounded>[], mask: Vector, body: () => void): void {
    const crossing = this.crossing(steps);
    this.lanes.code.if(this.lanes.any(mask), () => {
      this.detour(body);
      crossing.save();
    });
    crossing.restore();
  }

  private detour(body: () => void): void {
    const outer = this.counts;
    this.counts = [];
    this.detours++;
    this.around.lists?.forget();
    body();
    this.around.lists?.forget();
    this.testFaults();
    this.detours--;
    this.around.count(this.counts);
    this.counts = outer;
  }

  /** Locals that carry what `steps` change across a real jump. */
  private crossing(steps: Step<Bounded>[]) {
    const { lanes } = this;
    this.testFaults();
    const escapes = escapesOf(steps);
    const outlives = (variable: Variable) =>
      (this.around.homes.get(variable) ?? 0) <= this.depth && !this.listWith(variable);
    const variables = [...writesOf(steps)].filter(outlives).concat(escapes.includes(END_LABEL) ? [FATE] : []);
    const places = [
      ...variables.map((key) => ({ key, map: this.values, isMask: false, now: () => lanes.number(this.read(key)) })),
      ...escapes.map((key) => ({ key, map: this.left, isMask: true, now: () => this.left.get(key)! })),
    ].map((place) => ({ ...place, local: lanes.code.copy(place.now().code) }));
    return {
      save: () => places.forEach(({ local, now }) => lanes.code.assign(local, now().code)),
      restore: () =>
        places.forEach(({ key, map, isMask, local }) => map.set(key, { code: lanes.code.copy(local), isMask })),
    };
  }

  /** Whether the switch writes an item of a list that stays in place. If so, that is done. */
  private writesItem(step: StepOf<"switch", Bounded>): boolean {
    const { lists } = this.around;
    const writing = lists && asItemWrite(step);
    if (!writing || !lists.holds(writing)) return false;
    const number = this.itemNumber(writing);
    this.item = { variable: writing.first, vector: () => lists.read(writing, number) };
    const value = this.value(writing.step.value);
    this.item = undefined;
    lists.write(writing, number, this.mask, value);
    return true;
  }

  private switch(step: StepOf<"switch", Bounded>): void {
    const { lanes, mask } = this;
    if (this.writesItem(step)) return;
    const subject = this.value(step.subject);
    const known = step.subject.range;
    const isIn = (ranges: Range[]) =>
      joinedRanges(ranges).reduce((all, range) => lanes.or(all, lanes.within(subject, range, known)), NONE);
    const covered = step.isComplete ? ALL : isIn(step.cases.flatMap(({ ranges }) => ranges));
    const lookup = this.around.sweep.shop.passes.lookups ? asLookup(step) : undefined;
    const emitCases = (cases: Case<Bounded>[]): void => {
      if (cases.length <= FLAT_CASES)
        return cases.forEach(({ ranges, body }) => this.list(body, lanes.and(mask, isIn(ranges))));
      for (const half of [cases.slice(0, cases.length >> 1), cases.slice(cases.length >> 1)]) {
        const ranges = joinedRanges(half.flatMap((one) => one.ranges));
        const near = lanes.and(mask, isIn([[ranges[0]![0], ranges.at(-1)![1]]]));
        this.skippable(
          half.flatMap(({ body }) => body),
          near,
          () => emitCases(half),
        );
      }
    };
    if (lookup) {
      const number = lookUp(lanes, lookup, subject, known);
      this.mask = lanes.and(mask, covered);
      this.depth++;
      this.write(lookup.variable, lookup.isDie ? this.roll(ONE, number, this.mask) : number);
      this.depth--;
    } else emitCases(step.cases.filter(({ body }) => body.length > 0));
    this.list(step.otherwise, lanes.and(mask, lanes.not(covered)));
  }

  private loop({ times, body, fault }: StepOf<"loop", Bounded>): void {
    const { lanes, mask } = this;
    const { code } = lanes;
    const isOutermost = !this.nestedTurns && someStep(body, (step) => step.do === "loop");
    if (isOutermost) code.do(`(local.set ${(this.nestedTurns = code.scalar())} (i32.const 0))`);
    const turn = code.scalar();
    code.do(`(local.set ${turn} (i32.const 0))`);
    const remaining = code.copy(lanes.number(this.value(times ?? ONE)).code);
    const crossing = this.crossing(body);
    code.loop(() => {
      crossing.restore();
      const left = { code: code.copy(remaining) };
      const due = times ? lanes.and(mask, lanes.compare("lt_s", NONE, left)) : mask;
      const going = this.without(due, escapesOf(body));
      code.do(`(br_if 1 (i32.eqz ${lanes.any(going)}))`);
      if (!times) this.limit(turn, LIMITS.loopTurns + 1, fault, going);
      if (this.nestedTurns) this.limit(this.nestedTurns, LIMITS.nestedTurns, fault, going);
      if (this.around.turnsAt !== undefined) countTurn(this.around.sweep, this.around.turnsAt, fault, going);
      this.detour(() => this.list(body, going));
      crossing.save();
      if (times) code.assign(remaining, lanes.subtract(left, due).code);
      code.do("(br 0)");
    });
    crossing.restore();
    if (isOutermost) this.nestedTurns = undefined;
  }

  private limit(counter: string, most: number, fault: Fault, mask: Vector): void {
    this.lanes.code.do(`(drop ${increase(counter, 1)})`);
    this.around.sweep.failPast(get(counter), most, fault, mask);
  }
}
