import { isConstant } from "../program/build.js";
import { runningTotals } from "../program/passes/running-totals.js";
import type { Peers, Step, Value, Variable } from "../program/program.js";
import { escapesOf, readsOf, someStep, writesOf, writtenBy } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { type EvenIndex, type Slot, variablesOf } from "./symbols.js";

// Finds the lists whose order cannot matter, by the rules for scalarsets (Ip and Dill, "Better verification through
// symmetry"): an item is picked only by a fair die or by a loop over them all, that number is used for nothing else, and
// the turns of the loop could be taken in any order. Lists that share such an index are put in order together.

/**
 * Whether `steps`, which are the first of the `peers`' turn, could run before or after any other's. They may change only
 * their own variables and those from `firstNew` on, or add to a total or make a mark that they do not read.
 */
export function commutes(steps: Step[], [own = [], ...others]: Peers, firstNew: Variable): boolean {
  const written = writesOf(steps);
  const reads = readsOf(steps);
  const theirs = new Set(others.flat());
  const common = [...written].filter((variable) => variable < firstNew && !own.includes(variable));
  const totals = new Set(runningTotals(steps, common, true));
  const isMark = (variable: Variable) =>
    !reads.has(variable) &&
    !someStep(steps, (step) => writtenBy(step).includes(variable) && !(step.do === "set" && isConstant(step.value, 1)));
  const seesChange = own.some(
    (variable, column) => written.has(variable) && others.some((other) => reads.has(other[column]!)),
  );
  return (
    escapesOf(steps).length === 0 &&
    !seesChange &&
    common.every((variable) => !theirs.has(variable) && (totals.has(variable) || isMark(variable)))
  );
}

/** For lists of one length: the first item of each, the second of each, and so on. */
export const sideBySide = (lists: Slot[]): Peers =>
  upTo(lists[0]?.length ?? 0).map((item) => lists.map(({ variable }) => variable + item));

export class ListOrder {
  /** Items that are told from the rest of their list. */
  readonly singledOut = new Set<Variable>();
  private readonly indexes = new Set<EvenIndex>();

  singleOutAll(list: Slot): void {
    for (const item of variablesOf(list)) this.singledOut.add(item);
  }

  /** Notes that `index` picks an item of the list. */
  notePick(list: Slot, { value, index }: { value: Value; index?: EvenIndex | undefined }): void {
    if (index && index.length === list.length) {
      index.loose--;
      index.lists.add(list);
      this.indexes.add(index);
    } else if (value.op === "const" && value.value >= 1 && value.value <= list.length!)
      this.singledOut.add(list.variable + value.value - 1);
    else this.singleOutAll(list);
  }

  /** The peers among these lists. One that shares an index with any other list has none. */
  peersAmong(lists: Slot[]): Peers[] {
    const groupOf = new Map(lists.map((list) => [list, new Set([list])]));
    const ordered = new Set<Slot>();
    for (const index of this.indexes) {
      const group = new Set([...index.lists].flatMap((list) => [...(groupOf.get(list) ?? [list])]));
      for (const list of group) groupOf.set(list, group);
      if (index.loose > 0) for (const list of index.lists) ordered.add(list);
    }
    return [...new Set(groupOf.values())]
      .filter((group) => [...group].every((list) => lists.includes(list) && !ordered.has(list)))
      .map((group) => sideBySide([...group]).filter((item) => !item.some((one) => this.singledOut.has(one))));
  }
}
