import type { Bounded, Step, StepOf, Value, Variable } from "../../program/program.js";
import { eachStep, operandsOf, valuesOf } from "../../program/walk.js";
import { upTo } from "../../text/lists.js";

// A long list that is indexed while rolling stays in its columns, where each lane reads and writes just its own item. The
// intermediate form has such a read as a tree of picks, and such a write as a switch, so those are recognised here.

/** Shorter lists are quicker to go through than to fetch from. */
const SHORTEST = 7;

/** The variables from `first` to `last`, of which `index` picks the one numbered `index + shift`. */
export interface Indexing {
  index: Value<Bounded> & { op: "read" };
  first: Variable;
  last: Variable;
  shift: number;
}

/** The items that a tree of picks chooses among. */
export function asItemRead(value: Value<Bounded>): Indexing | undefined {
  if (value.op !== "pick" || value.test.op !== "le" || value.test.a.op !== "read") return undefined;
  const index = value.test.a;
  const leaves: Variable[] = [];
  const edges: number[] = [];
  const visit = (part: Value<Bounded>): boolean => {
    if (part.op === "read") return leaves.push(part.variable) > 0;
    if (part.op !== "pick" || part.test.op !== "le") return false;
    const { a, b } = part.test;
    return (
      a.op === "read" &&
      a.variable === index.variable &&
      b.op === "const" &&
      visit(part.a) &&
      edges.push(b.value) > 0 &&
      visit(part.b)
    );
  };
  const isInOrder = (numbers: number[]) => numbers.every((number, at) => number === numbers[0]! + at);
  if (!visit(value) || leaves.length < SHORTEST || !isInOrder(leaves) || !isInOrder(edges)) return undefined;
  return { index, first: leaves[0]!, last: leaves.at(-1)!, shift: leaves[0]! - edges[0]! };
}

/** A value's shape, with `own` standing for any item. */
function shapeOf(value: Value, own: Variable): string {
  if (value.op === "const") return String(value.value);
  if (value.op === "read") return value.variable === own ? "item" : `v${value.variable}`;
  const isSimple = value.op === "add" || value.op === "sub";
  const shapes = operandsOf(value).map((operand) => shapeOf(operand, own));
  return `${value.op}${"fault" in value && value.fault ? "?" : ""}${isSimple || !shapes.join().includes("item") ? "" : own}(${shapes.join()})`;
}

/** The items that a switch chooses among, if it does the same to each. `step` is what it does to the first. */
export function asItemWrite({
  subject,
  cases,
  otherwise,
}: StepOf<"switch", Bounded>): (Indexing & { step: StepOf<"set", Bounded> }) | undefined {
  const [step] = cases[0]?.body ?? [];
  if (subject.op !== "read" || cases.length < SHORTEST || otherwise.length > 0 || step?.do !== "set") return undefined;
  const [low] = cases[0]!.ranges[0]!;
  const shape = shapeOf(step.value, step.variable);
  const isAlike = cases.every(({ ranges, body: [one, other] }, at) => {
    const isOwnRange = ranges.length === 1 && ranges[0]!.every((end) => end === low + at);
    return (
      isOwnRange &&
      !other &&
      one?.do === "set" &&
      one.variable === step.variable + at &&
      shapeOf(one.value, one.variable) === shape
    );
  });
  const isWhole = subject.range[0] >= low && subject.range[1] < low + cases.length;
  const last = step.variable + cases.length - 1;
  return isAlike && isWhole
    ? { index: subject, first: step.variable, last, shift: step.variable - low, step }
    : undefined;
}

/** Those of the `carried` variables that are items of such lists. */
export function listItemsIn(steps: Step<Bounded>[], carried: Variable[]): Set<Variable> {
  const items = new Set<Variable>();
  const all = new Set(carried);
  const note = (indexing: Indexing | undefined) => {
    const some = indexing ? upTo(indexing.last - indexing.first + 1).map((item) => indexing.first + item) : [];
    if (some.every((item) => all.has(item))) for (const item of some) items.add(item);
    return indexing !== undefined;
  };
  const visit = (value: Value<Bounded>): void => {
    if (!note(asItemRead(value))) operandsOf(value).forEach(visit);
  };
  eachStep(steps, (step) => {
    valuesOf(step).forEach(visit);
    if (step.do === "switch") note(asItemWrite(step));
  });
  return items;
}
