import { read } from "../program/build.js";
import { MOST_FAULT_STATES, type Program, type Step, type Value, type Variable } from "../program/program.js";
import { assigns, eachPart, mapProgram, rewrite, valuesOf } from "../program/walk.js";
import { type Symbols, variablesOf } from "./symbols.js";

/** Gives each `fail` the states that its values were worked out from, so that its message can show them. */
export function withStatesInFaults(program: Program, { slots, choices, party }: Symbols): Program {
  const choiceItems = new Set(
    [slots, ...(party?.seats ?? []).map((seat) => seat.slots)]
      .flatMap((some) => [...some.values()])
      .filter(({ kind }) => kind.is === "choice")
      .flatMap(variablesOf),
  );
  const standing = new Set(party?.seats.flatMap(({ alive, fate }) => [alive, fate]));
  const isState = (variable: Variable) => program.variables[variable]!.origin === "state" && !standing.has(variable);
  const sources = new Map<Variable, Variable[]>();
  const statesIn = (values: Value[], earlier: Variable[] = []) => {
    const found = new Set(earlier);
    for (const value of values)
      eachPart(value, (part) => {
        if (part.op !== "read") return;
        for (const state of isState(part.variable) ? [part.variable] : (sources.get(part.variable) ?? []))
          found.add(state);
      });
    return [...found].slice(0, MOST_FAULT_STATES);
  };
  const visit = (step: Step): Step[] => {
    if (assigns(step)) sources.set(step.variable, statesIn(valuesOf(step), sources.get(step.variable)));
    if (step.do !== "fail") return [step];
    const involved = statesIn(step.values);
    const shown = involved.map((variable, at) => ({
      name: program.variables[variable]!.name,
      choices: choiceItems.has(variable) ? choices : undefined,
      index: step.values.length + at,
    }));
    return [{ do: "fail", fault: { ...step.fault, states: shown }, values: [...step.values, ...involved.map(read)] }];
  };
  return mapProgram(program, (steps) => rewrite(steps, visit));
}
