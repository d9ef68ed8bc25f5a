import type { Lowered } from "../lower/symbols.js";
import { binary, constant, ONE, read, set, switchOn } from "../program/build.js";
import { standIn } from "../program/options.js";
import { addVariable, type Program, type Step } from "../program/program.js";
import { rewrite, substitute } from "../program/walk.js";

/** The program with each decision left to the dice, so that souls go wherever any way of playing could take them. */
export function playedAtRandom({ program, symbols }: Lowered): Program {
  const variables = [...program.variables];
  const fresh = () => addVariable(variables);
  const settle = (step: Step): Step[] => {
    if (step.do !== "choose") return [step];
    const { options } = step;
    const { place } = symbols.decisions.get(step.id)!.statement;
    const item = fresh();
    const wanted = fresh();
    const cases = options.map(({ low, high }, index) => {
      const faces = binary("max", ONE, binary("add", binary("sub", high, low), ONE));
      const body: Step[] = [
        { do: "roll", variable: wanted, count: ONE, faces, place },
        set(wanted, binary("add", low, binary("sub", read(wanted), ONE))),
      ];
      return { ranges: [[index + 1, index + 1] as const], body };
    });
    return substitute([
      set(wanted, ONE),
      { do: "roll", variable: item, count: ONE, faces: constant(options.length), place },
      ...switchOn(read(item), cases, []),
      ...standIn(step.variable, read(wanted), { options, overflow: undefined, fresh }),
    ]);
  };
  const life = rewrite(program.life, settle);
  return { ...program, life, variables };
}
