import { LEAST, MOST } from "../language/limits.js";
import { binary, constant, count, isConstant, ONE, read, set, ZERO } from "../program/build.js";
import { addVariable, type Program, type Range, type Step, type Variable } from "../program/program.js";
import { eachStep, readsOf, rewrite, someStep } from "../program/walk.js";

/** Marks that are told by the value that picked their row. */
export type RowMarks = Map<Variable, { counter: number; ranges: Range[] }>;

const FEWEST = 4;
const isMarking = (step: Step): step is Step & { do: "set" } => step.do === "set" && isConstant(step.value, 1);

/** A mark made in one row of a switch, and nowhere else, needs no count of its own: one count of the subject serves all rows. */
export function shareRowMarks(
  program: Program,
  marks: Variable[],
  newCounter: () => number,
): { program: Program; rowMarks: RowMarks } {
  const [made, looped, used] = [new Map<Variable, number>(), new Set<Variable>(), readsOf(program.life)];
  eachStep(program.life, (step) => {
    if (isMarking(step)) made.set(step.variable, (made.get(step.variable) ?? 0) + 1);
    if (step.do === "loop") eachStep(step.body, (inner) => isMarking(inner) && looped.add(inner.variable));
  });
  const candidates = new Set(marks.filter((mark) => made.get(mark) === 1 && !looped.has(mark) && !used.has(mark)));
  const surelyMade = (body: Step[]) => {
    const exit = body.findIndex((step) => someStep([step], (inner) => inner.do === "end" || inner.do === "leave"));
    return body
      .slice(0, exit < 0 ? undefined : exit)
      .filter(isMarking)
      .map(({ variable }) => variable)
      .filter((mark) => candidates.has(mark));
  };

  const variables = [...program.variables];
  const rowMarks: RowMarks = new Map();
  const [opening, after]: [Step[], Step[]] = [[], [...program.after]];
  const life = rewrite(program.life, (step) => {
    if (step.do !== "switch") return [step];
    const found = step.cases.flatMap(({ ranges, body }) => surelyMade(body).map((mark) => ({ mark, ranges })));
    if (found.length < FEWEST) return [step];
    const counter = newCounter();
    for (const { mark, ranges } of found) rowMarks.set(mark, { counter, ranges });
    const edges = found.flatMap(({ ranges }) => ranges.flat()).filter((edge) => edge > LEAST && edge < MOST);
    const [low, high] = [edges.reduce((a, b) => Math.min(a, b)) - 1, edges.reduce((a, b) => Math.max(a, b)) + 1];
    const picked = addVariable(variables, "picked");
    const reached = addVariable(variables, "reached");
    opening.push(set(picked, constant(low)), set(reached, ZERO));
    after.push(count(counter, read(reached), [read(picked)]));
    return [
      set(picked, binary("min", binary("max", step.subject, constant(low)), constant(high))),
      set(reached, ONE),
      step,
    ];
  });
  return { program: { variables, setup: program.setup, life: [...opening, ...life], after }, rowMarks };
}
