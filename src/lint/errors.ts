import type { DiceOptions } from "../answer/options.js";
import { unlessTooBig } from "../exact/budget.js";
import { snapshotEver } from "../exact/ever.js";
import { snapshotsAt } from "../exact/horizon.js";
import type { SlicedProgram } from "../exact/sliced-program.js";
import type { Snapshot } from "../exact/snapshot.js";
import { RollError } from "../program/evaluate.js";
import { FATE, type Fault } from "../program/program.js";
import { eachStep, eachValue, stepsOf } from "../program/walk.js";
import { upTo } from "../text/lists.js";
import { exploreAll, isCut, type LintCase, rollSample, SAMPLE, valueIn } from "./case.js";
import { errorFinding, type LintFinding } from "./finding.js";
import { witness } from "./witness.js";

/** The errors that a soul can run into while rolling. */
export async function findErrors(lintCase: LintCase, options: DiceOptions): Promise<LintFinding[]> {
  const sliced = lintCase.slice([]);
  const possible: Fault[] = [];
  const endless: Fault[] = [];
  eachStep(stepsOf(sliced.program), (step) => {
    if (step.do === "fail") possible.push(step.fault);
    if (step.do === "loop" && !step.times) endless.push(step.fault);
  });
  eachValue(
    stepsOf(sliced.program),
    (value) => "fault" in value && value.fault && !value.fault.isRemote && possible.push(value.fault),
  );
  if (possible.length + endless.length === 0) return [];

  const cases = [lintCase.name];
  const chain = lintCase.chain(sliced, []);
  const isWhole = exploreAll(chain);
  if (lintCase.errors.length > 0) {
    const chances = chancesOf(lintCase, sliced);
    return lintCase.errors.map(({ diagnostics, fault }, index) => {
      const chance = chances(-index - 1);
      const rolls = witness(lintCase, sliced, -index - 1);
      return {
        ...errorFinding(diagnostics[0]!, "proved", cases, fault),
        ...(chance && { chance }),
        ...(rolls && { rolls }),
      };
    });
  }
  if (isWhole && !isCut(chain)) return [];
  // A loop that was followed until next to nothing was left in it does end, but what it leads to is not all known.
  const unsure = isWhole ? possible : [...endless, ...possible];
  if (unsure.length === 0) return [];

  const { souls = SAMPLE.souls } = options;
  const { error } = await rollSample(
    { program: lintCase.lowered.program, lives: SAMPLE.lives, byLife: [] },
    souls,
    options,
  );
  if (error)
    return [
      errorFinding(error.diagnostics[0]!, "sampled", cases, error instanceof RollError ? error.fault : undefined),
    ];
  return unsure.map(({ place }) => ({
    detail: { code: "unsure", sample: { souls, lives: SAMPLE.lives } },
    place,
    severity: "remark",
    kind: "unsure",
    basis: "sampled",
    cases,
  }));
}

/** The chance of each error, ever if that can be solved, or else within as many lives as can. */
function chancesOf(lintCase: LintCase, sliced: SlicedProgram): (fate: number) => LintFinding["chance"] {
  let chain = lintCase.chain(sliced, []);
  let found: [number | "ever", Snapshot<number> | undefined] = ["ever", unlessTooBig(() => snapshotEver(chain, 1e-18))];
  if (!found[1]) {
    chain = lintCase.chain(sliced, []);
    unlessTooBig(() => {
      for (const each of snapshotsAt(chain, upTo(SAMPLE.lives + 1))) found = each;
    });
  }
  const [within, snapshot] = found;
  return (fate) => {
    const value = snapshot?.groups.reduce(
      (sum, { observation, chance }) => sum + (valueIn(chain, observation, FATE) === fate ? chance : 0),
      0,
    );
    return value ? { value: Math.min(1, value), within } : undefined;
  };
}
