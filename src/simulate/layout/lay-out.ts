import { sum } from "simple-statistics";
import { binary, constant, not, ONE, read, set, when } from "../../program/build.js";
import type { Slice } from "../../program/passes/slice.js";
import {
  addVariable,
  type Bounded,
  type Program,
  type Step,
  type StepOf,
  type Value,
  type VariableInfo,
} from "../../program/program.js";
import { mapStep } from "../../program/walk.js";
import { upTo } from "../../text/lists.js";
import { Liveness } from "../kernel/liveness.js";
import { type Hints, withHints } from "../kernel/shape.js";
import { Estimator, hasFlatCases, isOneStroke, type Setting } from "./estimate.js";
import type { Profile } from "./profile.js";
import { inWindows } from "./windows.js";

/** Rewrites steps so that each branch and loop is run in the way that is estimated to be cheapest. */
class Planner {
  /** Whether any step was added whose values have no ranges yet. */
  hasNewValues = false;
  /** For the loops that had a count, by their new ids: the most turns. */
  readonly turnLimits = new Map<number, number>();

  constructor(
    private readonly profile: Profile | undefined,
    private readonly estimator: Estimator,
    private readonly variables: VariableInfo[],
  ) {}

  list(steps: Step[], setting: Setting): Step[] {
    return steps.flatMap((step) => {
      if (step.do === "loop") return this.loop(step, setting);
      if (step.do === "count") return this.count(step);
      const isWhole = step.do === "block" || isOneStroke(step);
      const inBranch = { ...setting, mayQueue: setting.mayQueue && hasFlatCases(step) };
      const body = (inner: Step[]) => (isWhole ? this.list(inner, setting) : this.branch(inner, step, inBranch));
      return mapStep(step, (value) => value, body);
    });
  }

  private block(body: Step[], hints: Hints): Step {
    return withHints({ do: "block", label: addVariable(this.variables), body }, hints);
  }

  private branch(body: Step[], owner: Step, setting: Setting): Step[] {
    if (body.length === 0) return [];
    const { estimator } = this;
    const { way } = estimator.branchChoice(body, owner, setting);
    if (!way) return this.list(body, setting);
    const share = estimator.entries(body) / setting.slots;
    const slots = setting.slots * (way === "queued" ? share : estimator.anyLane(share));
    return [this.block(this.list(body, { slots, mayQueue: way === "queued" }), { way, share })];
  }

  private loop(loop: StepOf<"loop">, setting: Setting): Step[] {
    const { estimator } = this;
    const { way, peeled = 0 } = estimator.loopChoice(loop, setting);
    const shares = estimator.sharesOf(loop, setting.slots);
    const later = shares.slice(peeled);
    const hints = way ? { way, share: later[0] ?? 0 } : {};
    // The profile adds up all the turns, so the lanes of each are scaled to match.
    const bodyAt = (share: number, mayQueue: boolean) =>
      this.list(loop.body, { slots: estimator.entries(loop.body) / Math.min(1, share), mayQueue });
    const laterShare = Math.max(
      1 / estimator.lanes,
      sum(later) / Math.max(1, sum(later.map((share) => estimator.anyLane(share)))),
    );
    const rest = { ...loop, body: way ? bodyAt(1, true) : bodyAt(laterShare, false) };
    if (peeled === 0 && (!way || !loop.times)) return [withHints(rest, hints)];

    this.hasNewValues = true;
    const turns = upTo(peeled).map((turn) => bodyAt(shares[turn]!, true));
    if (!loop.times) return [...turns.flat(), withHints(rest, hints)];
    const count = addVariable(this.variables);
    const isDue = (turn: number) => binary("lt", constant(turn), read(count));
    const first = [set(count, loop.times), ...turns.flatMap((body, turn) => when(isDue(turn), body))];
    if (!way)
      return [...first, ...when(isDue(peeled), [{ ...rest, times: binary("sub", read(count), constant(peeled)) }])];
    const label = addVariable(this.variables);
    const countDown = [
      set(count, binary("sub", read(count), ONE)),
      ...when(not(isDue(peeled)), [{ do: "leave", label }]),
    ];
    const queued = withHints({ ...rest, times: undefined, id: label, body: [...rest.body, ...countDown] }, hints);
    this.turnLimits.set(label, (loop.times as Value<Bounded>).range[1] - peeled);
    return [...first, ...when(isDue(peeled), [{ do: "block", label, body: [queued] }])];
  }

  private count(step: StepOf<"count">): Step[] {
    const seen = this.profile?.values.get(step);
    const steps = seen && inWindows(step, seen, (body) => this.block(body, { way: "skipped" }));
    this.hasNewValues ||= steps !== undefined;
    return steps ?? [{ ...step }];
  }
}

export interface LaidOut {
  program: Program;
  /** If it must be bounded again: the most turns of the loops that no longer have their count, by id. */
  turnLimits: Map<number, number> | undefined;
}

/** The bounded and sliced program, with the way of each branch and loop. Without a profile, that is guessed and nothing is queued. */
export function layOut({ program, slicer }: Slice<Bounded>, lanes: number, profile: Profile | undefined): LaidOut {
  const variables = [...program.variables];
  const liveness = new Liveness(slicer);
  const plannerBy = (given: Profile | undefined) =>
    new Planner(given, new Estimator(given, liveness, lanes), variables);
  const planner = plannerBy(profile);
  const slots = Math.max(1, ...[program.life, program.after].map((steps) => profile?.entries.get(steps) ?? 0));
  return {
    program: {
      variables,
      setup: plannerBy(undefined).list(program.setup, { slots: 1, mayQueue: false }),
      life: planner.list(program.life, { slots, mayQueue: true }),
      after: planner.list(program.after, { slots, mayQueue: false }),
    },
    turnLimits: planner.hasNewValues ? planner.turnLimits : undefined,
  };
}
