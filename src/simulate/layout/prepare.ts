import { stoppingTimes } from "../../exact/stopping.js";
import { expandDice, needsExpanding } from "../../program/expand.js";
import { analyse, type Premises } from "../../program/passes/analyse.js";
import { bound } from "../../program/passes/bound.js";
import { slice, type Slice } from "../../program/passes/slice.js";
import type { Bounded, Program, Step } from "../../program/program.js";
import { someStep, stepsOf } from "../../program/walk.js";
import { fitsSixteenBits } from "../kernel/shape.js";
import type { Passes, Plan } from "../plan.js";
import { layOut } from "./lay-out.js";
import { type Profile, profileOf } from "./profile.js";
import { withTestsLast } from "./rotate.js";

export type Prepared = Slice<Bounded> & { bits: 16 | 32 };

const has = ({ program }: Slice<Bounded>, test: (step: Step) => boolean) => someStep(stepsOf(program), test);
const isOpenLoop = (step: Step) => step.do === "loop" && !step.times;

/** The program as the kernel runs it: bounded, sliced, with only plain dice, and with the way of each branch and loop. */
export function prepare({ program, lives }: Plan, passes: Passes): Prepared {
  let turnsOf: Premises["turnsOf"];
  const tidied = (given: Program, limits = turnsOf) =>
    slice(bound(given, lives, analyse(given, lives, { turnsOf: limits })));
  const bitsOf = (sliced: Slice<Bounded>) => (passes.narrowLanes && fitsSixteenBits(sliced.program) ? 16 : 32);

  let sliced = tidied(program);
  if (has(sliced, needsExpanding)) sliced = tidied(expandDice(sliced.program, { isFlat: passes.queues }));
  if (passes.narrowLanes && bitsOf(sliced) === 32 && has(sliced, isOpenLoop)) {
    // What a loop adds up may fit narrow lanes once its turns have a limit, which a soul passes with a chance below 1e-60.
    const proved = stoppingTimes(sliced.program, lives).turnsOf;
    const limited = tidied(sliced.program, proved);
    if (bitsOf(limited) === 16) [sliced, turnsOf] = [limited, proved];
  }
  let profile: Profile | undefined;
  if (passes.queues) {
    const rotated = has(sliced, isOpenLoop) ? tidied(withTestsLast(sliced.program)) : sliced;
    profile = profileOf(rotated.program, lives);
    if (profile) sliced = rotated;
  }
  const { program: laidOut, turnLimits } = layOut(sliced, 128 / bitsOf(sliced), profile);
  const final = turnLimits
    ? tidied(laidOut, (loop) => turnLimits.get(loop) ?? turnsOf?.(loop))
    : slice(laidOut as Program<Bounded>);
  return { ...final, bits: bitsOf(final) };
}
