import { decisionAt, START } from "./process.js";
import type { Solution } from "./solution.js";

const MOST_SWEEPS = 60;
/** A component is left once this share of the souls that came in are still going round it. */
const SETTLED = 1e-3;

/** Roughly how often a soul comes to each state under a solution. It only weighs states against one another. */
export function visitsUnder(solution: Solution): Float64Array {
  const { process } = solution;
  const { nodes, starts } = process.components;
  const { begin, end, to } = process.moves;
  const visits = new Float64Array(process.size);
  const arriving = new Float64Array(process.size);
  const picked = new Int32Array(process.size);
  arriving[START] = 1;

  const sweep = (first: number, last: number) => {
    let moved = 0;
    for (let at = last; at >= first; at--) {
      const state = nodes[at]!;
      const souls = arriving[state]!;
      if (souls === 0) continue;
      if (visits[state] === 0) picked[state] = decisionAt(process, state) ? solution.moveAt(state) : begin[state]!;
      arriving[state] = 0;
      visits[state]! += souls;
      moved += souls;
      if (process.isChance[state])
        for (let move = begin[state]!; move < end[state]!; move++)
          arriving[to[move]!]! += souls * process.weights[move]!;
      else if (begin[state] !== end[state]) arriving[to[picked[state]!]!]! += souls;
    }
    return moved;
  };
  for (let component = starts.length - 2; component >= 0; component--) {
    const first = starts[component]!;
    const last = starts[component + 1]! - 1;
    const entered = sweep(first, last);
    for (let sweeps = 0; sweeps < MOST_SWEEPS && sweep(first, last) > SETTLED * entered;) sweeps++;
  }
  return visits;
}
