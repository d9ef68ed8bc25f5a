import {
  END_LABEL,
  FATE,
  LIVES,
  MOST_FAULT_VALUES,
  type Program,
  type Step,
  type Value,
  type Variable,
} from "./program.js";
import { bodiesOf, eachPart, eachStep, rollsDice, stepsOf, valuesOf, writtenBy } from "./walk.js";

/** The variables that are surely assigned; `undefined` where no path arrives. */
type Assigned = ReadonlySet<Variable> | undefined;

const onBoth = (a: Assigned, b: Assigned): Assigned =>
  a && b ? new Set([...a].filter((one) => b.has(one))) : (a ?? b);

/** Checks the invariants that `program.ts` lists, and throws at the first that is broken. For tests. */
export function verify(program: Program): void {
  const need = (holds: boolean, what: string) => {
    if (!holds) throw new Error(`The program is malformed: ${what}.`);
  };
  const steps = new Set<Step>();
  eachStep(stepsOf(program), (step) => {
    need(!steps.has(step), `a \`${step.do}\` stands in two places`);
    steps.add(step);
    for (const variable of writtenBy(step)) need(variable in program.variables, `variable ${variable} is not listed`);
    if (step.do === "fail") need(step.values.length <= MOST_FAULT_VALUES, "a `fail` has too many values");
    if (step.do !== "switch") return;
    const ranges = step.cases.flatMap((one) => one.ranges).toSorted((a, b) => a[0] - b[0]);
    const isApart = ranges.every(([low, high], at) => low <= high && low > (ranges[at - 1]?.[1] ?? -Infinity));
    need(isApart, "a switch's ranges are empty or overlap");
  });
  eachStep([...program.setup, ...program.after], (step) =>
    need(step.do !== "end" && step.do !== "choose", `\`${step.do}\` is outside the life`),
  );
  need(!rollsDice(program.after), "dice are rolled after the life");

  const exits = new Map<number, Assigned>([[END_LABEL, undefined]]);
  const checkPart = (part: Value, assigned: Assigned) => {
    if (part.op === "const") need((part.value | 0) === part.value, `${part.value} is no 32-bit number`);
    if (part.op === "read")
      need(
        assigned?.has(part.variable) ?? true,
        `${program.variables[part.variable]?.name} is read before it is assigned`,
      );
  };
  const run = (list: Step[], start: Assigned): Assigned =>
    list.reduce((assigned, step) => follow(step, assigned), start);
  const follow = (step: Step, before: Assigned): Assigned => {
    for (const value of valuesOf(step)) eachPart(value, (part) => checkPart(part, before));
    switch (step.do) {
      case "set":
      case "roll":
      case "dice":
      case "draw":
      case "deal":
      case "share":
      case "choose":
      case "lookup":
        return before && new Set([...before, ...writtenBy(step)]);
      case "if":
      case "switch": {
        const bodies = bodiesOf(step).slice(0, step.do === "switch" && step.isComplete ? -1 : undefined);
        return bodies.map((body) => run(body, before)).reduce(onBoth, undefined);
      }
      case "loop":
        run(step.body, before);
        return step.times && before;
      case "block": {
        need(!exits.has(step.label), `block ${step.label} is inside itself`);
        exits.set(step.label, undefined);
        const after = onBoth(run(step.body, before), exits.get(step.label));
        exits.delete(step.label);
        return after;
      }
      case "leave":
      case "end": {
        const label = step.do === "end" ? END_LABEL : step.label;
        need(exits.has(label), `\`leave ${label}\` is outside its block`);
        exits.set(label, onBoth(exits.get(label), before));
        return undefined;
      }
      case "fail":
        return undefined;
      case "count":
      case "note":
        return before;
    }
  };
  const alive = run(program.life, run(program.setup, new Set([LIVES, FATE])));
  run(program.after, onBoth(alive, exits.get(END_LABEL)));
}
