import { OverBudget } from "./budget.js";
import { type Chain, type Edges, ENDED } from "./chain.js";
import { COSTS } from "./costs.js";
import { DOUBLES, sumOf } from "./weights.js";

// The long run of independent parts, without the chain of all their combinations (Smith's doubling, 1968). If X holds the visits
// to each combination in the first k lives, then those of the next k are X moved on by each part's own k-life matrix, which is
// then squared. Nothing is subtracted, and each row is scaled back to a sum of 1, so a rare exit keeps its digits.

/** One chain is as quick for so few combinations, and has fractions. */
const FEW_COMBINATIONS = 250;
const MOST = { states: 300, lives: 1e40, cut: 1e-18, productsPerCombination: 2_000 };
/** So few souls are as good as none, since doubles hold little less. */
const FAINTEST = 1e-300;
/** About the fewest rounds that are needed, to tell at once that the budget is too small. */
const ROUNDS = 12;

export interface JointVisits {
  /** For each combination of the parts' states, the lives that start in it, on average. The last part's state changes fastest. */
  visits: Float64Array;
  /** At least the share of souls whose rolls were cut. */
  cut: number;
}

/** `moves[from * (size + 1) + to]`, where state `size` stands for having ended. */
interface Part {
  size: number;
  start: Float64Array;
  moves: Float64Array;
  mostCut: number;
}

function explore<W>(chain: Chain<W>): void {
  chain.start();
  for (let state = 0; state < chain.size; state++) {
    if (chain.size > MOST.states) throw new OverBudget();
    chain.next(state);
  }
}

function partOf<W>(chain: Chain<W>): Part {
  const { size } = chain;
  const rowOf = ({ outcomes, chances, cut }: Edges<W>) => {
    const row = new Float64Array(size + 1).fill(cut, size);
    outcomes.forEach((outcome, edge) => {
      const state = chain.stateOf[outcome]!;
      row[state === ENDED ? size : state]! += chain.context.weights.toNumber(chances[edge]!);
    });
    return row;
  };
  const moves = new Float64Array((size + 1) ** 2).fill(1, -1);
  let mostCut = 0;
  for (let state = 0; state < size; state++) {
    moves.set(rowOf(chain.next(state)), state * (size + 1));
    mostCut = Math.max(mostCut, chain.next(state).cut);
  }
  return { size, start: rowOf(chain.start()).subarray(0, size), moves, mostCut };
}

/** Sets `width` entries of `result`, from `at`, to the first rows of a part's moves, weighted by every `stride`th of `weights`. */
function combineRows(
  weights: Float64Array,
  first: number,
  stride: number,
  { size, moves }: Part,
  width: number,
  result: Float64Array,
  at: number,
): void {
  for (let row = 0; row < width; row++) {
    const weight = weights[first + row * stride]!;
    if (weight === 0) continue;
    for (let to = at, from = row * (size + 1); to < at + width;) result[to++]! += weight * moves[from++]!;
  }
}

/** Moves the first part on, and makes it the last. */
function movedOn(visits: Float64Array, part: Part): Float64Array {
  const others = visits.length / part.size;
  const result = new Float64Array(visits.length);
  for (let other = 0; other < others; other++)
    combineRows(visits, other, others, part, part.size, result, other * part.size);
  return result;
}

function squared(part: Part): Part {
  const width = part.size + 1;
  const moves = new Float64Array(width * width);
  for (let at = 0; at < moves.length; at += width) {
    combineRows(part.moves, at, 1, part, width, moves, at);
    let total = 0;
    for (let to = at; to < at + width; to++) total += moves[to]!;
    for (let to = at; to < at + width; to++) moves[to]! /= total;
  }
  return { ...part, moves };
}

function shareAlive(part: Part): number {
  const alive = new Float64Array(part.size);
  combineRows(part.start, 0, 1, part, part.size, alive, 0);
  return sumOf(DOUBLES, alive);
}

/** Whether a state has had lives enough to reach an end, and has reached none. */
const hasNoEnd = ({ size, start, moves }: Part, lives: number) =>
  lives >= size && start.some((_, state) => moves[state * (size + 1) + size] === 0);

function combined(first: Float64Array, second: Float64Array): Float64Array {
  const both = new Float64Array(first.length * second.length);
  first.forEach((chance, at) =>
    both.set(
      second.map((other) => chance * other),
      at * second.length,
    ),
  );
  return both;
}

/** Throws `OverBudget` wherever one chain of all the parts would do better, as it does if some souls never end. */
export function jointVisits<W>(chains: Chain<W>[]): JointVisits {
  const { budget } = chains[0]!.context;
  chains.forEach(explore);
  const combinations = chains.reduce((product, { size }) => product * size, 1);
  const products = sumOf(
    DOUBLES,
    chains.map(({ size }) => size * combinations + size ** 3),
  );
  const work = COSTS.denseProduct * products;
  if (combinations <= FEW_COMBINATIONS || products > MOST.productsPerCombination * combinations) throw new OverBudget();
  if (budget.spent + ROUNDS * work > budget.limit) throw new OverBudget();
  budget.hold(3 * combinations);

  let parts = chains.map(partOf);
  const visits = parts.map(({ start }) => start).reduce(combined);
  for (let lives = 1; parts.reduce((share, part) => share * shareAlive(part), 1) > FAINTEST; lives *= 2) {
    if (lives > MOST.lives || parts.every((part) => hasNoEnd(part, lives))) throw new OverBudget();
    budget.spend(work);
    const later = parts.reduce(movedOn, visits);
    for (let at = 0; at < combinations; at++) visits[at]! += later[at]!;
    parts = parts.map(squared);
  }
  const cut =
    sumOf(DOUBLES, visits) *
    sumOf(
      DOUBLES,
      parts.map(({ mostCut }) => mostCut),
    );
  if (cut > MOST.cut || visits.filter((visit) => visit > 0).length <= FEW_COMBINATIONS) throw new OverBudget();
  return { visits, cut };
}
