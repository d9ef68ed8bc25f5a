import { unlessTooBig } from "../../exact/budget.js";
import type { Snapshot } from "../../exact/snapshot.js";
import { snapshotEver } from "../../exact/ever.js";
import type { Focus } from "../../exact/focus.js";
import { snapshotsAt } from "../../exact/horizon.js";
import { textAt } from "../../language/diagnostic.js";
import { grouped } from "../../language/limits.js";
import { FATE, type Fault } from "../../program/program.js";
import { upTo } from "../../program/tuples.js";
import { eachStep, eachValue, stepsOf } from "../../program/walk.js";
import type { DiceOptions } from "../../questions/options.js";
import type { LintFinding } from "./finding.js";
import { exploreAll, isCut, rollSample, SAMPLE, type Trial, valueIn } from "./trial.js";
import { witness } from "./witness.js";

/** The errors that a soul can run into while rolling. */
export async function findErrors(trial: Trial, options: DiceOptions): Promise<LintFinding[]> {
  const focus = trial.focus([]);
  const possible: Fault[] = [];
  const loops = new Set<Fault>();
  eachStep(stepsOf(focus.program), (step) => {
    if (step.do === "loop" && !step.times) loops.add(step.fault);
    if (step.do === "fail" || (step.do === "loop" && !step.times)) possible.push(step.fault);
  });
  eachValue(
    stepsOf(focus.program),
    (value) => "fault" in value && value.fault && !value.fault.isRemote && possible.push(value.fault),
  );
  if (possible.length === 0) return [];

  const cases = [trial.name];
  const chain = trial.chain(focus, []);
  const isWhole = exploreAll(chain);
  if (trial.errors.length > 0) {
    const chances = chancesOf(trial, focus);
    return trial.errors.map(({ diagnostics }, index) => {
      const [chance, rolls] = [chances(-index - 1), witness(trial, focus, -index - 1)];
      return {
        ...diagnostics[0]!,
        severity: "fault",
        kind: "error",
        basis: "proved",
        cases,
        ...(chance && { chance }),
        ...(rolls && { rolls }),
      };
    });
  }
  if (isWhole && !isCut(chain)) return [];
  // A loop that was followed until next to nothing was left in it does end, but what it leads to is not all known.
  const unsure = isWhole ? possible.filter((fault) => !loops.has(fault)) : possible;
  if (unsure.length === 0) return [];

  const { souls = SAMPLE.souls } = options;
  const { error } = await rollSample(
    { program: trial.lowered.program, lives: SAMPLE.lives, byLife: [] },
    souls,
    options,
  );
  if (error) return [{ ...error.diagnostics[0]!, severity: "fault", kind: "error", basis: "sampled", cases }];
  return unsure.map(({ place }) => ({
    message: `\`${textAt(place)}\` could not be proved safe, though none of ${grouped(souls)} souls met an error there in ${SAMPLE.lives} lives.`,
    hint: "An `else` row, `clamp` or `max(1, ...)` would settle it.",
    place,
    severity: "remark",
    kind: "unsure",
    basis: "sampled",
    cases,
  }));
}

/** The chance of each error, ever if that can be solved, or else within as many lives as can. */
function chancesOf(trial: Trial, focus: Focus): (fate: number) => LintFinding["chance"] {
  let chain = trial.chain(focus, []);
  let found: [number | "ever", Snapshot<number> | undefined] = ["ever", unlessTooBig(() => snapshotEver(chain, 1e-18))];
  if (!found[1]) {
    chain = trial.chain(focus, []);
    unlessTooBig(() => {
      for (const each of snapshotsAt(chain, upTo(SAMPLE.lives + 1))) found = each;
    });
  }
  const [within, snapshot] = found;
  return (fate) => {
    const value = snapshot?.groups.reduce(
      (sum, { sight, chance }) => sum + (valueIn(chain, sight, FATE) === fate ? chance : 0),
      0,
    );
    return value ? { value: Math.min(1, value), within } : undefined;
  };
}
