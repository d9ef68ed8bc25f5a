import { COSTS } from "../../exact/costs.js";
import type { SolverContext } from "../../exact/propagator.js";
import type { Product } from "../../exact/race.js";
import type { Group } from "../../exact/snapshot.js";
import { addAt } from "../../exact/weights.js";
import type { LoweredQuestion } from "../../lower/lowered-question.js";
import { Interpreter } from "../../program/interpret.js";
import { assignedOnce, hoist } from "../../program/passes/hoist.js";
import { addVariable, FATE, type Step, type Variable, type VariableInfo } from "../../program/program.js";
import { Tuples } from "../../program/tuples.js";
import { readsOf, sizeOf, writesOf } from "../../program/walk.js";
import type { Observations } from "./sources.js";

/** One of several independent things: its observations, and the variables that they are read into. */
export interface Factor {
  observations: Tuples;
  variables: Variable[];
}

/**
 * A question's view, folded over independent factors as a pool's is over its faces. Only what the rest of the view needs is kept
 * after each, so `members(alive)` comes out as a binomial, and `a + b + c` as a convolution.
 */
export class FoldedView<W> {
  readonly observed: Observations<W>;
  /** What is left of the view, for the observations. */
  readonly view: Step[];
  private readonly factors: Factor[];
  private readonly before: Step[];
  /** For each factor: what is worked out once its variables are known, and what is then still needed. */
  private readonly stages: { steps: Step[]; live: Variable[] }[];
  private readonly interpreter: Interpreter;

  /** `variables` are added to. */
  constructor(
    private readonly query: LoweredQuestion,
    factors: Factor[],
    context: SolverContext<W>,
    variables: VariableInfo[],
  ) {
    // A factor's own fate is not the soul's.
    const unread = addVariable(variables);
    this.factors = factors.map((one) => ({
      ...one,
      variables: one.variables.map((variable) => (variable === FATE ? unread : variable)),
    }));
    const known = factors.map((one) => one.variables.filter((variable) => variable !== FATE));
    const { before, stages, rest } = hoist(query.view, known, assignedOnce(query.view, variables), variables);
    const assigned = new Set([FATE, ...writesOf(before)]);
    this.before = before;
    this.view = rest;
    this.stages = stages.map((steps, stage) => {
      const needed = readsOf([...stages.slice(stage + 1).flat(), ...rest]);
      for (const variable of [...known[stage]!, ...writesOf(steps)]) assigned.add(variable);
      return { steps, live: [...assigned].filter((variable) => needed.has(variable)) };
    });
    const watched = this.stages.at(-1)!.live;
    this.observed = { observations: new Tuples(watched.length), watched, summed: [], context };
    this.interpreter = new Interpreter({ variables, setup: [], life: [], after: [] }, { roll: () => 0 });
  }

  /** With `endedEarlier`, the souls have none of the last life's marks or records. */
  groupsOf({ fate, factors }: Product<W>, endedEarlier = false): Group<W>[] {
    const { interpreter, query } = this;
    const { frame } = interpreter;
    const { weights, budget } = this.observed.context;
    frame[FATE] = fate;
    interpreter.run(this.before);
    let live = [FATE, ...writesOf(this.before)];
    let tuples = new Tuples(live.length);
    let chances: W[] = [];
    chances[tuples.add(frame, live)] = weights.one;
    this.factors.forEach(({ observations, variables }, at) => {
      const [stage, groups] = [this.stages[at]!, factors[at]!];
      const passing = variables.filter((variable) => query.passing.includes(variable));
      const next = at === factors.length - 1 ? this.observed.observations : new Tuples(stage.live.length);
      const nextChances: W[] = [];
      budget.spend(COSTS.fold + tuples.size * groups.length * (COSTS.foldedSeat + COSTS.step * sizeOf(stage.steps)));
      chances.forEach((chance, tuple) => {
        for (const group of groups) {
          tuples.copyTo(tuple, frame, live);
          observations.copyTo(group.observation, frame, variables);
          if (endedEarlier || group.endedEarlier) for (const variable of passing) frame[variable] = 0;
          interpreter.run(stage.steps);
          addAt(weights, nextChances, next.add(frame, stage.live), weights.times(chance, group.chance));
        }
      });
      ({ live } = stage);
      tuples = next;
      chances = nextChances;
    });
    return chances.flatMap((chance, observation) => [{ chance, observation, sums: [], endedEarlier: false }]);
  }
}
