import { binary, pick, read, set } from "../build.js";
import { addVariable, type Step, type StepOf, type Value, type Variable, type VariableInfo } from "../program.js";
import { eachStep, mapStep, operandsOf, someStep, valuesOf, writesOf, writtenBy } from "../walk.js";

// Moves work on values that become known one after another up to the earliest point at which it can be done. Take the
// counts `c6`, `c5` and `c4` of a pool, known in that order, and a later `if c6 + c5 + c4 >= 2`. Then `t = c6 + c5` is worked
// out as soon as `c5` is known, and `u = t + c4 >= 2` as soon as `c4` is. Each count is dead at once, so the solver's paths
// merge on the running sum. What is moved depends only on what was live anyway, so it can never make more states.

/** The stage of what is known before the first. */
const AT_ONCE = -1;
/** The stage of what cannot be moved. */
const LATE = Infinity;

interface Staged {
  value: Value;
  stage: number;
}

export interface Hoisted {
  /** What can be done before the first stage, and then after each. */
  before: Step[];
  stages: Step[][];
  rest: Step[];
}

/** The temporaries and locals that only one of these steps assigns, so that the assignment can be moved up. */
export function assignedOnce(steps: Step[], variables: readonly VariableInfo[]): Set<Variable> {
  const times = new Map<Variable, number>();
  eachStep(steps, (step) => writtenBy(step).forEach((variable) => times.set(variable, (times.get(variable) ?? 0) + 1)));
  const isOwn = (variable: Variable) => ["temporary", "local"].includes(variables[variable]!.origin);
  return new Set([...times.keys()].filter((variable) => times.get(variable) === 1 && isOwn(variable)));
}

class Hoister {
  readonly before: Step[] = [];
  readonly stages: Step[][];
  private readonly stageOf = new Map<Variable, number>();
  /** A strategy is looked up by the variables of the rules, so nothing is moved up past a decision. */
  private isPastDecision = false;

  constructor(
    known: Variable[][],
    private readonly movable: ReadonlySet<Variable>,
    private readonly variables: VariableInfo[],
  ) {
    this.stages = known.map(() => []);
    known.forEach((some, stage) => some.forEach((variable) => this.stageOf.set(variable, stage)));
  }

  list(steps: Step[]): Step[] {
    return steps.flatMap((step) => this.step(step));
  }

  private step(step: Step): Step[] {
    this.isPastDecision ||=
      step.do === "choose" || (step.do === "loop" && someStep(step.body, (one) => one.do === "choose"));
    if (this.isPastDecision) return [step];
    if (step.do === "set") return this.set(step);
    if (step.do === "loop") for (const variable of writesOf(step.body)) this.stageOf.set(variable, LATE);
    // A step's own values come before its bodies, in whatever order `mapStep` takes them.
    const values = new Map(valuesOf(step).map((value) => [value, this.spilt(this.staged(value), LATE)]));
    const moved = mapStep(
      step,
      (value) => values.get(value)!,
      (body) => this.list(body),
    );
    for (const variable of writtenBy(step)) this.stageOf.set(variable, LATE);
    return moved;
  }

  private set({ variable, value }: StepOf<"set">): Step[] {
    const staged = this.staged(value);
    const moves = staged.stage !== LATE && this.movable.has(variable);
    this.stageOf.set(variable, moves ? staged.stage : LATE);
    if (!moves) return [set(variable, this.spilt(staged, LATE))];
    (this.stages[staged.stage] ?? this.before).push(set(variable, staged.value));
    return [];
  }

  private staged(value: Value): Staged {
    if (value.op === "const") return { value, stage: AT_ONCE };
    if (value.op === "read") return { value, stage: this.stageOf.get(value.variable) ?? AT_ONCE };
    const operands = operandsOf(value).map((operand) => this.staged(operand));
    const stage = "fault" in value && value.fault ? LATE : Math.max(...operands.map((operand) => operand.stage));
    const [first, second, third] = operands.map((operand) => this.spilt(operand, stage)) as [Value, Value, Value];
    return {
      value: value.op === "pick" ? pick(first, second, third) : binary(value.op, first, second, value.fault),
      stage,
    };
  }

  /** The value as it is read at a `later` stage: from a new variable, if it can be worked out sooner. */
  private spilt({ value, stage }: Staged, later: number): Value {
    if (stage === AT_ONCE || stage >= later || value.op === "read") return value;
    const variable = addVariable(this.variables);
    this.stages[stage]!.push(set(variable, value));
    return read(variable);
  }
}

/** Takes out of `steps` what can be done as soon as each group of the `known` variables is. Adds to `variables`. */
export function hoist(
  steps: Step[],
  known: Variable[][],
  movable: ReadonlySet<Variable>,
  variables: VariableInfo[],
): Hoisted {
  const hoister = new Hoister(known, movable, variables);
  const rest = hoister.list(steps);
  return { before: hoister.before, stages: hoister.stages, rest };
}
