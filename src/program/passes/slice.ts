import { FATE, type Program, type Step, type Value, type Variable } from "../program.js";
import { canFault, operandsOf, valuesOf } from "../walk.js";

/** A set of variables, one bit each. */
export type Live = bigint;
export const bit = (variable: Variable): Live => 1n << BigInt(variable);
export const liveSet = (variables: Iterable<Variable>): Live =>
  [...variables].reduce((live, variable) => live | bit(variable), 0n);

export function membersOf(live: Live): Variable[] {
  const digits = live.toString(2);
  const members: Variable[] = [];
  for (let at = digits.lastIndexOf("1"); at >= 0; at = at > 0 ? digits.lastIndexOf("1", at - 1) : -1)
    members.push(digits.length - 1 - at);
  return members;
}

function readBy(value: Value): Live {
  return value.op === "read"
    ? bit(value.variable)
    : operandsOf(value).reduce((live, operand) => live | readBy(operand), 0n);
}

interface Sliced<F> {
  steps: Step<F>[];
  live: Live;
}

/** Backward liveness that drops each step which can neither fault nor change a live variable. */
export class Slicer<F = unknown> {
  /** What is live before and after each step that was kept. */
  readonly liveAfter = new Map<Step, Live>();
  readonly liveBefore = new Map<Step, Live>();
  private readonly atLabel = new Map<number, Live>();
  /** What a loop's head was last found to need, so that nested loops are not solved afresh each time. */
  private readonly atLoop = new Map<Step, Live>();
  private atEnd = 0n;

  /** `atEnd` is what is live for a soul that ends within `steps`. */
  slice(steps: Step<F>[], live: Live, atEnd = 0n): Sliced<F> {
    this.atEnd = atEnd & ~bit(FATE);
    return this.list(steps, live, []);
  }

  /** Keeps what decides, over any number of turns of `body`, whether a soul leaves it. */
  sliceTurn(body: Step<F>[]): Sliced<F> {
    for (let head = 0n; ;) {
      const { steps, live } = this.slice(body, head);
      if ((head | live) === head) return { steps, live: head };
      head |= live;
    }
  }

  /** `closing` holds the blocks that have nothing left to do, so that leaving them is the same as going on. */
  private list(steps: Step<F>[], after: Live, closing: number[]): Sliced<F> {
    const kept: Step<F>[] = [];
    let live = after;
    for (let index = steps.length - 1; index >= 0; index--) {
      const original = steps[index]!;
      const result = this.step(original, live, kept.length > 0 ? [] : closing);
      if (!result) continue;
      this.liveAfter.set(result.step, live);
      live = valuesOf(result.step).reduce((all, value) => all | readBy(value), result.live);
      this.liveBefore.set(result.step, live);
      kept.push(result.step);
    }
    return { steps: kept.toReversed(), live };
  }

  private step(step: Step<F>, live: Live, closing: number[]): { step: Step<F>; live: Live } | undefined {
    const unlessIdle = (sliced: Step<F>, bodies: Sliced<F>[]) =>
      bodies.some(({ steps }) => steps.length > 0) || valuesOf(step).some(canFault)
        ? { step: sliced, live: bodies.reduce((all, body) => all | body.live, 0n) }
        : undefined;
    switch (step.do) {
      case "set":
      case "roll":
      case "dice":
      case "draw":
      case "deal":
      case "share":
      case "choose":
      case "lookup": {
        const written = step.do === "deal" ? liveSet(step.counts) : bit(step.variable);
        return live & written || valuesOf(step).some(canFault) ? { step, live: live & ~written } : undefined;
      }
      case "if": {
        const [yes, no] = [this.list(step.yes, live, closing), this.list(step.no, live, closing)];
        return unlessIdle({ ...step, yes: yes.steps, no: no.steps }, [yes, no]);
      }
      case "switch": {
        const bodies = step.cases.map(({ body }) => this.list(body, live, closing));
        const otherwise = this.list(step.otherwise, live, closing);
        const cases = step.cases
          .map(({ ranges }, index) => ({ ranges, body: bodies[index]!.steps }))
          .filter(({ body }) => body.length + otherwise.steps.length > 0);
        const isComplete = step.isComplete === true && cases.length === step.cases.length;
        return unlessIdle(
          { ...step, cases, otherwise: otherwise.steps, isComplete },
          step.isComplete ? bodies : [...bodies, otherwise],
        );
      }
      case "loop":
        for (let head = (this.atLoop.get(step) ?? 0n) | (step.times ? live : 0n); ;) {
          const body = this.list(step.body, head, []);
          const sliced = { ...step, body: body.steps };
          this.atLoop.set(step, head);
          // A loop without a count is kept even when idle, since it may be endless.
          if ((head | body.live) === head)
            return step.times ? unlessIdle(sliced, [{ ...body, live: head }]) : { step: sliced, live: head };
          head |= body.live;
        }
      case "block": {
        this.atLabel.set(step.label, live);
        const body = this.list(step.body, live, [...closing, step.label]);
        return unlessIdle({ ...step, body: body.steps }, [body]);
      }
      case "leave":
        return closing.includes(step.label) ? undefined : { step, live: this.atLabel.get(step.label) ?? 0n };
      case "end":
        return { step, live: this.atEnd };
      case "fail":
        return { step, live: 0n };
      case "count":
        return { step, live };
      case "note":
        return undefined;
    }
  }
}

export interface Slice<F> {
  program: Program<F>;
  /** What one life needs from the one before. */
  carried: Live;
  /** What is live around each step that was kept. */
  slicer: Pick<Slicer, "liveBefore" | "liveAfter">;
}

/** Keeps what bears on the fates, the counts, any fault, and the `watched` variables as they stand after each life. With `isOnce`, there is only one. */
export function slice<F>(program: Program<F>, watched: Live = 0n, isOnce = false): Slice<F> {
  const slicer = new Slicer<F>();
  for (let carried = 0n; ;) {
    const after = slicer.slice(program.after, watched | carried);
    const life = slicer.slice(program.life, after.live, after.live);
    if (isOnce) carried = life.live;
    if ((carried | life.live) === carried) {
      const setup = slicer.slice(program.setup, watched | carried);
      return {
        program: { variables: program.variables, setup: setup.steps, life: life.steps, after: after.steps },
        carried,
        slicer,
      };
    }
    carried |= life.live;
  }
}
