import type { Name } from "../language/syntax.js";
import { binary, constant, read, set, ZERO } from "../program/build.js";
import { overflowAt } from "../program/dice.js";
import type { Step, StepOf, Value, Variable, VariableInfo } from "../program/program.js";

export interface Total {
  name: Name;
  /** Whether it counts the lives or the adventures, and not a mark or a record. */
  isCount: boolean;
  /** What each life adds. */
  each: Value;
  /** It goes no further than this. */
  cap: number | undefined;
  /** In a party: the seat that it is kept for, or `NO_SEAT` for one picked at random. */
  seat: number | undefined;
}

/** The running totals that some questions read, each kept once. */
export class Totals {
  private readonly steps = new Map<string, StepOf<"set">>();

  constructor(private readonly variables: VariableInfo[]) {}

  variableFor({ name, isCount, each, cap, seat }: Total): Variable {
    const key = `${name.key} ${cap} ${seat}`;
    if (!this.steps.has(key)) {
      const info = {
        name: isCount ? name.key : `total(${name.text})`,
        origin: "total",
        ...(seat !== undefined && { seat }),
      } as const;
      const variable = this.variables.push(info) - 1;
      const sum = binary("add", read(variable), each, {
        ...overflowAt(name.place, "its total, {0} + {1},"),
        isRemote: isCount,
      });
      this.steps.set(key, { do: "set", variable, value: cap === undefined ? sum : binary("min", sum, constant(cap)) });
    }
    return this.steps.get(key)!.variable;
  }

  get setup(): Step[] {
    return [...this.steps.values()].map(({ variable }) => set(variable, ZERO));
  }

  get after(): Step[] {
    return [...this.steps.values()];
  }
}
