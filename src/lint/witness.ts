import { unlessTooBig } from "../exact/budget.js";
import { ENDED } from "../exact/chain.js";
import type { Roll } from "../exact/dice-odds.js";
import type { SlicedProgram } from "../exact/sliced-program.js";
import { DOUBLES, type Weights } from "../exact/weights.js";
import { textAt } from "../language/diagnostic.js";
import { FATE } from "../program/program.js";
import { type LintCase, valueIn } from "./case.js";
import type { LintFinding } from "./finding.js";

interface Rolled {
  step: Roll;
  result: number;
  earlier: Rolled | undefined;
}

interface Path {
  chance: number;
  last: Rolled | undefined;
}

/** Viterbi's arithmetic: where paths meet, only the likeliest is kept, with the rolls that make it. */
const LIKELIEST: Weights<Path> = {
  zero: { chance: 0, last: undefined },
  one: { chance: 1, last: undefined },
  of: (value) => ({ chance: DOUBLES.of(value), last: undefined }),
  ratio: (top, bottom) => ({ chance: top / bottom, last: undefined }),
  add: (a, b) => (b.chance > a.chance ? b : a),
  times: (a, b) => ({ chance: a.chance * b.chance, last: a.last }),
  over: (a, b) => ({ chance: a.chance / b.chance, last: a.last }),
  toNumber: ({ chance }) => chance,
  rolled: (path, step, result) =>
    step.do === "share" && result === 0 ? path : { chance: path.chance, last: { step, result, earlier: path.last } },
};

function rollsOf({ last }: Path, life: number): NonNullable<LintFinding["rolls"]> {
  const rolls = [];
  for (let roll = last; roll; roll = roll.earlier) {
    const { step, result } = roll;
    const dice = step.do === "share" ? `count(${textAt(step.place)} == ${step.face})` : textAt(step.place);
    rolls.push({ life, dice, line: step.place.line, result });
  }
  return rolls.toReversed();
}

/** The rolls that matter, in the fewest lives, that end a soul with `fate`. */
export function witness(lintCase: LintCase, sliced: SlicedProgram, fate: number): LintFinding["rolls"] {
  const chain = lintCase.chain(sliced, [], [], LIKELIEST);
  interface Arrival {
    life: number;
    path: Path;
    from: Arrival | undefined;
  }
  const told = (arrival: Arrival) => {
    const lives = [];
    for (let at: Arrival | undefined = arrival; at; at = at.from) lives.push(rollsOf(at.path, at.life));
    return lives.toReversed().flat();
  };
  return unlessTooBig(() => {
    const arrivals = new Map<number, Arrival | undefined>([[ENDED, undefined]]);
    for (const [state, from] of arrivals) {
      const { outcomes, chances } = from ? chain.next(state) : chain.start();
      for (const [edge, outcome] of outcomes.entries()) {
        const arrival = { life: from ? from.life + 1 : 0, path: chances[edge]!, from };
        if (valueIn(chain, chain.observationOf[outcome]!, FATE) === fate) return told(arrival);
        if (!arrivals.has(chain.stateOf[outcome]!)) arrivals.set(chain.stateOf[outcome]!, arrival);
      }
    }
    return undefined;
  });
}
