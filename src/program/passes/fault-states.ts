import { read } from "../build.js";
import { MOST_FAULT_STATES, type Program, type Step, type Value, type Variable } from "../program.js";
import { eachPart, mapProgram, rewrite, valuesOf } from "../walk.js";

/** A state, or an item of one, as a message shows it. */
export interface ShownState {
  name: string;
  choices: string[] | undefined;
}

/** Gives each `fail` the states that its values were worked out from, so that its message can show them. */
export function withStatesInFaults(program: Program, states: Map<Variable, ShownState>): Program {
  const sources = new Map<Variable, Variable[]>();
  const statesIn = (values: Value[], earlier: Variable[] = []) => {
    const found = new Set(earlier);
    for (const value of values)
      eachPart(value, (part) => {
        if (part.op !== "read") return;
        for (const state of states.has(part.variable) ? [part.variable] : (sources.get(part.variable) ?? []))
          found.add(state);
      });
    return [...found].slice(0, MOST_FAULT_STATES);
  };
  const visit = (step: Step): Step[] => {
    if ("variable" in step) sources.set(step.variable, statesIn(valuesOf(step), sources.get(step.variable)));
    if (step.do !== "fail") return [step];
    const involved = statesIn(step.values);
    const shown = involved.map((variable, at) => ({ ...states.get(variable)!, index: step.values.length + at }));
    return [{ do: "fail", fault: { ...step.fault, states: shown }, values: [...step.values, ...involved.map(read)] }];
  };
  return mapProgram(program, (steps) => rewrite(steps, visit));
}
