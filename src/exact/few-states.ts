import { ONE, set, ZERO } from "../program/build.js";
import type { RangeEnv } from "../program/passes/range-env.js";
import { addVariable, END_LABEL, type Step, type Variable, type VariableInfo } from "../program/program.js";
import { escapesOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { Budget, unlessTooBig } from "./budget.js";
import { BUDGETS } from "./costs.js";
import { Graph } from "./graph.js";
import { contextFor, Propagator } from "./propagator.js";
import { DOUBLES } from "./weights.js";

// Proves how soon a loop stops when few states decide that. One turn is solved from each, which gives the chance of still
// going after k turns from the worst of them. If that is ρ, then after n k turns it is at most ρ^n.

const MOST_STATES = 500;
const MOST_TURNS = 2_000;
/** Covers rounding, and what is cut from the dice. */
const MARGIN = 1e-9;

/** Every combination of the variables' values, if they are few. */
function statesOf(variables: Variable[], head: RangeEnv): number[][] | undefined {
  let states: number[][] = [[]];
  for (const variable of variables) {
    const [low, high] = head.get(variable) ?? [0, 0];
    if (states.length * (high - low + 1) > MOST_STATES) return undefined;
    states = states.flatMap((state) => upTo(high - low + 1).map((offset) => [...state, low + offset]));
  }
  return states;
}

/** For each state, those that one turn leads to if the loop goes on. */
function movesOf(turn: Step[], live: Variable[], states: number[][], known: readonly VariableInfo[], budget: Budget) {
  const variables = [...known];
  const goesOn = addVariable(variables);
  const labels = escapesOf(turn).filter((label) => label !== END_LABEL);
  const whole = labels.reduce((body, label): Step[] => [{ do: "block", label, body }], [...turn, set(goesOn, ONE)]);
  const graph = new Graph([set(goesOn, ZERO), ...whole], [], variables, [...live, goesOn]);
  // A fault stops the loop too.
  const propagator = new Propagator(
    graph,
    contextFor(DOUBLES, budget, () => 1),
  );
  const numbers = new Map(states.map((state, number) => [state.join(), number]));
  const results = graph.exit.live;
  return states.map((state) => {
    const { rows, chances } = propagator.propagate(live, state);
    return chances.flatMap((chance, row) => {
      const valueOf = (variable: Variable) => rows[row * results.length + results.indexOf(variable)];
      return valueOf(goesOn) === 1 ? [{ to: numbers.get(live.map(valueOf).join()), chance }] : [];
    });
  });
}

/**
 * The turns after which a loop goes on with a chance below e^-`logDoubt`, or `Infinity` if that cannot be shown. `live` are the
 * variables that a `turn` needs, and `head` has their ranges.
 */
export function turnsAmongFew(
  turn: Step[],
  live: Variable[],
  head: RangeEnv,
  variables: readonly VariableInfo[],
  logDoubt: number,
): number {
  const states = statesOf(live, head);
  const budget = new Budget(BUDGETS.oneRoll);
  let best = Infinity;
  unlessTooBig(() => {
    const moves = states && movesOf(turn, live, states, variables, budget);
    if (!moves || moves.flat().some(({ to }) => to === undefined)) return;
    const size = moves.flat().length;
    let going = moves.map(() => 1);
    for (let turns = 1; turns <= Math.min(best, MOST_TURNS); turns++) {
      budget.spend(1 + size);
      const later = going;
      going = moves.map((some) => some.reduce((total, { to, chance }) => total + chance * later[to!]!, 0));
      const worst = Math.max(...going) + turns * MARGIN;
      if (worst < 1) best = Math.min(best, turns * Math.ceil(logDoubt / -Math.log(worst)));
      if (worst < 1e-4) break;
    }
  });
  return best;
}
