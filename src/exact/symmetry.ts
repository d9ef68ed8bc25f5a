import { RangeEnv } from "../program/passes/range-env.js";
import type { Peers, Symmetry, Variable } from "../program/program.js";
import { groupedBy } from "../text/lists.js";

// Symmetry reduction: of the states that a question cannot tell apart, only one is kept. Peers are put in order, and what
// can never be read again is set to 0. Four members with 10 states each then make 715 states, and not 10,000.

export const NO_SYMMETRY: Symmetry = { peers: [], moot: [] };

/** What is left of a symmetry over just the variables that are `kept`. Only items that keep the same columns are peers. */
export function restricted({ peers, moot }: Symmetry, isKept: (variable: Variable) => boolean): Symmetry {
  const split = (items: Peers): Peers[] => [...groupedBy(items, (item) => item.map(isKept).join()).values()];
  return {
    peers: peers
      .flatMap(split)
      .map((items) => items.map((item) => item.filter(isKept)))
      .filter((items) => items.length > 1 && items[0]!.length > 0),
    moot: moot
      .map(({ alive, variables }) => ({ alive, variables: variables.filter(isKept) }))
      .filter(({ alive, variables }) => isKept(alive) && variables.length > 0),
  };
}

/** A summed variable is no part of any state, so it cannot be moved or cleared with the rest of its item. */
export const withoutSummed = ({ peers, moot }: Symmetry, summed: Variable[]): Symmetry => ({
  peers: peers.map((items) => items.filter((item) => !item.some((variable) => summed.includes(variable)))),
  moot: moot.map(({ alive, variables }) => ({ alive, variables: variables.filter((one) => !summed.includes(one)) })),
});

/** All that `normalise` reads or changes. */
export const variablesIn = ({ peers, moot }: Symmetry): Set<Variable> =>
  new Set([...peers.flat(2), ...moot.flatMap(({ alive, variables }) => [alive, ...variables])]);

/** The part of a symmetry that holds in the middle of a life: that of the items which no later step mentions. */
export const amongFinished = (
  { peers, moot }: Symmetry,
  isFinished: (variable: Variable) => boolean,
  isState: (variable: Variable) => boolean,
): Symmetry => ({
  peers: peers.map((items) => items.filter((item) => item.every(isFinished))),
  // Marks and records are still to be added to their totals.
  moot: moot
    .filter(({ alive, variables }) => isFinished(alive) && variables.every(isFinished))
    .map(({ alive, variables }) => ({ alive, variables: variables.filter(isState) })),
});

function isBefore(frame: Int32Array, a: Variable[], b: Variable[]): boolean {
  for (let column = 0; column < a.length; column++)
    if (frame[a[column]!] !== frame[b[column]!]) return frame[a[column]!]! < frame[b[column]!]!;
  return false;
}

function swap(frame: Int32Array, a: Variable[], b: Variable[]): void {
  for (let column = 0; column < a.length; column++) {
    const value = frame[a[column]!]!;
    frame[a[column]!] = frame[b[column]!]!;
    frame[b[column]!] = value;
  }
}

/** Changes a frame to the one that stands for all its like. */
export function normalise(frame: Int32Array, { peers, moot }: Symmetry): void {
  for (const { alive, variables } of moot)
    if (frame[alive] === 0) for (const variable of variables) frame[variable] = 0;
  // An insertion sort, since most items are in order already.
  for (const items of peers)
    for (let next = 1; next < items.length; next++)
      for (let at = next; at > 0 && isBefore(frame, items[at]!, items[at - 1]!); at--)
        swap(frame, items[at]!, items[at - 1]!);
}

/** A bounded program holds only within the ranges at the start of a life, so only items with the same ranges may change places. */
export function withinRanges({ peers, moot }: Symmetry, start: RangeEnv | undefined): Symmetry {
  const rangesOf = (item: Variable[]) => item.map((variable) => start?.get(variable)).join(" ");
  return { peers: peers.flatMap((items) => [...groupedBy(items, rangesOf).values()]), moot };
}
