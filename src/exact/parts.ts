import { binary, constant, read, set, when, ZERO } from "../program/build.js";
import { addVariable, END_LABEL, FATE, LIVES, type Program, type Step, type Variable } from "../program/program.js";
import { escapesOf, readsOf, writesOf } from "../program/walk.js";

// Splits rules into parts that share no variable, such as a body and a mind that each drift alone. All that ties them together is
// that the first to end the soul stops the others where they stand.

/** A fate that no rules have: the soul was stopped by a probe. */
export const PROBED = 2 ** 30;

export interface Part {
  program: Program;
  /** Those of the watched variables that are this part's. */
  watched: Variable[];
}

export interface Parts {
  parts: Part[];
  /** For each step of a life that can end the soul, the part that it is in. They are numbered from 1. */
  owners: number[];
  /** In each part, the number of the step that ended the soul. */
  endedAt: Variable;
  /** In each part: 0, or the number of another part's step at which to stop, to see how this part then stands. */
  probe: Variable;
}

const mentionsOf = (step: Step) =>
  [...readsOf([step]), ...writesOf([step])].filter((variable) => variable !== LIVES && variable !== FATE);
const canEnd = (step: Step) => escapesOf([step]).length > 0;

/** The steps, with those in blocks that are never left brought out. */
const flattened = (steps: Step[]): Step[] =>
  steps.flatMap((step) =>
    step.do === "block" && !escapesOf(step.body).includes(step.label) ? flattened(step.body) : [step],
  );

/** For each variable, one that stands for all that it shares a step with, at any remove (union-find). */
function leadersIn(steps: Step[]): (variable: Variable) => Variable {
  const parents = new Map<Variable, Variable>();
  const leaderOf = (variable: Variable): Variable => {
    let leader = variable;
    while (parents.has(leader)) leader = parents.get(leader)!;
    if (leader !== variable) parents.set(variable, leader);
    return leader;
  };
  for (const step of steps) {
    const [first, ...others] = new Set(mentionsOf(step).map(leaderOf));
    for (const other of others) parents.set(other, first!);
  }
  return leaderOf;
}

/** Nothing unless two or more parts have some of the `tracked` variables. The program must be sliced. */
export function partsOf(program: Program, watched: Variable[], tracked: Variable[]): Parts | undefined {
  const [setup, life, after] = [program.setup, program.life, program.after].map(flattened) as [Step[], Step[], Step[]];
  const all = [...setup, ...life, ...after];
  const leaves = (step: Step) => escapesOf([step]).some((label) => label !== END_LABEL);
  if (all.some(leaves) || readsOf(all).has(FATE) || watched.includes(LIVES)) return undefined;
  const leaderOf = leadersIn(all);
  const leaders = [...new Set(tracked.filter((variable) => variable !== LIVES).map(leaderOf))];
  if (leaders.length < 2) return undefined;
  // What carries nothing from life to life, and is not watched, goes with the first part.
  leaders.push(...new Set(watched.map(leaderOf).filter((leader) => !leaders.includes(leader))));
  const partOf = (variable: Variable | undefined) =>
    Math.max(0, variable === undefined ? 0 : leaders.indexOf(leaderOf(variable)));
  const ownerOf = (step: Step) => partOf(mentionsOf(step)[0]);

  const variables = [...program.variables];
  const [endedAt, probe] = [addVariable(variables), addVariable(variables)];
  const endings = life.filter(canEnd);
  const parts = leaders.map((_, part): Part => {
    const isOwn = (step: Step) => ownerOf(step) === part;
    const inLife = (step: Step): Step[] => {
      if (!canEnd(step)) return isOwn(step) ? [step] : [];
      const number = constant(endings.indexOf(step) + 1);
      if (isOwn(step)) return [set(endedAt, number), step, set(endedAt, ZERO)];
      return when(binary("eq", read(probe), number), [{ do: "end", fate: PROBED }]);
    };
    return {
      program: {
        variables,
        setup: [set(endedAt, ZERO), set(probe, ZERO), ...setup.filter(isOwn)],
        life: [set(endedAt, ZERO), ...life.flatMap(inLife)],
        after: after.filter(isOwn),
      },
      watched: watched.filter((variable) => partOf(variable) === part),
    };
  });
  return { parts, owners: endings.map(ownerOf), endedAt, probe };
}
