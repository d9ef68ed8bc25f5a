import { type SlicedProgram, sliceFor } from "../../exact/sliced-program.js";
import { NO_SYMMETRY, restricted, variablesIn, withinRanges, withoutSummed } from "../../exact/symmetry.js";
import { MOST } from "../../language/limits.js";
import type { LoweredQuestion } from "../../lower/lowered-question.js";
import { analyse, LIFETIME } from "../../program/passes/analyse.js";
import { bound } from "../../program/passes/bound.js";
import { liveSet, slice } from "../../program/passes/slice.js";
import { FATE, type Program, type Symmetry, type Variable } from "../../program/program.js";
import { readsOf, writesOf } from "../../program/walk.js";
import { linearIn } from "./linear.js";

/** Questions are sliced in batches first, so that many questions about long rules do not each walk all of them. */
const BATCH = 40;

/** Questions that one chain answers. */
export interface ChainGroup {
  program: Program;
  /** Known if every question in the group watches the same variables. */
  sliced: SlicedProgram | undefined;
  watched: Set<Variable>;
  summed: Variable[];
  /** Everything that the chain tells souls apart by. */
  tracked: Variable[];
  symmetry: Symmetry;
  /** If none of the questions looks past the first life. */
  isOnce: boolean;
  queries: LoweredQuestion[];
}

export function watchedBy({ view }: LoweredQuestion): Variable[] {
  const own = writesOf(view);
  return [...readsOf(view)].filter((variable) => !own.has(variable) && variable !== FATE).toSorted((a, b) => a - b);
}

/** The chains that answer these questions, none of which looks further than `lives`. */
export function chainGroupsOf(rules: Program, queries: LoweredQuestion[], lives: number | "ever"): ChainGroup[] {
  const analysis = analyse(rules, lives === "ever" ? MOST : lives);
  const whole = bound(rules, lives, analysis);
  const isOnce = lives === 1;
  const groups = new Map<string, ChainGroup>();
  const slices = new Map<string, SlicedProgram>();
  for (let first = 0; first < queries.length; first += BATCH) {
    const batch = queries.slice(first, first + BATCH);
    const program = queries.length > BATCH ? slice(whole, liveSet([FATE, ...batch.flatMap(watchedBy)])).program : whole;
    for (const query of batch) {
      const reads = watchedBy(query);
      const sliced = slices.get(reads.join()) ?? sliceFor(program, reads, isOnce);
      slices.set(reads.join(), sliced);
      const summed = linearIn(query, sliced.running);
      const watched = reads.filter((variable) => !summed.includes(variable));
      const tracked = [...new Set([...sliced.carried, ...watched])]
        .filter((variable) => !summed.includes(variable))
        .toSorted((a, b) => a - b);
      const symmetry = withinRanges(withoutSummed(query.symmetry, summed), analysis.loops.get(LIFETIME)?.head);
      const isTracked = new Set(tracked);
      const key = JSON.stringify([tracked, summed, restricted(symmetry, (variable) => isTracked.has(variable))]);
      const group = groups.get(key) ?? {
        program,
        sliced,
        watched: new Set(),
        summed,
        tracked,
        symmetry,
        isOnce,
        queries: [],
      };
      groups.set(key, group);
      if (group.sliced !== sliced) group.sliced = undefined;
      if (group.program !== program) group.program = whole;
      for (const variable of watched) group.watched.add(variable);
      group.queries.push(query);
    }
  }
  return [...groups.values()];
}

/** Marks mostly exclude one another, so one chain can often watch many for the price of one. Worth a short try. */
export function mergedMarkGroups(groups: ChainGroup[]): ChainGroup[] {
  const merged: ChainGroup[][] = [];
  for (const group of groups) {
    const { sliced, queries, summed, program } = group;
    if (
      !sliced ||
      summed.length > 0 ||
      variablesIn(restricted(group.symmetry, (one) => group.tracked.includes(one))).size > 0 ||
      !queries.every(({ about }) => about.kind === "mark")
    )
      continue;
    const peers = merged.findLast(
      ([first]) => first!.program === program && first!.sliced!.carried.join() === sliced.carried.join(),
    );
    if (peers) peers.push(group);
    else merged.push([group]);
  }
  return merged
    .filter((peers) => peers.length > 1)
    .map((peers) => ({
      ...peers[0]!,
      sliced: undefined,
      symmetry: NO_SYMMETRY,
      watched: new Set(peers.flatMap(({ watched }) => [...watched])),
      queries: peers.flatMap(({ queries }) => queries),
    }));
}

/** The same group, for one seat or other part of the rules alone. */
export const groupOfPart = (
  group: ChainGroup,
  program: Program,
  watched: Variable[],
  summed: Variable[],
): ChainGroup => ({
  ...group,
  program,
  sliced: undefined,
  watched: new Set(watched),
  summed,
  symmetry: NO_SYMMETRY,
});
