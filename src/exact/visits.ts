import type { Budget } from "./budget.js";
import type { Component } from "./components.js";
import { Elimination, type Moves } from "./eliminate.js";
import { iteration, MOST_ERROR } from "./iterate.js";
import { DOUBLES, type Weights } from "./weights.js";

/** Past this, iterating is quicker than eliminating. */
const FEW_STATES = 100;

function rowsOf<W>({ begin, to, chances, out }: Component<W>, weights: Weights<W>): Moves<W>[] {
  return out.map((leaving, state) => {
    const row: Moves<W> = { to: new Map(), out: leaving };
    for (let move = begin[state]!; move < begin[state + 1]!; move++) {
      const before = row.to.get(to[move]!);
      row.to.set(to[move]!, before === undefined ? chances[move]! : weights.add(before, chances[move]!));
    }
    return row;
  });
}

/** What solves `visits = inflow + visits x moves`. For a closed component, the visits are in proportion to the long run. */
export function visitsIn<W>(
  component: Component<W>,
  isClosed: boolean,
  weights: Weights<W>,
  budget: Budget,
  /** Told by what share of themselves the visits may be off, each time that they are iterated. */
  onError?: (share: number) => void,
): (inflow: W[]) => W[] {
  const isLarge = (weights as unknown) === DOUBLES && component.out.length > FEW_STATES;
  const iterate = isLarge ? iteration(component as Component<number>, isClosed, budget) : undefined;
  let elimination: Elimination<W> | undefined;
  return (inflow) => {
    const iterated = elimination ? undefined : (iterate?.(inflow as number[]) as W[] | undefined);
    if (iterated) onError?.(MOST_ERROR);
    return (
      iterated ??
      (elimination ??= new Elimination(rowsOf(component, weights), isClosed, weights, budget)).visits(inflow)
    );
  };
}
