import { type Lowered, shownOption } from "../lower/symbols.js";
import { eachStep } from "../program/walk.js";
import { START } from "./process.js";
import type { Solution } from "./solution.js";
import type { Decision } from "./thumb/decision.js";

/** What best play makes of a decision. */
export interface Usage {
  /** Whether one option is ever better than another. */
  matters: boolean;
  /** Whether best play ever comes to it. */
  isMet: boolean;
  /** Options that are open at some point of best play, and yet never as good as another. */
  neverTaken: (number | string | boolean)[];
}

/** For each state, whether best play can come to it, however its ties are broken. */
function metBy({ process, values }: Solution): Uint8Array {
  const { begin, end, to } = process.moves;
  const isMet = new Uint8Array(process.size);
  const queue = [START];
  for (const state of queue)
    for (let move = begin[state]!; move < end[state]!; move++) {
      if (isMet[to[move]!] || !values.isBest(state, move)) continue;
      isMet[to[move]!] = 1;
      queue.push(to[move]!);
    }
  return isMet;
}

/** By each decision's key. */
export function usagesOf(
  decisions: Map<string, Decision>,
  solution: Solution,
  { program, symbols }: Lowered,
): Map<string, Usage> {
  const { process, values } = solution;
  const { begin, end } = process.moves;
  const isMet = metBy(solution);
  // Where a decision is also made to no effect, any option is as good as another.
  const solved = new Set(process.stops.map(({ point }) => point?.decision?.id));
  const idle = new Set<string>();
  eachStep(
    program.life,
    (step) =>
      step.do === "choose" && !solved.has(step.id) && idle.add(symbols.decisions.get(step.id)!.statement.name.key),
  );

  const usageOf = (key: string, { states, site }: Decision): Usage => {
    const isEverBest = new Map<number, boolean>();
    const met = states.filter((state) => isMet[state]);
    for (const state of idle.has(key) ? [] : met)
      for (let move = begin[state]!; move < end[state]!; move++)
        if (!isEverBest.get(process.options[move]!)) isEverBest.set(process.options[move]!, values.isBest(state, move));
    const neverTaken = [...isEverBest]
      .flatMap(([option, isBest]) => (isBest ? [] : [option]))
      .toSorted((a, b) => a - b);
    const differs = (state: number) =>
      (values.forced.has(state) ? 1 : solution.bestMoves(state).length) < end[state]! - begin[state]!;
    return {
      matters: states.some(differs),
      isMet: met.length > 0,
      neverTaken: neverTaken.map((option) => shownOption(symbols, site.kind, option)),
    };
  };
  return new Map([...decisions].map(([key, decision]) => [key, usageOf(key, decision)]));
}
