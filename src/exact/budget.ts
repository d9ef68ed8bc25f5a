import { CELLS } from "./costs.js";

/** Thrown when a solve would take too much work or memory. */
export class OverBudget extends Error {}

/** Counts work and memory, by the weights in `costs.ts`. */
export class Budget {
  spent = 0;
  private cells = 0;

  constructor(readonly limit: number) {}

  spend(units: number): void {
    if ((this.spent += units) > this.limit) throw new OverBudget();
  }

  hold(cells: number): void {
    if ((this.cells += cells) > CELLS.most) throw new OverBudget();
  }

  release(cells: number): void {
    this.cells -= cells;
  }
}

/** Runs `work`, and gives nothing if it is too much. */
export function unlessTooBig<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof OverBudget) return undefined;
    throw error;
  }
}
