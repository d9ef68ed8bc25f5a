import { binary, ONE, read, set, when, ZERO } from "../build.js";
import { addVariable, type Step, type StepOf, type VariableInfo } from "../program.js";

/** A counted loop as one without a count, so that the turns left are a variable like any other. It is added to `variables`. */
export function withCountdown(loop: StepOf<"loop">, variables: VariableInfo[]): Step[] {
  if (!loop.times) return [loop];
  const left = addVariable(variables, "turns_left");
  const body = [
    ...when(binary("le", read(left), ZERO), [{ do: "leave", label: left }]),
    set(left, binary("sub", read(left), ONE)),
    ...loop.body,
  ];
  return [set(left, loop.times), { do: "block", label: left, body: [{ ...loop, times: undefined, body }] }];
}
