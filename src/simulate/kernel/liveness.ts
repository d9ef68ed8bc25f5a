import { bit, Slicer } from "../../program/passes/slice.js";
import type { Step, Variable } from "../../program/program.js";
import { eachStep, escapesOf, readsOf, writesOf } from "../../program/walk.js";

/** What goes into some steps, and what comes out. */
export interface Traffic {
  /** The variables that they mention, and whose earlier values matter. */
  reads: Variable[];
  /** Those that they assign, and that matter afterwards. */
  writes: Variable[];
  usesAny: (variables: ReadonlySet<Variable>) => boolean;
}

/** For the steps of a sliced program. */
export class Liveness {
  constructor(private readonly slicer: Pick<Slicer, "liveBefore" | "liveAfter">) {}

  of(step: Step): Traffic {
    return this.ofBody([step], step.do === "loop" && !step.times ? undefined : step);
  }

  /** For a list of steps that goes on where `owner` does, if it can come to its end. */
  ofBody(steps: Step[], owner: Step | undefined): Traffic {
    const { liveBefore, liveAfter } = this.slicer;
    const escapes = escapesOf(steps);
    let after = owner ? liveAfter.get(owner)! : 0n;
    eachStep(steps, (step) => {
      if (step.do === "end" || (step.do === "leave" && escapes.includes(step.label))) after |= liveBefore.get(step)!;
    });
    const before = liveBefore.get(steps[0]!)!;
    const written = writesOf(steps);
    const mentioned = [...new Set([...readsOf(steps), ...written])];
    return {
      reads: mentioned.filter((variable) => before & bit(variable)),
      writes: [...written].filter((variable) => after & bit(variable)),
      usesAny: (variables) => mentioned.some((variable) => variables.has(variable)),
    };
  }
}
