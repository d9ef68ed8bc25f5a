import { BUDGETS, CELLS } from "./costs.js";

/** Thrown when a solve would take too much work or memory. */
export class OverBudget extends Error {}

/** Counts work and memory, by the weights in `costs.ts`. */
export class Budget {
  spent = 0;
  /** Called after each tenth of a second's work, or so. */
  onLongWork: (() => void) | undefined;
  private cells = 0;
  private nextLook: number;

  constructor(readonly limit: number) {
    this.nextLook = Math.min(limit, BUDGETS.betweenLooks);
  }

  spend(units: number): void {
    if ((this.spent += units) <= this.nextLook) return;
    if (this.spent > this.limit) throw new OverBudget();
    this.nextLook = Math.min(this.limit, this.spent + BUDGETS.betweenLooks);
    this.onLongWork?.();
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
