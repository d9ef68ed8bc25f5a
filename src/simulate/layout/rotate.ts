import { END_LABEL, type Program, type Step } from "../../program/program.js";
import { escapesOf, rewrite, sizeOf, substitute } from "../../program/walk.js";

/** A loop is turned round only if that copies no more than this. */
const MOST_ROTATED = 300;

/** Loop rotation: in a loop without a count, the steps up to the first way out move to the end, and are done once beforehand. */
export function withTestsLast(program: Program): Program {
  const rotate = (step: Step): Step[] => {
    if (step.do !== "loop" || step.times) return [step];
    const length = 1 + step.body.findIndex((inner) => escapesOf([inner]).some((label) => label !== END_LABEL));
    const opening = step.body.slice(0, length);
    if (length === 0 || length === step.body.length || sizeOf(opening) > MOST_ROTATED) return [step];
    return [...substitute(opening), { ...step, body: [...step.body.slice(length), ...opening] }];
  };
  return { ...program, life: rewrite(program.life, rotate) };
}
